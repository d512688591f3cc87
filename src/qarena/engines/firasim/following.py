"""A match that follows a real one: a camera takes the place of the physics, and the referee may be someone else.

All else is the simulator's own code, so robots sense, wait and ask for places just as they did in training.
"""

import math
from typing import Annotated, NamedTuple

from qarena.core.geometry import clamp
from qarena.core.links import Link, call
from qarena.core.primitives import copy
from qarena.core.random import derive
from qarena.core.records import Record
from qarena.engines.onboard import linked
from qarena.games.game import Status
from qarena.games.soccer.field import MAX_ROBOTS, is_on_field
from qarena.games.soccer.physics.overlaps import find_contacts
from qarena.games.soccer.physics.pitch import BALL, NOBODY, Body, Pitch, bench_robot
from qarena.games.soccer.robot import FREE_BALL, GOAL_KICK, PENALTY, PLAY_ON, Mover, note_command
from qarena.games.soccer.rules.match import Match, announce, count, finish, keep_time, place_teams, reset, show
from qarena.games.soccer.rules.referee import judge, whistle
from qarena.games.soccer.rules.restarts import restart
from qarena.lab.arena import loop

UNTOLD = -1
TOUCHING_GAP = 0.003
"""Metres. A camera cannot see a touch, so a robot that is this near to something is taken to touch it."""


class Tracked(Mover):
    """A robot or the ball as it was last seen, and what is wanted of it."""

    is_known: bool
    touching: int = UNTOLD  # 0 or 1, if a robot's own sensor tells
    left: float  # the speeds of the wheels' rims, in m/s
    right: float
    place_x: float
    place_y: float
    place_heading: float


class Feed(Record):
    """All that the shell and the match tell each other. The first team attacks towards +x."""

    bodies: Annotated[list[Tracked], MAX_ROBOTS + 1]  # numbered as the pitch's are
    # What never changes.
    team_size: int
    step_seconds: float
    half_seconds: float
    goal_line: float
    has_own_referee: bool
    reset: Link
    # From the shell, for the next step.
    seed: int
    rounds_done: int
    is_new_match: bool
    is_turned: bool  # the first team really attacks towards -x
    has_new_frame: bool
    call: int
    taker: int
    scorer: int = NOBODY
    clock: float = UNTOLD  # seconds of the whole match
    is_placed: bool  # the frame shows the robots in their places for the call
    resumes: bool  # the step only shows where everything stands after a pause
    is_over: bool
    # From the match.
    is_running: bool
    is_called: bool
    asks: Annotated[list[bool], 2]  # whether each team has asked for places


def _move(body: Body, seen: Tracked, seconds: float) -> None:
    body.x, body.y, body.cos, body.sin = seen.x, seen.y, seen.cos, seen.sin
    body.vx, body.vy, body.omega = seen.vx, seen.vy, seen.omega
    body.moved_x, body.moved_y, body.turned = seen.vx * seconds, seen.vy * seconds, seen.omega * seconds


def _resize_robots(pitch: Pitch, size: float) -> None:
    pitch.robot_size = size
    for index in range(pitch.robots):
        pitch.bodies[index].half_size = size / 2.0


def _take_in(pitch: Pitch, feed: Feed) -> None:
    for index in range(pitch.robots):
        pitch.wheels[index].blocked = False
        if feed.bodies[index].is_known:
            _move(pitch.bodies[index], feed.bodies[index], feed.step_seconds)
        else:
            bench_robot(pitch, index)
    size = pitch.robot_size
    _move(pitch.bodies[BALL], feed.bodies[BALL], feed.step_seconds)
    _resize_robots(pitch, size + 2.0 * TOUCHING_GAP)
    find_contacts(pitch, pitch.robots)
    _resize_robots(pitch, size)
    _move(pitch.bodies[BALL], feed.bodies[BALL], feed.step_seconds)  # a contact with a wall has moved it
    for index in range(pitch.robots):
        if feed.bodies[index].touching != UNTOLD:
            pitch.wheels[index].blocked = feed.bodies[index].touching == 1


def _obey(match: Match, feed: Feed) -> None:
    """Put the real referee's word in the place of ours, which still works out who the keepers are."""
    referee = match.referee
    whistle(referee, feed.call, int(match.pitch.bodies[BALL].x > 0.0) if feed.call == FREE_BALL else feed.taker)
    referee.scorer = feed.scorer
    referee.offender = 1 - feed.taker if feed.call in (PENALTY, GOAL_KICK) else NOBODY
    match.steps = min(match.steps if feed.clock < 0.0 else round(feed.clock / feed.step_seconds), match.last_step)


def _watch(match: Match, status: Status, feed: Feed) -> None:
    for index in range(len(match.robots)):
        note_command(match.robots[index])
    match.steps += 1
    referee, ball = match.referee, match.pitch.bodies[BALL]
    judge(referee, match.pitch)
    if not feed.has_own_referee:
        _obey(match, feed)
    elif not is_on_field(match.pitch.field, ball.x, ball.y):  # FIRASim can squeeze the ball through a wall
        whistle(referee, FREE_BALL, int(ball.x > 0.0))
        referee.scorer = referee.offender = NOBODY
    count(match)
    if feed.has_own_referee:
        keep_time(match, status)
    elif feed.is_over:
        finish(match, status)
        status.truncated = True


def _mirror(pitch: Pitch) -> None:
    """The league mirrors its default places for the team on the right, while the shell turns the field round."""
    for index in range(MAX_ROBOTS + 1):
        pitch.bodies[index].y, pitch.bodies[index].sin = -pitch.bodies[index].y, -pitch.bodies[index].sin


def choose_places(match: Match, feed: Feed) -> None:
    """Work out where everything should stand for the call that the robots have just heard."""
    if match.is_placing:
        match.is_placing = False
        place_teams(match)
        for index in range(MAX_ROBOTS + 1):
            body, tracked = match.pitch.bodies[index], feed.bodies[index]
            tracked.place_x, tracked.place_y, tracked.place_heading = body.x, body.y, math.atan2(body.sin, body.cos)


def follow(match: Match, status: Status, feed: Feed) -> None:
    """Stand in for both the game's `reset` and its `step`."""
    if feed.is_new_match:
        call(feed.reset)
        if feed.has_own_referee:
            return
    match.is_placing = False
    _take_in(match.pitch, feed)
    if feed.is_new_match:
        _obey(match, feed)
    elif not feed.resumes:
        _watch(match, status, feed)
    is_called = match.referee.call != PLAY_ON
    if is_called and not feed.is_placed:
        restart(match.pitch, match.restarts, match.referee, status.rng)
        if feed.is_turned and match.referee.call != FREE_BALL:
            _mirror(match.pitch)
    match.reality.lost_frames = 0.0 if feed.has_new_frame else 1.0
    show(match, status.rng, is_called or feed.resumes)
    if is_called:
        announce(match)


def _rim_speed(match: Match, share: float) -> float:
    return 0.0 if math.isnan(share) else match.nominal.top_speed * clamp(share, -1.0, 1.0)  # the next step reports NaN


def take_step(world: loop.World, match: Match, feed: Feed) -> None:
    """Follow one step, give each robot its turn, and pass on what the robots want."""
    feed.is_new_match = not world.running
    if feed.is_new_match:
        world.seed = derive(feed.seed, 0)
        loop.begin_round(world, feed.rounds_done)
    else:
        loop.tick(world)
    feed.call, feed.scorer, feed.clock = PLAY_ON, NOBODY, UNTOLD
    feed.has_new_frame = feed.is_placed = feed.resumes = feed.is_over = feed.asks[0] = feed.asks[1] = False
    feed.is_running, feed.is_called = world.running, match.is_placing
    for index in range(len(match.robots)):
        robot, tracked = match.robots[index], feed.bodies[index]
        tracked.left, tracked.right = _rim_speed(match, robot.left), _rim_speed(match, robot.right)
        if robot.spot.given:
            feed.asks[index // feed.team_size] = True


class Following(NamedTuple):
    """All that the shell drives. It knows these by their names."""

    feed: Feed
    take_step: Link
    choose_places: Link


def following(world: loop.World, match: Match, compiled: bool) -> Following:
    """Make a world follow a real match. The robots are still told of a delay, but none is added, nor any noise."""
    copy(match.lowest, match.nominal)
    match.lowest.noise = match.lowest.heading_noise = match.lowest.speed_noise = match.lowest.lost_frames = 0.0
    copy(match.highest, match.lowest)
    field = match.pitch.field
    feed = Feed(
        team_size=field.team_size,
        step_seconds=match.nominal.step_seconds,
        half_seconds=match.half_seconds,
        goal_line=field.half_length,
        reset=linked(reset, compiled, match, world.status),
    )
    world.reset = world.step = linked(follow, compiled, match, world.status, feed)
    return Following(
        feed, linked(take_step, compiled, world, match, feed), linked(choose_places, compiled, match, feed)
    )
