"""What the game's Python library does for a bot: it turns amounts into rates, and offers calls that block.

A blocking call here gives its order and returns what it waits for. Angles are degrees, and left is positive.
"""

from qarena.core.geometry import clamp, length
from qarena.core.primitives import copy
from qarena.core.records import Record
from qarena.games.tanks.degrees import absolute_degrees, wrapped
from qarena.games.tanks.royale.client import Client, Intent
from qarena.games.tanks.royale.geometry import direction_of
from qarena.games.tanks.royale.movement import MAX_GUN_DEGREES
from qarena.games.tanks.rules import MAX_TURN_DEGREES, MAX_VELOCITY, NEAR, count_down, next_velocity
from qarena.games.tanks.steps import DRIVEN, GUN_TURNED, ONE_TURN, TURNED


class Turning(Record):
    """The body or the gun. It follows an amount or a steady rate, whichever it was given last."""

    by_amount: bool
    remaining: float
    previous: float  # its direction in the last tick
    rate: float


class Amounts(Record):
    """What is still to be driven and turned."""

    body: Turning
    gun: Turning
    distance: float


class Library(Record):
    """The library's own state."""

    amounts: Amounts
    by_distance: bool  # or else it holds `speed`
    speed: float
    max_speed: float = MAX_VELOCITY
    overshooting: bool
    stopped: bool
    saved_amounts: Amounts
    saved_intent: Intent
    interruptible: bool  # a scan handler may be given up for another scan


def follow_tick(bot: Client, mind: Library) -> None:
    """Count the amounts down by what the last turn did, and set the rates for the next."""
    amounts, intent = mind.amounts, bot.intent
    if bot.energy == 0.0:
        forget_orders(bot, mind)
        return
    intent.turn_rate = _follow(amounts.body, bot.direction, MAX_TURN_DEGREES)
    intent.gun_turn_rate = _follow(amounts.gun, bot.gun_direction, MAX_GUN_DEGREES)
    if mind.by_distance:
        speed = _head_for(bot, mind, amounts.distance)
        amounts.distance, mind.overshooting = count_down(amounts.distance, speed, mind.overshooting)
    else:
        intent.target_speed = mind.speed


def forget_orders(bot: Client, mind: Library) -> None:
    """Drop all amounts and rates, as the library does when a round starts and when energy is exactly 0."""
    body, gun = mind.amounts.body, mind.amounts.gun
    mind.amounts.distance, mind.speed = 0.0, 0.0
    body.remaining, body.rate, body.previous = 0.0, 0.0, bot.direction
    gun.remaining, gun.rate, gun.previous = 0.0, 0.0, bot.gun_direction


def _follow(part: Turning, direction: float, limit: float) -> float:
    """The change of the part's own direction counts, so a turning body uses up the gun's amount, or adds to it."""
    turned, part.previous = wrapped(direction - part.previous), direction
    if not part.by_amount:
        return part.rate
    left = part.remaining - turned
    part.remaining = 0.0 if abs(part.remaining) <= abs(turned) or abs(left) < NEAR else left
    return clamp(part.remaining, -limit, limit)


def _head_for(bot: Client, mind: Library, distance: float) -> float:
    speed = next_velocity(bot.speed, distance, mind.max_speed)
    bot.intent.target_speed = clamp(speed, -mind.max_speed, mind.max_speed)
    return speed


def is_over(bot: Client, mind: Library, wait: int) -> bool:
    """Whether a blocking call has got what it waits for."""
    if wait == DRIVEN:
        return mind.amounts.distance == 0.0 and bot.speed == 0.0
    if wait == GUN_TURNED:
        return mind.amounts.gun.remaining == 0.0
    return wait != TURNED or mind.amounts.body.remaining == 0.0


def set_forward(bot: Client, mind: Library, distance: float) -> None:
    """The first step is ordered here, and never counted, so a bot drives that much too far."""
    _head_for(bot, mind, distance)
    mind.by_distance, mind.amounts.distance = True, distance


def set_left(bot: Client, mind: Library, angle: float) -> None:
    """Start to turn the body."""
    mind.amounts.body.by_amount, mind.amounts.body.remaining = True, angle
    bot.intent.turn_rate = clamp(angle, -MAX_TURN_DEGREES, MAX_TURN_DEGREES)


def forward(bot: Client, mind: Library, distance: float) -> int:
    """Drive, and come to rest. Like the turns, it only waits for a turn while the bot is stopped."""
    if mind.stopped:
        return ONE_TURN
    set_forward(bot, mind, distance)
    return DRIVEN


def left(bot: Client, mind: Library, angle: float) -> int:
    """Turn the body."""
    if mind.stopped:
        return ONE_TURN
    set_left(bot, mind, angle)
    return TURNED


def gun_left(bot: Client, mind: Library, angle: float) -> int:
    """Turn the gun."""
    if mind.stopped:
        return ONE_TURN
    mind.amounts.gun.by_amount, mind.amounts.gun.remaining = True, angle
    bot.intent.gun_turn_rate = clamp(angle, -MAX_GUN_DEGREES, MAX_GUN_DEGREES)
    return GUN_TURNED


def fire(bot: Client, power: float) -> int:
    """This takes a turn whether or not the gun is ready. The order stands until a bullet has left."""
    if bot.energy >= power and bot.gun_heat == 0.0:
        bot.intent.firepower = power
    return ONE_TURN


def rescan(bot: Client, mind: Library) -> int:
    """Use the radar even if nothing moves."""
    bot.intent.rescan, mind.interruptible = True, True
    return ONE_TURN


def stop(bot: Client, mind: Library) -> int:
    """This halts a bot for one turn only, since the next tick sets the rates again."""
    if not mind.stopped:
        mind.stopped, intent = True, bot.intent
        copy(mind.saved_amounts, mind.amounts)
        copy(mind.saved_intent, intent)
        intent.target_speed, intent.turn_rate, intent.gun_turn_rate = 0.0, 0.0, 0.0
    return ONE_TURN


def resume(bot: Client, mind: Library) -> int:
    """Go back to the rates and amounts that `stop` saved."""
    if mind.stopped:
        mind.stopped, intent, saved = False, bot.intent, mind.saved_intent
        copy(mind.amounts, mind.saved_amounts)
        intent.target_speed, intent.turn_rate = saved.target_speed, saved.turn_rate
        intent.gun_turn_rate = saved.gun_turn_rate
    return ONE_TURN


def bearing(direction: float, own: float) -> float:
    """How far `direction` lies to the left of `own`, rounded as the library rounds it."""
    return wrapped(absolute_degrees(direction - own))


def bearing_to(bot: Client, x: float, y: float, own: float) -> float:
    """How far a point lies to the left of `own`, which is the direction of the bot's body or of its gun."""
    return bearing(direction_of(x - bot.x, y - bot.y), own)


def distance_to(bot: Client, x: float, y: float) -> float:
    """How far a point is from the bot."""
    return length(x - bot.x, y - bot.y)
