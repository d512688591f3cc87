"""The compiled side of every environment: the one loop, paused wherever an outside trainer has to choose."""

from qarena.core.links import call
from qarena.core.primitives import fail
from qarena.core.records import Buffer, Record
from qarena.core.seat import Seat
from qarena.envs.actions import Orders, give
from qarena.envs.observations import View, show
from qarena.lab.arena.loop import World, begin_round, occupant, tick

NEVER, NEXT_STEP, SAME_STEP = range(3)


class Batch(Record):
    """Worlds in which some seats are driven from outside."""

    worlds: Buffer[World]
    places: Buffer[int]  # the numbers of those seats in a world
    teams: Buffer[int]  # and of their teams
    autoreset: int
    step_limit: int  # of an episode
    orders: Orders
    current: View
    final: View  # of rounds that ended and were reset in the same step

    # For each world.
    restart: Buffer[bool]
    elapsed: Buffer[int]  # steps of this episode
    ended: Buffer[bool]  # the last step ended the episode
    decided: Buffer[bool]  # ... and the round with it, so there is a result
    timed_out: Buffer[bool]  # ... at the step limit

    # For each of those seats in each world.
    playing: Buffer[bool]  # it has yet to be told that its round is over
    due: Buffer[bool]  # it waits for an action
    rewards: Buffer[float]
    terminated: Buffer[bool]
    truncated: Buffer[bool]
    won: Buffer[bool]
    scores: Buffer[float]


class Shard(Record):
    """The worlds that one thread takes at a time."""

    first: int
    end: int
    ticks: int
    scratch: Buffer[float]


def wait(seat: Seat) -> None:
    """In place of a learner."""
    seat.waiting = True


def check_running(batch: Batch) -> None:
    for number in range(len(batch.worlds)):
        if batch.autoreset == NEVER and not batch.worlds[number].running:
            fail("The episode is over, or has not begun. Call reset() before step().")


def reset(batch: Batch, shard: Shard) -> None:
    """Begin a round in each world that is marked to `restart`. The outcome of the last step stays as it is."""
    for number in range(shard.first, shard.end):
        if batch.restart[number]:
            _begin(batch, shard, number)
            _show_now(batch, shard, number)


def step(batch: Batch, shard: Shard) -> None:
    """Carry out the orders in each world, up to its next decision."""
    for number in range(shard.first, shard.end):
        world = batch.worlds[number]
        if world.running:
            _act(batch, world, number * len(batch.places))
            _play_on(batch, shard, world)
            batch.elapsed[number] += 1
        else:
            _begin(batch, shard, number)
        _report(batch, number)
        if batch.autoreset == SAME_STEP and batch.ended[number]:
            _show_all(batch, batch.final, shard, number)
            _begin(batch, shard, number)
        _show_now(batch, shard, number)


def survey(batch: Batch, view: View, shard: Shard) -> None:
    """Show the seats in a view of another form."""
    for number in range(shard.first, shard.end):
        _show_all(batch, view, shard, number)


def _begin(batch: Batch, shard: Shard, number: int) -> None:
    world = batch.worlds[number]
    begin_round(world, world.rounds)
    batch.elapsed[number] = 0
    for row in range(number * len(batch.places), (number + 1) * len(batch.places)):
        batch.playing[row] = True
    _play_on(batch, shard, world)  # a task need not decide at time 0


def _act(batch: Batch, world: World, first_row: int) -> None:
    for place in range(len(batch.places)):
        seated = occupant(world, batch.places[place])
        if seated.seat.waiting and not seated.seat.last:
            give(batch.orders, seated.seat, first_row + place)
            call(seated.turn)


def _play_on(batch: Batch, shard: Shard, world: World) -> None:
    """Tick until a choice is needed. With no trainer's robot left, that is until the others have settled the round."""
    while world.running:
        for place in range(len(batch.places)):
            seat = occupant(world, batch.places[place]).seat
            if seat.waiting and not seat.last:
                return
        tick(world)
        shard.ticks += 1


def _report(batch: Batch, number: int) -> None:
    world = batch.worlds[number]
    batch.decided[number], batch.timed_out[number] = not world.running, batch.elapsed[number] >= batch.step_limit
    batch.ended[number] = batch.decided[number] or batch.timed_out[number]
    world.running = not batch.ended[number]
    for place in range(len(batch.places)):
        seat, row = occupant(world, batch.places[place]).seat, number * len(batch.places) + place
        batch.rewards[row] = seat.reward if seat.waiting and batch.playing[row] else 0.0
        batch.terminated[row] = seat.last and seat.terminated
        batch.truncated[row] = seat.last and not seat.terminated
        batch.won[row] = world.status.winner == batch.teams[place]
        batch.scores[row] = world.status.results[batch.teams[place]].score


def _show_now(batch: Batch, shard: Shard, number: int) -> None:
    for place in range(len(batch.places)):
        seat, row = occupant(batch.worlds[number], batch.places[place]).seat, number * len(batch.places) + place
        batch.due[row], batch.playing[row] = seat.waiting and not seat.last, not seat.last
    _show_all(batch, batch.current, shard, number)


def _show_all(batch: Batch, view: View, shard: Shard, number: int) -> None:
    for place in range(len(batch.places)):
        seat = occupant(batch.worlds[number], batch.places[place]).seat
        show(view, shard.scratch, seat, number * len(batch.places) + place)
