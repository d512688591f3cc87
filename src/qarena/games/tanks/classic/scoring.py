"""Robocode's score, and the end of a round."""

from qarena.games.game import Status
from qarena.games.tanks.classic.order import line_up, tank_rank
from qarena.games.tanks.classic.world import Score, World
from qarena.games.tanks.delivery import add_event
from qarena.games.tanks.events import DEATH, ROBOT_DEATH, WIN
from qarena.games.tanks.rules import (
    BULLET_KILL_SHARE,
    LAST_SURVIVOR_POINTS,
    RAM_DAMAGE,
    RAM_KILL_SHARE,
    SURVIVAL_POINTS,
)
from qarena.games.tanks.tallies import hand_in


def total(score: Score) -> float:
    damage = score.bullet_damage + score.bullet_kill_bonus + score.ram_damage + score.ram_kill_bonus
    return score.survival + score.last_survivor_bonus + damage


def score_hit(score: Score, victim: int, damage: float, killed: bool) -> None:
    score.bullet_damage += damage
    score.dealt[victim] += damage
    if killed:
        score.bullet_kill_bonus += BULLET_KILL_SHARE * score.dealt[victim]


def score_ram(score: Score, victim: int, killed: bool) -> None:
    score.ram_damage += 2.0 * RAM_DAMAGE
    score.dealt[victim] += RAM_DAMAGE
    if killed:
        score.ram_kill_bonus += RAM_KILL_SHARE * score.dealt[victim]


def announce_deaths(world: World, status: Status) -> None:
    """Tell and pay the survivors. Tanks that die in the same turn share a place, and outlive nobody."""
    world.line_length = 0
    for index in range(len(world.tanks)):
        tank = world.tanks[index]
        if tank.death_time == world.time:
            line_up(world, index, tank_rank(world, index))
            add_event(tank.robot, DEATH)
            tank.score.place = world.alive_count + 1
            status.out[index] = True
    for index in range(len(world.tanks)):
        survivor = world.tanks[index]
        for place in range(world.line_length if survivor.alive else 0):
            add_event(survivor.robot, ROBOT_DEATH).other = world.line[place].index
            survivor.score.survival += SURVIVAL_POINTS


def end_round(world: World, status: Status) -> None:
    """Freeze the scores. The real game plays 150 more turns for show."""
    status.over = True
    for index in range(len(world.tanks)):
        tank, result = world.tanks[index], status.results[index]
        if tank.alive:
            add_event(tank.robot, WIN)
            tank.score.last_survivor_bonus = LAST_SURVIVOR_POINTS * (len(world.tanks) - 1)
            tank.score.place = 1
            status.winner = index
        result.score = total(tank.score)
        hand_in(tank.tallies, result)
