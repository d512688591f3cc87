"""What one robot that follows a task has sensed, chosen, earned and remembered in a round."""

from typing import Any, NamedTuple

from qarena.compiler.kernels import Kernel
from qarena.core.links import call
from qarena.core.seat import Seat
from qarena.games.post import FROM_A_TASK, letters_in
from qarena.lab.arena.lineup import Seated
from qarena.lab.arena.players import TaskPlayer
from qarena.lab.task.messages import numbers_in
from qarena.learn.learner import Learner, Mode
from qarena.learn.procedures import Procedure
from qarena.pictures.shapes import Point
from qarena.views.replay import reasons
from qarena.views.replay.notes import Notes, text_of

CASES_SHOWN = 3
MOST_NUMBERS_SHOWN = 24  # of a message


class Decision(NamedTuple):
    """One call of a learner. The last of a round only hands over the last reward."""

    step: int
    observation: list[float]
    reward: float  # what the decision before it has earned
    is_cut_off: bool  # nothing that follows counts for the decisions before it
    choice: str  # empty when the robot's round is over
    cause: str
    values: list[float | None]  # None for an action that is forbidden
    bans: tuple[str, ...]  # what forbade each action
    rules: tuple[str, ...]  # those that applied
    cases: list[tuple[int, float]]  # the number and the distance of the nearest


class Line(NamedTuple):
    """Something that a robot has printed, or has sent to a team-mate."""

    step: int
    robot: str
    text: str


class RobotLog:
    """It steps in between a seat and its learner. Call `take` after each of the robot's turns."""

    def __init__(self, name: str, side: int, player: TaskPlayer, body: Any, seat: Seat, seated: Seated) -> None:
        self.name, self.side, self.player, self._body, self._seat = name, side, player, body, seat
        self._is_out = False
        self.decisions: list[Decision] = []
        self.first_explanation: reasons.Explanation = {}
        self.cases: dict[int, dict[str, Any]] = {}
        """Each case that was recalled, by its number."""
        self.messages: list[Line] = []
        """Those that came to it."""
        # These have an entry for each step.
        self.notes = Notes(seated.memory, "memory", "battle")
        self.paid: list[float] = []
        self.enemy: list[Point | None] = []
        if player.learner and seated.decision:
            self._follow(player.learner, seated.decision)

    def take(self) -> None:
        """Note how things stand at the end of a step."""
        unseen, message = self.player.game.unseen_distance, self.player.task.message
        if message and not self._is_out:
            self._read_messages(message)
        self._is_out = self._seat.last
        self.notes.take()
        self.paid.append(self._seat.paid)
        self.enemy.append(unseen.place(self._body) if unseen and not self._seat.last else None)

    def _read_messages(self, message: type) -> None:
        for sender, subject, numbers in letters_in(self._body.inbox):
            names = [path.removeprefix(".") for path, _ in numbers_in(message)]
            text = "It is no Message of this task, and is not read."
            if subject == FROM_A_TASK and len(numbers) == len(names):
                parts = [f"{name} {text_of(number)}" for name, number in zip(names, numbers, strict=True)]
                text = ", ".join(parts[:MOST_NUMBERS_SHOWN]) + (", …" if parts[MOST_NUMBERS_SHOWN:] else "")
            self.messages.append(Line(len(self.paid), f"robot {sender + 1}", text))

    def _follow(self, learner: Learner, decision: Procedure) -> None:
        decide = decision.link()

        def decide_and_note(seat: Seat) -> None:
            call(decide)
            self._note(learner.explain(decision), seat)

        self._seat.decide = Kernel(decide_and_note, interpreted=True).bind(self._seat)

    def _note(self, why: reasons.Explanation, seat: Seat) -> None:
        cases, bans = why["cases"][:CASES_SHOWN], reasons.bans(why)
        self.first_explanation = self.first_explanation or why
        self.cases |= {case["number"]: case for case in cases}
        self.decisions.append(
            Decision(
                step=len(self.paid),
                observation=list(why["observation"].values()),
                reward=seat.reward,
                is_cut_off=seat.terminated,
                choice="" if seat.last else why["action"],
                cause="" if seat.last else reasons.cause(why, bans, is_trained=self.player.mode is not Mode.UNIFORM),
                values=list(map(reasons.worth, why["options"])),
                bans=bans,
                rules=tuple(f"“{r['name']}” forbids {', '.join(r['forbid']) or 'nothing'}." for r in why["rules"]),
                cases=[(case["number"], case["distance"]) for case in cases],
            )
        )

    def returns(self, gamma: float) -> list[float]:
        """Return the discounted sum of the rewards that followed each decision, which is what its value foretells."""
        sums = [0.0]
        for later in reversed(self.decisions[1:]):
            sums.append(later.reward + (0.0 if later.is_cut_off else gamma * sums[-1]))
        return sums[::-1]
