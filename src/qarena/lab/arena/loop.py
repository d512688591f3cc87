"""The one loop, for training and playing, for every game and learner. It runs over worlds and their seats."""

from typing import Annotated

from qarena.core.links import Link, call
from qarena.core.primitives import clear, copy
from qarena.core.random import derive
from qarena.core.records import Buffer, Record
from qarena.core.seat import Seat
from qarena.games.game import MAX_SEATS, Result, Status
from qarena.learn.learner import Progress


class Occupant(Record):
    turn: Link  # its player: a script, or a task with its learner
    variant: int
    seat: Seat


class World(Record):
    """One copy of a game with its players. They take turns by line-up, one battle each."""

    reset: Link
    step: Link
    occupants: Buffer[Occupant]
    seating: Buffer[int]  # the number of each seat's occupant, in a row for each line-up
    seats: int
    followed: int  # the seat whose rewards are logged
    first_lineup: int
    battle_rounds: int
    seed: int
    rounds: int  # begun here. With the seed, this decides all of a round's luck
    lineup: int
    running: bool
    steps: int  # of this round
    status: Status


class Round(Record):
    """A line of the log."""

    lineup: int
    winner: int
    length: int
    reward: float  # of the followed seat
    progress: Progress
    results: Annotated[list[Result], MAX_SEATS]


class ArenaState(Record):
    worlds: Buffer[World]
    next_world: int
    rounds: int  # finished, in all worlds
    steps: int
    learning: bool
    report: Link  # fills `progress`, when learning
    progress: Progress


class Stint(Record):
    """One call of `run`: where it stops, and what it saw. How work is cut into stints changes no result."""

    rounds: int
    steps: int
    log: Buffer[Round]
    logged: int


def occupant(world: World, number: int) -> Occupant:
    return world.occupants[world.seating[world.lineup * world.seats + number]]


def ready_seat(seat: Seat, luck: int, number: int, new_battle: bool, rounds_done: int) -> None:
    """Prepare the seat of this `number` for a round's first turn, and seed its random numbers from `luck`."""
    seat.rng.state, seat.learner_rng.state = derive(luck, 2 * number), derive(luck, 2 * number + 1)
    seat.new_round, seat.new_battle, seat.rounds_done = True, new_battle, rounds_done
    seat.last = seat.truncated = seat.waiting = False


def begin_round(world: World, rounds_done: int) -> None:
    """Reset the game and give every player its first turn."""
    status, luck = world.status, derive(world.seed, world.rounds)
    clear(status)
    status.rng.state = luck
    status.new_battle = world.rounds % world.battle_rounds == 0
    world.lineup = (world.first_lineup + world.rounds // world.battle_rounds) % (len(world.seating) // world.seats)
    world.rounds += 1
    world.running, world.steps = True, 0
    for number in range(world.seats):
        status.variants[number] = occupant(world, number).variant
    call(world.reset)
    for number in range(world.seats):
        seat = occupant(world, number).seat
        ready_seat(seat, luck, number, status.new_battle, rounds_done)
        call(occupant(world, number).turn)
        seat.new_round = seat.new_battle = False


def tick(world: World) -> None:
    """Step the game, then give a turn to each player that was still in it."""
    status = world.status
    call(world.step)
    world.steps += 1
    world.running = not status.over
    for number in range(world.seats):
        seat = occupant(world, number).seat
        if not seat.last:
            if status.over or status.out[number]:
                seat.last, seat.truncated = True, status.truncated and not status.out[number]
            call(occupant(world, number).turn)


def log_round(arena: ArenaState, world: World, line: Round) -> None:
    line.lineup, line.winner, line.length = world.lineup, world.status.winner, world.steps
    line.reward = occupant(world, world.followed).seat.paid
    for player in range(world.seats):
        copy(line.results[player], world.status.results[player])
    if arena.learning:
        call(arena.report)
        copy(line.progress, arena.progress)


def run(arena: ArenaState, stint: Stint) -> None:
    """Tick the worlds in turn until the arena has reached the stint's rounds or steps, or the log is full."""
    worlds = arena.worlds
    stint.logged = 0
    while arena.rounds < stint.rounds and arena.steps < stint.steps and stint.logged < len(stint.log):
        world = worlds[arena.next_world]
        arena.next_world = arena.next_world + 1 if arena.next_world + 1 < len(worlds) else 0
        if not world.running:
            begin_round(world, arena.rounds)
        tick(world)
        arena.steps += 1
        if not world.running:
            log_round(arena, world, stint.log[stint.logged])
            stint.logged += 1
            arena.rounds += 1
