"""MyFirstLeader and MyFirstDroid."""

from dataclasses import replace

from qarena.games.post import DROID
from qarena.games.tanks.royale.client import Client
from qarena.games.tanks.royale.movement import MAX_RADAR_DEGREES
from qarena.games.tanks.royale.samples.driver import Notice, Routines, sample
from qarena.games.tanks.royale.samples.library import bearing_to, fire, forward, left
from qarena.games.tanks.royale.samples.my_first_bot import on_hit_by_bullet
from qarena.games.tanks.steps import DONE, ONE_TURN
from qarena.games.tanks.teams import tell_colours, tell_point


def lead(bot: Client, mind: Routines, step: int) -> int:
    """Seesaw, with the radar spinning."""
    if step == 0:
        tell_colours(bot.robot)
        bot.intent.radar_turn_rate = MAX_RADAR_DEGREES
    return forward(bot, mind, 100.0 if step % 2 == 0 else -100.0)


def on_scan(bot: Client, mind: Routines, notice: Notice, step: int) -> int:
    """Tell the droids where an enemy is."""
    if not bot.robot.is_mate[notice.other]:
        tell_point(bot.robot, notice.x, notice.y)
    return DONE


def wait(bot: Client, mind: Routines, step: int) -> int:
    """Let a turn pass."""
    return ONE_TURN


def on_point(bot: Client, mind: Routines, notice: Notice, step: int) -> int:
    """The original turns right by a bearing that is measured to the left, so it seldom faces the point."""
    match step:
        case 0:
            return left(bot, mind, -bearing_to(bot, notice.x, notice.y, bot.direction))
        case 1:
            return fire(bot, 3.0)
    return DONE


MEMBERS = {
    "MyFirstLeader": sample(
        "Seesaws, and tells its droids where the enemies are.", lead, on_scan=on_scan, on_hit_by_bullet=on_hit_by_bullet
    ),
    "MyFirstDroid": replace(
        sample("A droid that turns on the spot, and fires when it is told.", wait, on_point=on_point), variant=DROID
    ),
}
