"""The compiled side of every environment: the one loop, paused wherever an outside trainer has to choose."""

from qarena.core.links import Link, call
from qarena.core.primitives import fail
from qarena.core.records import Buffer, Record
from qarena.core.seat import Seat
from qarena.envs.observations import View, show
from qarena.lab.arena.loop import World, begin_round, occupant, tick

NEVER, NEXT_STEP, SAME_STEP = range(3)


class Driver(Record):
    apply: Link  # a seat's `Controls`


class Batch(Record):
    """Worlds whose first `seats` seats are driven from outside."""

    worlds: Buffer[World]
    seats: int
    autoreset: int
    ticks: int  # in all worlds
    current: View
    final: View  # of rounds that ended and were reset in the same step

    # For each world.
    restart: Buffer[bool]
    ended: Buffer[bool]
    winners: Buffer[int]

    # For each of those seats in each world.
    actions: Buffer[int]
    drivers: Buffer[Driver]  # empty unless actions are continuous
    playing: Buffer[bool]  # it has yet to be told that its round is over
    due: Buffer[bool]  # it waits for an action
    rewards: Buffer[float]
    terminated: Buffer[bool]
    truncated: Buffer[bool]
    scores: Buffer[float]  # by player, of whom there are never more than seats


def wait(seat: Seat) -> None:
    """In place of a learner."""
    seat.waiting = True


def reset(batch: Batch) -> None:
    for number in range(len(batch.worlds)):
        if batch.restart[number]:
            _begin(batch, number)
            _report(batch, number)


def step(batch: Batch) -> None:
    """Carry out `actions` in every world, up to its next decision."""
    for number in range(len(batch.worlds)):
        if batch.autoreset == NEVER and not batch.worlds[number].running:
            fail("The episode is over, or has not begun. Call reset() before step().")
    for number in range(len(batch.worlds)):
        world = batch.worlds[number]
        if world.running:
            _act(batch, world, number * batch.seats)
            _play_on(batch, world, number * batch.seats)
        else:
            _begin(batch, number)
        _report(batch, number)
        if batch.autoreset == SAME_STEP and not world.running:
            _show_all(batch, batch.final, number)
            _begin(batch, number)
            _show_all(batch, batch.current, number)


def _begin(batch: Batch, number: int) -> None:
    world = batch.worlds[number]
    begin_round(world, world.rounds)
    for row in range(number * batch.seats, (number + 1) * batch.seats):
        batch.playing[row] = True
    _play_on(batch, world, number * batch.seats)  # a task need not decide at time 0


def _act(batch: Batch, world: World, first_row: int) -> None:
    for number in range(batch.seats):
        seated = occupant(world, number)
        if seated.seat.waiting and not seated.seat.last:
            seated.seat.action = batch.actions[first_row + number]
            call(seated.turn)


def _play_on(batch: Batch, world: World, first_row: int) -> None:
    """Tick until a choice is needed. With no trainer's robot left, that is until the others have settled the round."""
    while world.running:
        for number in range(batch.seats):
            seat = occupant(world, number).seat
            if seat.waiting and not seat.last:
                return
        if len(batch.drivers) > 0:
            for row in range(first_row, first_row + batch.seats):
                call(batch.drivers[row].apply)
        tick(world)
        batch.ticks += 1


def _report(batch: Batch, number: int) -> None:
    world = batch.worlds[number]
    batch.ended[number], batch.winners[number] = not world.running, world.status.winner
    for place in range(batch.seats):
        seat, row = occupant(world, place).seat, number * batch.seats + place
        batch.rewards[row] = seat.reward if seat.waiting and batch.playing[row] else 0.0
        batch.terminated[row] = seat.last and seat.terminated
        batch.truncated[row] = seat.last and not seat.terminated
        batch.due[row], batch.playing[row] = seat.waiting and not seat.last, not seat.last
        batch.scores[row] = world.status.results[place].score
    _show_all(batch, batch.current, number)


def _show_all(batch: Batch, view: View, number: int) -> None:
    for place in range(batch.seats):
        show(view, occupant(batch.worlds[number], place).seat, number * batch.seats + place)
