"""Starting a round, and playing one turn of it."""

import math

from qarena.core.primitives import clear, copy
from qarena.core.random import next_bits, uniform
from qarena.games.game import Status
from qarena.games.post import DROID
from qarena.games.tanks.classic.boxes import boxes_overlap, refresh_box
from qarena.games.tanks.classic.bullets import drop_ended_bullets, fire, fly_bullets
from qarena.games.tanks.classic.energy import LEADER_ENERGY, is_leader
from qarena.games.tanks.classic.movement import move_tanks
from qarena.games.tanks.classic.radar import sweep
from qarena.games.tanks.classic.scoring import announce_deaths, count_others
from qarena.games.tanks.classic.teams import pass_messages
from qarena.games.tanks.classic.world import Pose, Tank, World
from qarena.games.tanks.delivery import sort_events
from qarena.games.tanks.rules import HALF_SIZE
from qarena.games.tanks.teams import DROID_ENERGY, introduce

START_MARGIN = 2.0 * HALF_SIZE
PLACING_TRIES = 1000


def reset(world: World, status: Status) -> None:
    """Start a round: renew every tank, and place it."""
    world.rng.state = next_bits(status.rng)
    world.time, world.idle_turns, world.bullet_count, world.bullets_fired = 0, 0, 0, 0
    world.alive_count = len(world.tanks)
    if status.new_battle:
        world.idle_energy = 0.0
    for index in range(len(world.tanks)):
        tank = world.tanks[index]
        _renew(tank, status.new_battle)
        _equip(world, index, status.variants[index])
        _place(world, index, status.new_battle)
        tank.robot.field_width, tank.robot.field_height = world.width, world.height
        tank.robot.cooling_rate = world.cooling_rate
        tank.robot.corners_stays_put = world.corners_stays_put
        tank.robot.physics.c_library_angles = world.c_library_angles
        _report(world, tank)
    count_others(world)


def step(world: World, status: Status) -> None:
    """Play one turn in Robocode's order: shots, bullets, moves, scans, messages and then deaths."""
    world.time += 1
    alive_before = world.alive_count
    if world.some_ended:
        drop_ended_bullets(world)
    for index in range(len(world.tanks)):
        tank = world.tanks[index]
        tank.robot.event_count = 0
        if tank.robot.fire_power > 0.0 and tank.alive:
            fire(world, index)
    fly_bullets(world)
    move_tanks(world)
    for index in range(len(world.tanks)):
        if world.tanks[index].scanning and world.tanks[index].alive:
            sweep(world, index)
    if len(world.tanks) > 2 and world.roster.has_teams:
        pass_messages(world)
    if world.alive_count < alive_before:
        announce_deaths(world, status)
    world.idle_turns += 1
    for index in range(len(world.tanks)):
        _report(world, world.tanks[index])
        sort_events(world.tanks[index].robot)


def _report(world: World, tank: Tank) -> None:
    robot = tank.robot
    robot.time = world.time
    robot.x, robot.y = tank.x, tank.y
    robot.heading, robot.gun_heading, robot.radar_heading = tank.heading, tank.gun_heading, tank.radar_heading
    robot.velocity, robot.energy, robot.gun_heat = tank.velocity, tank.energy, tank.gun_heat
    robot.fire_power, robot.force_scan, robot.assisted = 0.0, False, False


def _renew(tank: Tank, new_battle: bool) -> None:
    """Robocode forgets to reset two things between rounds: the overshoot, and the amounts saved by a stop."""
    overshooting, saved = tank.overshooting, tank.robot.saved
    amounts = saved.distance, saved.turn, saved.gun_turn, saved.radar_turn
    clear(tank)
    if not new_battle:
        tank.overshooting = overshooting
        saved.distance, saved.turn, saved.gun_turn, saved.radar_turn = amounts


def _equip(world: World, index: int, variant: int) -> None:
    tank = world.tanks[index]
    introduce(world.roster, len(world.tanks), index, tank.robot)
    tank.robot.droid = variant == DROID
    if is_leader(tank):
        tank.energy += LEADER_ENERGY
    if tank.robot.droid:
        tank.energy += DROID_ENERGY


def _place(world: World, index: int, new_battle: bool) -> None:
    """A tank that has a start of its own takes it, unless another is in the way."""
    tank, pose = world.tanks[index], world.starts[index]
    for attempt in range(PLACING_TRIES):
        if attempt == 0 and index < world.start_count:
            if new_battle:
                copy(pose, world.given_starts[index])
        else:
            pose = world.drawn_start
            clear(pose)
        _draw_missing_parts(world, pose)
        tank.x, tank.y = pose.x, pose.y
        tank.heading, tank.gun_heading, tank.radar_heading = pose.heading, pose.heading, pose.heading
        refresh_box(tank)
        if not _is_in_the_way(world, index):
            return


def _draw_missing_parts(world: World, pose: Pose) -> None:
    if math.isnan(pose.x):
        pose.x = START_MARGIN + uniform(world.rng) * (world.width - 2.0 * START_MARGIN)
    if math.isnan(pose.y):
        pose.y = START_MARGIN + uniform(world.rng) * (world.height - 2.0 * START_MARGIN)
    if math.isnan(pose.heading):
        pose.heading = math.tau * uniform(world.rng)


def _is_in_the_way(world: World, index: int) -> bool:
    overlaps = False
    for earlier in range(index):
        overlaps |= boxes_overlap(world.tanks[index], world.tanks[earlier])
    return overlaps
