"""Playing one round step by step, and keeping each frame and each decision."""

import contextlib
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, cast

from qarena.compiler.kernels import Kernel
from qarena.core.console import listening
from qarena.core.links import call
from qarena.core.seat import Seat
from qarena.games.game import DRAW
from qarena.lab.arena import loop
from qarena.lab.arena.arena import Arena
from qarena.lab.arena.players import TaskPlayer
from qarena.lab.opponents.request import PlayRequest
from qarena.lab.task.turn import Mind
from qarena.learn.learner import Learner, Procedure
from qarena.pictures.shapes import Frame, Scene
from qarena.views.replay.drawings import Onlooker

MAX_STEPS = 50_000
NO_CHOICE = -1
CASES_SHOWN = 3
MAX_PRINTED, LONGEST_PRINTED = 50_000, 300


class Decision(NamedTuple):
    step: int
    observation: list[float]
    reward: float  # since the last decision
    action: int  # NO_CHOICE when the robot's round is over
    values: list[float | None]  # None for an action that is forbidden
    reasons: tuple[str, ...]  # the rules and cases behind it


@dataclass
class DecisionLog:
    """One robot's decisions."""

    name: str
    learner: Learner
    decisions: list[Decision] = field(default_factory=list)

    def follow(self, seat: Seat, decision: Procedure, world: loop.World) -> None:
        """Step in between the seat and its learner."""
        decide = decision.link()

        def decide_and_note(seat: Seat) -> None:
            call(decide)
            why = self.learner.explain(decision)
            observation, action = list(why["observation"].values()), NO_CHOICE if seat.last else seat.action
            values = [option.get("blended", option["value"]) for option in why["options"]]
            self.decisions.append(Decision(world.steps, observation, seat.reward, action, values, _reasons(why)))

        seat.decide = Kernel(decide_and_note, interpreted=True).bind(seat)


def _reasons(why: dict[str, Any]) -> tuple[str, ...]:
    rules = (f"Rule “{rule['name']}” forbids {', '.join(rule['forbid']) or 'nothing'}" for rule in why["rules"])
    cases = (
        f"Case {case['number']} recalls " + ", ".join(f"{name} {value:.3g}" for name, value in case["returns"].items())
        for case in why["cases"][:CASES_SHOWN]
    )
    return (*rules, *cases)


class Printed(NamedTuple):
    """A line that a robot has printed."""

    step: int
    robot: str
    text: str


def _hearing(name: str, world: loop.World, printed: list[Printed]) -> Callable[[str], None]:
    def hear(line: str) -> None:
        if len(printed) < MAX_PRINTED:
            printed.append(Printed(world.steps, name, line[:LONGEST_PRINTED]))
        elif len(printed) == MAX_PRINTED:
            printed.append(Printed(world.steps, "qarena", f"The replay holds only the first {MAX_PRINTED:,} lines."))

    return hear


class Recording(NamedTuple):
    names: Sequence[str]
    caption: str
    scene: Scene
    frames: list[Frame]  # from time 0
    outcome: str
    logs: Sequence[DecisionLog] = ()
    printed: Sequence[Printed] = ()


def record(request: PlayRequest) -> Recording:
    """Record the last of the requested rounds, as `play` plays it."""
    arena = Arena(request.game, request.settings, [request.lineup], request.seed)
    for _ in arena.stints(request.rounds - 1):
        pass
    stage, logs, printed = arena.stages[0], [], list[Printed]()
    places = [(number, len(team)) for team in stage.bodies for number in range(len(team))]
    seats = [(player, *place) for player, place in zip(stage.players, places, strict=True)]
    picture = request.game.picture(stage.state)
    minds = (seated.memory for seat, seated in zip(seats, stage.seated, strict=True) if isinstance(seat[0], TaskPlayer))
    onlooker = Onlooker([cast(Mind, mind).sketch for mind in minds])
    with contextlib.ExitStack() as consoles:
        for (player, number, team), occupant, seated in zip(seats, stage.world.occupants, stage.seated, strict=True):
            name = f"{player.name}, robot {number + 1}" if team > 1 else player.name
            if isinstance(player, TaskPlayer):
                console = cast(Mind, seated.memory).console
                consoles.enter_context(listening(console, _hearing(name, stage.world, printed)))
            if isinstance(player, TaskPlayer) and player.learner and seated.decision:
                logs.append(DecisionLog(name, player.learner))
                logs[-1].follow(occupant.seat, seated.decision, stage.world)
        loop.begin_round(stage.world, arena.record.rounds)
        frames = [picture.frame()._replace(marks=onlooker.marks())]
        while stage.world.running and len(frames) <= MAX_STEPS:
            arena.run(request.rounds, steps=1)
            frames.append(picture.frame()._replace(marks=onlooker.marks()))
    if stage.world.running:
        warnings.warn(f"The replay holds only the round's first {MAX_STEPS:,} steps.", stacklevel=2)
    names = [player.name for player in request.lineup]
    caption = f"{request.game.name} · round {request.rounds} of seed {request.seed}"
    return Recording(names, caption, picture.scene, frames, _outcome(request, stage.world), logs, printed)


def _outcome(request: PlayRequest, world: loop.World) -> str:
    if world.running:
        return "The recording ends here"
    if world.status.winner != DRAW:
        return f"{request.lineup[world.status.winner].name} wins"
    return "Draw" if len(request.lineup) > 1 else "Not won"
