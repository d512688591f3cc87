"""Robocode's score, and the end of a round."""

from qarena.games.game import Status
from qarena.games.tanks.classic.order import line_up, tank_rank
from qarena.games.tanks.classic.world import Score, Tank, World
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


def score_hit(world: World, tank: Tank, victim: int, damage: float) -> None:
    """Pay for a bullet that has hit. Harming a mate earns nothing."""
    if not tank.robot.is_mate[victim]:
        tank.score.bullet_damage += damage
        tank.score.dealt[victim] += damage
        tank.score.bullet_kill_bonus += _kill_bonus(world, tank, victim, BULLET_KILL_SHARE)


def score_ram(world: World, tank: Tank, victim: int) -> None:
    """Pay for a ram, unless it struck a mate."""
    if not tank.robot.is_mate[victim]:
        tank.score.ram_damage += 2.0 * RAM_DAMAGE
        tank.score.dealt[victim] += RAM_DAMAGE
        tank.score.ram_kill_bonus += _kill_bonus(world, tank, victim, RAM_KILL_SHARE)


def _kill_bonus(world: World, tank: Tank, victim: int, share: float) -> float:
    """The killer gets a share of what its whole team has dealt the victim."""
    if world.tanks[victim].alive:
        return 0.0
    bonus = share * tank.score.dealt[victim]
    for index in range(len(world.tanks)):
        if tank.robot.is_mate[index]:
            bonus += share * world.tanks[index].score.dealt[victim]
    return bonus


def announce_deaths(world: World, status: Status) -> None:
    """Tell and pay the survivors. Teams that die in the same turn share a place, and outlive nobody."""
    world.line_length = 0
    for index in range(len(world.tanks)):
        if world.tanks[index].death_time == world.time:
            line_up(world, index, tank_rank(world, index))
            add_event(world.tanks[index].robot, DEATH)
            status.out[index] = True
    teams_alive = count_others(world)
    for index in range(len(world.tanks)):
        tank = world.tanks[index]
        if tank.death_time == world.time and tank.robot.mates_alive == 0:
            tank.score.place = teams_alive + 1
        for place in range(world.line_length if tank.alive else 0):
            add_event(tank.robot, ROBOT_DEATH).other = world.line[place].index
            if not tank.robot.is_mate[world.line[place].index]:
                tank.score.survival += SURVIVAL_POINTS
    if teams_alive <= 1:
        _end_round(world, status)


def count_others(world: World) -> int:
    """Tell each tank how many of its enemies and of its mates live, and return how many teams do."""
    seen, teams_alive = 0, 0
    for index in range(len(world.tanks)):
        tank, team = world.tanks[index], 1 << world.roster.teams[index]
        robot = tank.robot
        robot.mates_alive = 0
        for other in range(len(world.tanks) if robot.team_size > 1 else 0):
            if robot.is_mate[other] and world.tanks[other].alive:
                robot.mates_alive += 1
        robot.others = world.alive_count - tank.alive - robot.mates_alive
        if tank.alive and not seen & team:
            seen, teams_alive = seen | team, teams_alive + 1
    return teams_alive


def _end_round(world: World, status: Status) -> None:
    """Freeze the scores. The real game plays 150 more turns for show."""
    status.over = True
    for index in range(len(world.tanks)):
        tank, team = world.tanks[index], world.roster.teams[index]
        if tank.alive:
            add_event(tank.robot, WIN)
            tank.score.last_survivor_bonus = LAST_SURVIVOR_POINTS * (len(world.tanks) - tank.robot.team_size)
            status.winner = team
        if tank.robot.number == 0 and (tank.alive or tank.robot.mates_alive > 0):
            tank.score.place = 1
        status.results[team].score += total(tank.score)
        hand_in(tank.tallies, status.results[team])
