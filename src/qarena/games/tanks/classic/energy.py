"""Gaining and losing energy, dying, and the count of quiet turns that leads to the zap."""

from qarena.games.tanks.classic.world import Tank, World
from qarena.games.tanks.rules import ZAP_DAMAGE

LEAST_ENERGY = 0.01
LEADER_ENERGY = 100.0
"""The first member of a team starts with this much more."""
LEADER_LOSS = 30.0
"""What its mates lose when it dies."""
ACTIVE_ENERGY = 10.0
"""Each time the robots have lost this much between them, the count of quiet turns starts again."""


def set_energy(tank: Tank, energy: float) -> None:
    tank.energy = energy
    if energy < LEAST_ENERGY:
        _disable(tank)


def lose_in_action(world: World, tank: Tank, loss: float) -> None:
    """Lose energy to a shot, a hit or a ram. It counts as activity in full, even if the tank had less."""
    left = tank.energy - loss
    _count_activity(world, tank.energy - left)  # not `loss`: the rounding decides when ten are reached
    set_energy(tank, left)


def kill(world: World, tank: Tank) -> None:
    _count_activity(world, ACTIVE_ENERGY)
    _disable(tank)
    tank.alive = False
    tank.death_time = world.time
    world.alive_count -= 1
    for index in range(len(world.tanks) if is_leader(tank) else 0):
        if tank.robot.is_mate[index] and world.tanks[index].alive:
            lose_in_action(world, world.tanks[index], LEADER_LOSS)


def is_leader(tank: Tank) -> bool:
    """Return whether a tank leads a team. One on its own does not."""
    return tank.robot.number == 0 and tank.robot.team_size > 1


def zap(world: World, tank: Tank) -> None:
    """Drain a tank in a round that has been quiet for too long."""
    if tank.energy == 0.0:
        kill(world, tank)
        return
    tank.energy -= ZAP_DAMAGE
    if tank.energy < ZAP_DAMAGE:
        _disable(tank)


def _disable(tank: Tank) -> None:
    """This alone does not kill, and a bullet of the tank's own that hits revives it."""
    tank.energy = 0.0
    tank.robot.distance_remaining = 0.0
    tank.robot.turn_remaining = 0.0


def _count_activity(world: World, loss: float) -> None:
    world.idle_energy += loss
    while world.idle_energy >= ACTIVE_ENERGY:
        world.idle_energy -= ACTIVE_ENERGY
        world.idle_turns = 0
