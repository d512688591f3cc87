"""Playing one round step by step, and keeping each frame and each decision."""

import contextlib
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, cast

from qarena.core.console import listening
from qarena.games.game import DRAW
from qarena.lab.arena import loop
from qarena.lab.arena.arena import Arena, Stage
from qarena.lab.arena.players import TaskPlayer
from qarena.lab.opponents.request import PlayRequest
from qarena.lab.task.turn import Mind
from qarena.pictures.shapes import Frame, Scene, told_apart
from qarena.views.replay.drawings import Onlooker
from qarena.views.replay.logs import Line, RobotLog

MAX_STEPS = 50_000
MAX_PRINTED, LONGEST_PRINTED = 50_000, 300


class Recording(NamedTuple):
    names: Sequence[str]
    caption: str
    scene: Scene
    frames: list[Frame]  # from time 0
    outcome: str
    logs: Sequence[RobotLog] = ()
    printed: Sequence[Line] = ()


def _hearing(name: str, world: loop.World, printed: list[Line]) -> Callable[[str], None]:
    def hear(line: str) -> None:
        if len(printed) < MAX_PRINTED:
            printed.append(Line(world.steps, name, line[:LONGEST_PRINTED]))
        elif len(printed) == MAX_PRINTED:
            printed.append(Line(world.steps, "qarena", f"The replay holds only the first {MAX_PRINTED:,} lines."))

    return hear


def _followed(stage: Stage, names: Sequence[str]) -> Iterator[tuple[RobotLog, Mind]]:
    """Start a log for each robot that follows a task."""
    places = [(side, number, team) for side, team in enumerate(stage.bodies) for number in range(len(team))]
    seats = zip(places, stage.players, stage.world.occupants, stage.seated, strict=True)
    for (side, number, team), player, occupant, seated in seats:
        if isinstance(player, TaskPlayer):
            name = f"{names[side]}, robot {number + 1}" if len(team) > 1 else names[side]
            yield RobotLog(name, side, player, team[number], occupant.seat, seated), cast(Mind, seated.memory)


def record(request: PlayRequest) -> Recording:
    """Record the last of the requested rounds, as `play` plays it."""
    arena = Arena(request.game, request.settings, [request.lineup], request.seed)
    for _ in arena.stints(request.rounds - 1):
        pass
    stage, names = arena.stages[0], [side.name for side in request.lineup]
    minds = dict(_followed(stage, told_apart(names)))
    onlooker, frames, printed = Onlooker([mind.sketch for mind in minds.values()]), list[Frame](), list[Line]()

    def take() -> None:
        frames.append(picture.frame()._replace(marks=onlooker.marks()))
        for log in minds:
            log.take()

    with contextlib.ExitStack() as consoles:
        for log, mind in minds.items():
            consoles.enter_context(listening(mind.console, _hearing(log.name, stage.world, printed)))
        loop.begin_round(stage.world, arena.record.rounds)
        picture = request.game.picture(stage.state)
        take()
        while stage.world.running and len(frames) <= MAX_STEPS:
            arena.run(request.rounds, steps=1)
            take()
    if stage.world.running:
        warnings.warn(f"The replay holds only the round's first {MAX_STEPS:,} steps.", stacklevel=2)
    caption = f"{request.game.name} · round {request.rounds} of seed {request.seed}"
    return Recording(names, caption, picture.scene, frames, _outcome(names, stage.world), list(minds), printed)


def _outcome(names: Sequence[str], world: loop.World) -> str:
    if world.running:
        return "The recording ends here"
    if world.status.winner != DRAW:
        return f"{told_apart(names)[world.status.winner]} wins"
    return "Draw" if len(names) > 1 else "Not won"
