"""Deaths, the end of a round, and Tank Royale's score."""

from qarena.games.game import Status
from qarena.games.tanks import tallies
from qarena.games.tanks.events import DEATH, ROBOT_DEATH, WIN
from qarena.games.tanks.royale.client import LEAST_ENERGY, tell
from qarena.games.tanks.royale.world import Bot, Score, World
from qarena.games.tanks.rules import (
    BULLET_KILL_SHARE,
    LAST_SURVIVOR_POINTS,
    RAM_DAMAGE,
    RAM_KILL_SHARE,
    SURVIVAL_POINTS,
)

TALLIES = (*tallies.TALLIES, "first_places")
FIRST_PLACES = len(TALLIES) - 1


def total(score: Score) -> float:
    """The sum of a score's parts, in the server's order."""
    damage = score.bullet_damage + score.bullet_kill_bonus + score.ram_damage + score.ram_kill_bonus
    return damage + score.survival + score.last_survivor_bonus


def settle(world: World, status: Status) -> None:
    """Deal with the bots that are out of energy, and end the round if nothing more can happen in it."""
    deaths, living = 0, 0
    for index in range(len(world.bots)):
        bot = world.bots[index]
        if bot.alive and bot.energy < 0.0:
            bot.alive, bot.death_turn, status.out[index] = False, world.turn, True
            deaths += 1
        elif bot.alive:
            living += 1
            if bot.energy < LEAST_ENERGY:
                _halt(bot)
    if deaths > 0:
        _pay_survivors(world, living)
        count_enemies(world)
        if world.tells_of_deaths:
            _announce_deaths(world)
    sides, disabled_sides = _sides(world, False), _sides(world, True)
    is_one_side_left = sides & (sides - 1) == 0
    if is_one_side_left or (world.bullet_count == 0 and disabled_sides == sides):
        _end_round(world, status, is_one_side_left)


def count_enemies(world: World) -> None:
    """Tell each bot how many enemies live. To a dead bot, its own team's members count too."""
    for index in range(len(world.bots)):
        bot = world.bots[index]
        bot.enemy_count = 0
        for other in range(len(world.bots)):
            if world.bots[other].alive and (not bot.alive or not (other == index or bot.robot.is_mate[other])):
                bot.enemy_count += 1


def _halt(bot: Bot) -> None:
    intent = bot.intent
    intent.target_speed, intent.firepower = 0.0, 0.0
    intent.turn_rate, intent.gun_turn_rate, intent.radar_turn_rate = 0.0, 0.0, 0.0


def _sides(world: World, only_disabled: bool) -> int:
    """A bit for each side that has a living bot, or a disabled one."""
    sides = 0
    for index in range(len(world.bots)):
        bot = world.bots[index]
        if bot.alive and (bot.energy < LEAST_ENERGY or not only_disabled):
            sides |= 1 << world.roster.teams[index]
    return sides


def _pay_survivors(world: World, living: int) -> None:
    """Survival is paid once for each turn with a death. If the last bots die together, all of them are the last."""
    for index in range(len(world.bots)):
        bot = world.bots[index]
        if bot.alive:
            bot.score.survival += SURVIVAL_POINTS
        if (living == 1 and bot.alive) or (living == 0 and bot.death_turn == world.turn):
            bot.score.last_survivor_bonus = LAST_SURVIVOR_POINTS * (len(world.bots) - living)


def _announce_deaths(world: World) -> None:
    for victim in range(len(world.bots)):
        if world.bots[victim].death_turn == world.turn:
            for index in range(len(world.bots)):
                tell(world.bots[index], DEATH if index == victim else ROBOT_DEATH).other = victim


def _end_round(world: World, status: Status, has_winner: bool) -> None:
    """The round's winner here is the survivor, as in every tank game. The server ranks each bot by its score."""
    status.over = True
    highest = 0.0
    for index in range(len(world.bots)):
        _add_up(world, world.bots[index])
        highest = max(highest, total(world.bots[index].score))
    for index in range(len(world.bots)):
        bot, result = world.bots[index], status.results[world.roster.teams[index]]
        result.score += total(bot.score)
        bot.score.rank = 1 if highest > 0.0 else 0
        for other in range(len(world.bots)):
            if total(world.bots[other].score) > total(bot.score):
                bot.score.rank += 1
        tallies.hand_in(bot.tallies, result)
        if bot.score.rank == 1:
            tell(bot, WIN)
            result.tallies[FIRST_PLACES] += 1.0
        if bot.alive and has_winner:
            status.winner = world.roster.teams[index]


def _add_up(world: World, bot: Bot) -> None:
    score, rams, to_the_shot, to_the_rammed = bot.score, 0, 0.0, 0.0
    for victim in range(len(world.bots)):
        harm = bot.harms[victim]
        score.bullet_damage += harm.bullet_damage
        rams += harm.rams
        dealt = harm.bullet_damage + harm.rams * RAM_DAMAGE
        if harm.shot_dead:
            to_the_shot += dealt
        if harm.rammed_dead:
            to_the_rammed += dealt
    score.ram_damage = 2.0 * (rams * RAM_DAMAGE)
    score.bullet_kill_bonus, score.ram_kill_bonus = BULLET_KILL_SHARE * to_the_shot, RAM_KILL_SHARE * to_the_rammed
