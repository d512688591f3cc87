"""Runs bots that are written with blocking calls and event handlers, as the game's Python samples are.

Routines are functions of a step number: see `qarena.games.tanks.steps`. A blocking call repeats the library's `go`,
which hands out events, sends the intent, waits for the next tick, and hands out events again.
"""

from collections.abc import Callable
from typing import Annotated, Any

from qarena.core.primitives import clear, copy
from qarena.core.random import uniform
from qarena.core.records import Record
from qarena.core.seat import Seat
from qarena.games.game import Script
from qarena.games.tanks.events import DEATH, HIT_BY_BULLET, HIT_ROBOT, HIT_WALL, SCANNED_ROBOT
from qarena.games.tanks.royale.client import BULLET_FIRED, BotEvent, Client
from qarena.games.tanks.royale.samples.library import Library, follow_tick, forget_orders, is_over
from qarena.games.tanks.royale.world import client_of
from qarena.games.tanks.steps import DONE, SKIP
from qarena.games.tanks.teams import POINT

# The routines, from the lowest priority to the highest. Each can be cut into by those after it.
RUN, ON_SCAN, ON_HIT_BOT, ON_HIT_WALL, ON_HIT_BY_BULLET, ON_POINT, ON_CONDITION = range(ROUTINES := 7)
# Where a routine is: between two calls, or handing out events before or after the wait in a `go`.
STEPPING, BEFORE_WAITING, AFTER_WAITING = range(3)
OLDEST_EVENT = 2
QUEUE_LENGTH = 128


class Notice(Record):
    """An event, as it waits for its handler."""

    routine: int
    turn: int
    other: int
    energy: float
    x: float
    y: float
    direction: float  # of the bullet
    rammed: bool


class Frame(Record):
    """A routine that is under way."""

    step: int
    wait: int
    phase: int
    turn: int  # in which this phase began
    notice: Notice


class Routines(Library):
    """The driver's state. A sample adds its own fields, which last for the battle."""

    luck: float  # drawn for each battle, from 0 to 1
    sent_turn: int  # in which the last `go` that sent an intent had begun
    depth: int
    frames: Annotated[list[Frame], ROUTINES]
    waiting: int
    queue: Annotated[list[Notice], QUEUE_LENGTH]  # older first, and then by priority


Run = Callable[[Client, Any, int], int]
Handler = Callable[[Client, Any, Notice, int], int]


def _ignore(bot: Client, mind: Routines, notice: Notice, step: int) -> int:
    return DONE


def _never(bot: Client, mind: Routines) -> bool:
    return False


def _learn_nothing(bot: Client, mind: Routines) -> None:
    pass


def sample(
    summary: str,
    run: Run,
    *,
    memory: type[Routines] = Routines,
    remembers: bool = False,
    on_scan: Handler = _ignore,
    on_hit_bot: Handler = _ignore,
    on_hit_wall: Handler = _ignore,
    on_hit_by_bullet: Handler = _ignore,
    on_point: Handler = _ignore,
    condition: Callable[[Client, Any], bool] = _never,
    on_condition: Handler = _ignore,
    on_death: Callable[[Client, Any], None] = _learn_nothing,
) -> Script:
    """Put routines together. `run` never ends, and `condition` is that of a custom event."""

    def take_step(bot: Client, mind: Routines, frame: Frame) -> int:
        notice, step = frame.notice, frame.step
        frame.step += 1
        if notice.routine == RUN:
            return run(bot, mind, step)
        if notice.routine == ON_SCAN:
            return on_scan(bot, mind, notice, step)
        if notice.routine == ON_HIT_BOT:
            return on_hit_bot(bot, mind, notice, step)
        if notice.routine == ON_HIT_WALL:
            return on_hit_wall(bot, mind, notice, step)
        if notice.routine == ON_HIT_BY_BULLET:
            return on_hit_by_bullet(bot, mind, notice, step)
        if notice.routine == ON_POINT:
            return on_point(bot, mind, notice, step)
        return on_condition(bot, mind, notice, step)

    def begin(bot: Client, mind: Routines, frame: Frame, phase: int) -> None:
        frame.phase, frame.turn = phase, bot.turn
        if condition(bot, mind):
            _enqueue(mind, ON_CONDITION, bot.turn)

    def go_on(bot: Client, mind: Routines) -> bool:
        """Do the next small thing. The result is False once the intent is ready to be sent."""
        frame = mind.frames[mind.depth]
        if frame.phase == STEPPING:
            frame.wait = take_step(bot, mind, frame)
            if frame.wait == DONE:
                _end_handler(mind)
            elif frame.wait != SKIP:
                begin(bot, mind, frame, BEFORE_WAITING)
        elif _start_handler(mind, frame):
            pass
        elif frame.phase == AFTER_WAITING:
            if is_over(bot, mind, frame.wait):
                frame.phase = STEPPING
            else:
                begin(bot, mind, frame, BEFORE_WAITING)
        elif frame.turn == bot.turn:
            return False
        else:
            # Handlers have used up this `go`'s turn. It may send an intent, which the next overwrites, but cannot wait.
            if frame.turn != mind.sent_turn:
                mind.sent_turn, bot.intent.rescan = frame.turn, False
            begin(bot, mind, frame, AFTER_WAITING)
        return True

    def turn(bot: Client, mind: Routines, seat: Seat) -> None:
        if seat.new_round:
            _start(bot, mind, seat)
        elif seat.last:
            for index in range(bot.event_count):
                if bot.events[index].kind == DEATH:
                    on_death(bot, mind)
            return
        else:
            _take_tick(bot, mind)
            begin(bot, mind, mind.frames[mind.depth], AFTER_WAITING)
        while go_on(bot, mind):
            pass
        mind.sent_turn = bot.turn

    return Script(turn, memory, summary, remembers, controls=client_of)


def _start(bot: Client, mind: Routines, seat: Seat) -> None:
    if seat.new_battle:
        clear(mind)
        mind.luck = uniform(seat.rng)
    mind.depth, mind.waiting, mind.stopped, mind.overshooting, mind.interruptible = 0, 0, False, False, False
    clear(mind.frames[0])
    clear(bot.intent)
    forget_orders(bot, mind)
    bot.direct = True


def _take_tick(bot: Client, mind: Routines) -> None:
    bot.intent.rescan = False
    while mind.waiting > 0 and mind.queue[0].turn < bot.turn - OLDEST_EVENT:
        _drop_head(mind)
    for index in range(bot.event_count):
        event = bot.events[index]
        if event.kind == BULLET_FIRED:
            bot.intent.firepower = 0.0
        elif event.kind == HIT_WALL or (event.kind == HIT_ROBOT and event.rammed):
            mind.amounts.distance = 0.0
        routine = _routine_for(event)
        if routine != RUN:
            notice = _enqueue(mind, routine, bot.turn)
            notice.other, notice.energy, notice.x, notice.y = event.other, event.energy, event.x, event.y
            notice.direction, notice.rammed = event.bullet.direction, event.rammed
    inbox = bot.robot.inbox
    for index in range(inbox.count):
        letter = inbox.letters[index]
        if letter.subject == POINT:
            notice = _enqueue(mind, ON_POINT, bot.turn)
            notice.x, notice.y = inbox.numbers[letter.start], inbox.numbers[letter.start + 1]
    follow_tick(bot, mind)


def _routine_for(event: BotEvent) -> int:
    """No sample handles the other kinds of event, and those hold none of these back."""
    if event.kind == SCANNED_ROBOT:
        return ON_SCAN
    if event.kind == HIT_ROBOT:
        return ON_HIT_BOT
    if event.kind == HIT_WALL:
        return ON_HIT_WALL
    return ON_HIT_BY_BULLET if event.kind == HIT_BY_BULLET else RUN


def _enqueue(mind: Routines, routine: int, turn: int) -> Notice:
    """Make a place for an event. In a full queue, it pushes out the last."""
    queue, place = mind.queue, min(mind.waiting, QUEUE_LENGTH - 1)
    mind.waiting = place + 1
    while place > 0 and queue[place - 1].turn == turn and queue[place - 1].routine < routine:
        copy(queue[place], queue[place - 1])
        place -= 1
    queue[place].routine, queue[place].turn = routine, turn
    return queue[place]


def _drop_head(mind: Routines) -> None:
    mind.waiting -= 1
    for place in range(mind.waiting):
        copy(mind.queue[place], mind.queue[place + 1])


def _start_handler(mind: Routines, frame: Frame) -> bool:
    """The library looks at the head of the queue alone, so an old low event holds back newer high ones."""
    head, running = mind.queue[0], frame.notice
    if mind.waiting == 0 or head.turn > frame.turn or head.routine < running.routine:
        return False
    if head.routine > running.routine:
        mind.depth += 1
        handler = mind.frames[mind.depth]
        handler.step, handler.phase = 0, STEPPING
        copy(handler.notice, head)
        _drop_head(mind)
        return True
    # It asks whether the last event that it handed out is interruptible. Before a newer scan, that is always a tick.
    if head.routine == ON_SCAN and mind.interruptible and head.turn == running.turn:
        _end_handler(mind)
        return True
    return False


def _end_handler(mind: Routines) -> None:
    if mind.frames[mind.depth].notice.routine == ON_SCAN:
        mind.interruptible = False
    mind.depth -= 1
