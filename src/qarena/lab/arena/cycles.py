"""The loop for worlds that learn in shards. `learn/shards.py` says what a cycle and a pass are."""

from qarena.core.links import Link, call
from qarena.core.primitives import copy
from qarena.core.records import Buffer, Record
from qarena.lab.arena.loop import ArenaState, Round, Stint, World, begin_round, log_round, occupant, tick


class Shard(Record):
    """These are the arena's worlds from `first` to `stop`, and what they did in the last cycle."""

    first: int
    stop: int
    passes: int
    ticks: int
    rounds: int
    between_passes: Link
    steps: int
    log: Buffer[Round]
    logged: int
    counted: int  # of those rounds, by the arena. A run that has reached its goal keeps the rest for its resumption


class Cycle(Record):
    shards: Buffer[Shard]
    act: Link  # all shards make their passes
    merge: Link


def is_waiting(world: World) -> bool:
    waiting = False
    for number in range(world.seats):
        waiting |= occupant(world, number).seat.waiting
    return waiting


def answer(world: World) -> None:
    """Let each seat that waits decide, and finish its turn."""
    for number in range(world.seats):
        seated = occupant(world, number)
        if seated.seat.waiting:
            call(seated.seat.decide)
            call(seated.turn)


def make_pass(arena: ArenaState, shard: Shard, world: World) -> None:
    ticks, rounds, most_ticks, most_rounds = 0, 0, shard.ticks, shard.rounds
    while ticks < most_ticks and rounds < most_rounds and not is_waiting(world):
        if not world.running:
            begin_round(world, arena.rounds)
            continue
        tick(world)
        ticks += 1
        if not world.running:
            log_round(arena, world, shard.log[shard.logged])
            shard.logged += 1
            rounds += 1
    shard.steps += ticks


def act(arena: ArenaState, shard: Shard) -> None:
    """Make a shard's passes."""
    shard.steps = shard.logged = shard.counted = 0
    for _ in range(shard.passes):
        for number in range(shard.first, shard.stop):
            make_pass(arena, shard, arena.worlds[number])
        call(shard.between_passes)
        for number in range(shard.first, shard.stop):
            answer(arena.worlds[number])


def go_round(arena: ArenaState, cycle: Cycle) -> None:
    """Make one cycle. The rounds that have ended in it share the learner's figures."""
    call(cycle.act)
    call(cycle.merge)
    logged = 0
    for shard in cycle.shards:
        arena.steps += shard.steps
        logged += shard.logged
    if logged > 0:
        call(arena.report)


def count_rounds(arena: ArenaState, shard: Shard, stint: Stint) -> None:
    """Move a shard's rounds to the stint's log, as far as that may go."""
    while shard.counted < shard.logged and has_room(arena, stint):
        line = stint.log[stint.logged]
        copy(line, shard.log[shard.counted])
        copy(line.progress, arena.progress)
        shard.counted += 1
        stint.logged += 1
        arena.rounds += 1


def has_room(arena: ArenaState, stint: Stint) -> bool:
    return arena.rounds < stint.rounds and stint.logged < len(stint.log)


def run(arena: ArenaState, cycle: Cycle, stint: Stint) -> None:
    """Make cycles until the arena has reached the stint's rounds or steps, or the log is full."""
    stint.logged = 0
    while True:
        for shard in cycle.shards:
            count_rounds(arena, shard, stint)
        if arena.steps >= stint.steps or not has_room(arena, stint):
            break
        go_round(arena, cycle)
