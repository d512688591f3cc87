"""The case base as a learner: round a table or a network, or alone."""

import itertools
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import NDArray

from qarena.core.axes import Choice
from qarena.core.links import call
from qarena.core.records import Buffer, Record, Single, field_view
from qarena.core.seat import Seat
from qarena.errors import InputError, unknown
from qarena.learn.cases import base
from qarena.learn.cases.base import CaseBase, InnerReport, Recall
from qarena.learn.cases.rule_cases import compile_rules, title
from qarena.learn.cases.settings import CasesAloneSettings, SettingsWithCases
from qarena.learn.cases.shards import Note, Notebook, act, learn_from_notes
from qarena.learn.cases.tree import new_situations
from qarena.learn.crew import Crew
from qarena.learn.exploration import NO_ORDER, Exploration, Options, choose
from qarena.learn.inputs import encoder_for
from qarena.learn.learner import Learner, Mode, Progress, QTable, exploration_for, restore_arrays
from qarena.learn.procedures import Procedure, one_by_one
from qarena.learn.returns import ReturnQueue
from qarena.learn.shards import Merger, NoteTaker
from qarena.learn.targets import UPDATE_RULES

if TYPE_CHECKING:
    from qarena.learn.network.layers import Network

MAX_NUMBERS = 100_000_000


class Blank(Record):
    actions: int
    value: float


def choose_blindly(blank: Blank, exploration: Exploration, options: Options, seat: Seat) -> None:
    options.count = blank.actions
    for action in range(blank.actions):
        options.values[action] = blank.value
    seat.action = choose(exploration, options, seat)


class BlankLearner(Learner):
    """This learner gives every action the initial value, so that the cases round it decide alone."""

    settings: CasesAloneSettings

    def decision(self, seat: Seat, mode: Mode) -> Procedure:
        blank = Blank(actions=len(self.space.actions), value=self.settings.initial_value)
        return Procedure(choose_blindly, (blank, exploration_for(self.settings, mode), Options(), seat))

    def merger(self, shards: int, worlds: int) -> Merger | None:
        return _BlankMerger(self) if shards > 1 else None


class _BlankMerger(NoteTaker):
    def __init__(self, learner: BlankLearner) -> None:
        super().__init__(learner.settings.merge_every)
        self.learner = learner

    def decision(self, shard: int, seat: Seat) -> Procedure:
        return self.learner.decision(seat, Mode.LEARN)


class CaseLearner(Learner):
    """This learner puts cases round another. It has that one's arrays, and for learned cases some named `case_...`."""

    settings: SettingsWithCases

    def __init__(self, inner: Learner, settings: SettingsWithCases) -> None:
        super().__init__(inner.space, settings, inner.seed)
        self.inner, self.arrays, self.figures = inner, dict(inner.arrays), inner.figures
        self.written, self.learns = settings.binding_rules, settings.learns_cases
        self.reads_bins, self.learns_when_exported = inner.reads_bins, inner.learns_when_exported and not self.learns
        self.optional_arrays = inner.optional_arrays
        self.base = CaseBase(actions=len(self.space.actions), rules=compile_rules(self.space, self.written))
        self._forbidden = [tuple(itertools.compress(self.space.actions, rule.forbids)) for rule in self.base.rules]
        if self.learns:
            self.figures = (*inner.figures, "cases")
            self._set_up_retrieval()
            self._set_up_memory()

    def _set_up_retrieval(self) -> None:
        own, made, names = self.settings.cases, self.base, list(self.space.axes)
        if strange := [name for name in own.weights if name not in names]:
            raise InputError(f"learner.cases.weights: {unknown('feature', strange[0], names)}")
        is_exact, ignored = own.match == "exact", [name for name, weight in own.weights.items() if not weight]
        if len(ignored) == len(names):
            raise InputError("learner.cases.weights: at least one feature needs a weight above 0.")
        made.encoder = encoder_for(self.space, "bin-numbers" if is_exact else "scaled", ignored)
        weights = [own.weights.get(names[f.axis], 1.0) for f in made.encoder.features for _ in range(f.width)]
        made.weights = Buffer[float](np.array(weights, float))
        made.neighbours, made.radius, made.merge = (1, 0, 0) if is_exact else (own.neighbours, own.radius, own.merge)
        made.follow = own.reuse == "follow"

    def _set_up_memory(self) -> None:
        own, made, capacity = self.settings.cases, self.base, self.settings.cases.capacity
        if (numbers := capacity * (made.actions + made.encoder.width)) > MAX_NUMBERS:
            raise InputError(
                f"Those cases hold {numbers:,} numbers, and the limit is {MAX_NUMBERS:,}. Lower learner.cases.capacity."
            )
        made.update_rule, made.gamma = UPDATE_RULES.index(self.settings.rule), self.settings.gamma
        made.alpha, made.bootstrap = own.alpha, own.bootstrap
        made.situations = new_situations(capacity, made.encoder.width)

        def stored(name: str, kind: type, *row: int) -> NDArray[Any]:
            self.arrays[f"case_{name}"] = np.zeros((capacity, *row), kind)
            return self.arrays[f"case_{name}"]

        made.observations = Buffer[float](stored("observations", np.float64, len(self.space.axes)))
        made.first_actions = Buffer[int](stored("first_actions", np.int64))
        made.returns = Buffer[Single](stored("returns", np.float32, made.actions))
        made.visits = Buffer[Single](stored("visits", np.float32, made.actions))
        made.born, made.used = Buffer[int](stored("born", np.int64)), Buffer[int](stored("used", np.int64))

    def restore(self, stored: dict[str, NDArray[Any]]) -> None:
        self.inner.restore(stored)
        self.arrays |= self.inner.arrays
        restore_arrays({name: array for name, array in self.arrays.items() if name not in self.inner.arrays}, stored)
        if not self.learns:
            return
        # Compiled code indexes by these unchecked.
        numbered = [(self.arrays["case_first_actions"], self.base.actions)]
        columns = zip(self.arrays["case_observations"].T, self.space.axes.values(), strict=True)
        numbered += [(column, axis.size) for column, axis in columns if isinstance(axis, Choice)]
        if any(((numbers < 0) | (numbers >= count)).any() for numbers, count in numbered):
            raise InputError("its cases name actions or choices that the task does not have")
        self.base.situations = new_situations(len(self.base.born), self.base.encoder.width)
        call(Procedure(base.reindex, (self.base, self._recall(), Seat())).link())

    def q_table(self) -> QTable | None:
        return self.inner.q_table()

    def as_network(self) -> "Network | None":
        if network := self.inner.as_network():
            warnings.warn(
                "That is the network alone. Its cases and rules, which sway its choices, stay here.", stacklevel=1
            )
        return network

    def start_from(self, other: Learner) -> None:
        self.inner.start_from(other)

    def experience(self) -> dict[str, NDArray[Any]]:
        return self.inner.experience() | {"next_eviction": field_view(self.base, "next_eviction")}

    def _recall(self, kind: type[Recall] = Recall) -> Recall:
        queue = ReturnQueue(steps=self.settings.cases.steps)
        return kind(point=Buffer[float].of(self.base.encoder.width), queue=queue)

    def decision(self, seat: Seat, mode: Mode) -> Procedure:
        function = base.train if self.learns and mode is Mode.LEARN else base.play
        return self.round_about(self.inner.decision(seat, mode), function, mode)

    def round_about(
        self, inner: Procedure, function: Callable[..., None], mode: Mode, kind: type[Recall] = Recall
    ) -> Procedure:
        """Return a decision that puts the cases round one of the inner learner's."""
        recall = self._recall(kind)
        recall.decide, recall.trust = inner.link(), self.settings.trust(while_learning=mode is Mode.LEARN)
        has_a_say = mode is Mode.GREEDY and (self.base.follow or recall.trust.start > 0)
        recall.consults = self.learns and (mode is Mode.LEARN or has_a_say)
        return Procedure(function, (self.base, recall, self.inner.options(inner), inner.records[-1]), inner)

    def merger(self, shards: int, worlds: int) -> Merger | None:
        inner = self.inner.merger(shards, worlds)
        return inner and _CaseMerger(self, inner)

    def report(self, progress: Progress) -> Procedure:
        inner = self.inner.report(progress)
        return Procedure(base.end_round, (self.base, InnerReport(report=inner.link()), progress), inner)

    def cases(self) -> list[dict[str, Any]]:
        rules = [
            {
                "kind": "rule",
                "name": title(self.written, number),
                "when": written.when,
                "forbid": list(self._forbidden[number]),
            }
            for number, written in enumerate(self.written)
        ]
        return rules + [self._case(number) for number in range(self.base.situations.count)]

    def explain(self, decision: Procedure) -> dict[str, Any]:
        explanation, recall = super().explain(decision), cast(Recall, decision.records[1])
        found, advice = recall.found, self.options(decision).advice
        applied = [number for number in range(len(self.written)) if recall.rules.flags[number]]
        explanation["rules"] = [{"name": title(self.written, n), "forbid": list(self._forbidden[n])} for n in applied]
        explanation["cases"] = [
            self._case(found.cases[n]) | {"distance": found.distances[n]} for n in range(found.count)
        ]
        explanation["followed_case"] = advice.given and advice.order != NO_ORDER
        if self.learns and not recall.consults:
            explanation["remark"] = "Its learned cases only guided training: it gives them no trust when it plays."
        for number, option in enumerate(explanation["options"]):
            if option["allowed"] and advice.shares[number]:
                option |= {"recalled": advice.values[number], "blended": advice.blended[number]}
        return explanation

    def _case(self, number: int) -> dict[str, Any]:
        actions = self.space.actions
        situation, returns, visits = (self.arrays[f"case_{n}"][number] for n in ("observations", "returns", "visits"))
        return {
            "kind": "learned",
            "number": number,
            "situation": dict(zip(self.space.axes, situation.tolist(), strict=True)),
            "first_action": actions[self.base.first_actions[number]],
            "returns": {actions[tried]: float(returns[tried]) for tried in np.flatnonzero(visits)},
            "visits": {actions[tried]: int(visits[tried]) for tried in np.flatnonzero(visits)},
        }


class _CaseMerger(NoteTaker):
    """The inner learner's merger sets the pace."""

    def __init__(self, learner: CaseLearner, inner: Merger) -> None:
        super().__init__(inner.ticks)
        self.learner, self.inner, self.passes, self.rounds = learner, inner, inner.passes, inner.rounds
        self._spare_seat = Seat()

    def decision(self, shard: int, seat: Seat) -> Procedure:
        learner, inner = self.learner, self.inner.decision(shard, seat)
        if not learner.learns:
            return learner.round_about(inner, base.play, Mode.LEARN)
        decision = learner.round_about(inner, act, Mode.LEARN, Notebook)
        book = cast(Notebook, decision.records[1])
        book.notes = Buffer[Note](np.zeros(self.inner.most_decisions, Note))
        book.observations = Buffer[float].of(len(book.notes) * len(learner.space.axes))
        self.lessons.append(Procedure(learn_from_notes, (learner.base, book, self._spare_seat)))
        return decision

    def question(self, shard: int, seat: Seat) -> Procedure | None:
        return self.inner.question(shard, seat)

    def between_passes(self, shard: int) -> Procedure:
        return self.inner.between_passes(shard)

    def merge(self, crew: Crew) -> Procedure:
        return one_by_one([self.inner.merge(crew), *self.lessons])
