"""The `[learner.cases]` section of a recipe."""

from collections.abc import Iterable
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from qarena.core.settings import ONE_OR_MANY, Settings
from qarena.learn.cases.neighbours import MAX_NEIGHBOURS
from qarena.learn.crew import MAX_CHORES
from qarena.learn.exploration import Schedule
from qarena.learn.returns import MAX_STEPS
from qarena.learn.settings import MERGE_EVERY, SHARED_WORLDS, QLearningSettings

MAX_RULES = 256


class RuleCase(Settings):
    """A rule case forbids some actions whenever its conditions hold."""

    name: str = ""
    when: dict[str, Any] = Field({})
    """Each feature has a bin by number or label, a list of bins, or {at_least = ..., below = ...}."""
    forbid: Annotated[list[str], ONE_OR_MANY] = Field(min_length=1)


class CaseSettings(Settings):
    """These are the settings of the rule cases and the learned cases."""

    rules: list[RuleCase] = Field([], max_length=MAX_RULES, description="Rule cases: when, and what to forbid.")
    use_rules: bool = Field(True, description="Whether the rule cases bind.")
    learn: bool = Field(False, description="Keep learned cases beside the table or network.")
    capacity: int = Field(10_000, ge=1, le=10**6, description="Learned cases kept; one long unused makes room.")

    match: Literal["nearest", "exact"] = Field("nearest", description="Weighted neighbours, or all bins equal.")
    neighbours: int = Field(8, ge=1, le=MAX_NEIGHBOURS, description="Nearest: the most cases recalled.")
    radius: float = Field(1.0, ge=0, description="Nearest: how far a case may be. A feature's range spans 2.")
    merge: float = Field(0.2, ge=0, description="Nearest: a case this close is revised, and no new one is stored.")
    weights: dict[str, Annotated[float, Field(ge=0, le=1e6)]] = Field(
        {}, description="For a feature: its weight in the distance, if not 1. With 0 it is ignored."
    )

    reuse: Literal["blend", "follow"] = Field(
        "blend", description="Blend recalled returns into the choice, or repeat the matching case's first action."
    )
    trust: float = Field(0.5, ge=0, le=1, description="Blend: the cases' share against the table or network.")
    decay_rounds: int = Field(0, ge=0, le=10**9, description="Rounds over which that trust fades; 0 holds it.")
    decay_to: float = Field(0.0, ge=0, le=1, description="The share of the trust left after that, and in play.")
    steps: int = Field(4, ge=1, le=MAX_STEPS, description="Decisions whose rewards a case's return sums.")
    bootstrap: bool = Field(True, description="Add the value of the state after those to the return.")
    alpha: float = Field(0.1, ge=0, le=1, description="A case averages its returns until 1 / visits falls to this.")


def _all_idle(names: Iterable[str], reason: str) -> dict[str, str]:
    return {f"cases.{name}": reason for name in names}


_TRUST = ("trust", "decay_rounds", "decay_to")


class SettingsWithCases(QLearningSettings):
    """These are the settings of a learner that may have cases round it."""

    cases: CaseSettings = Field({}, validate_default=True)

    @property
    def learns_cases(self) -> bool:
        """Whether there are learned cases."""
        return self.cases.learn

    @property
    def binding_rules(self) -> list[RuleCase]:
        """The rule cases that are in force."""
        return self.cases.rules if self.cases.use_rules else []

    def trust(self, while_learning: bool) -> Schedule:
        """Return the schedule of the cases' share in a choice. A frozen robot has what is left at its end."""
        cases = self.cases
        if while_learning:
            return Schedule(start=cases.trust, decay_rounds=cases.decay_rounds, decay_to=cases.decay_to)
        return Schedule(start=cases.trust * (cases.decay_to if cases.decay_rounds else 1.0))

    def idle(self) -> dict[str, str]:
        idle, cases = super().idle(), self.cases
        if not cases.use_rules:
            idle["cases.rules"] = "learner.cases.use_rules is false. Set that to true"
        if not cases.rules:
            idle["cases.use_rules"] = "there are no rule cases. Write some under learner.cases.rules"
        if cases.decay_rounds == 0:
            idle["cases.decay_to"] = "learner.cases.decay_rounds is 0. Set that too"
        if cases.match == "exact":
            idle |= _all_idle(("neighbours", "radius", "merge"), "learner.cases.match is exact. Set that to nearest")
        if cases.reuse == "follow":
            idle |= _all_idle(_TRUST, "learner.cases.reuse is follow. Set that to blend")
        if not self.learns_cases:
            of_learning = CaseSettings.model_fields.keys() - {"rules", "use_rules", "learn"}
            idle |= _all_idle(of_learning, "no cases are learned. Set learner.cases.learn=true too")
        return idle


class NotingSettings(SettingsWithCases):
    """These are the settings of a table or of cases alone, whose shards note what is to be learned."""

    merge_every: int = MERGE_EVERY

    def usual_worlds(self) -> int:
        return SHARED_WORLDS if self.learns_cases else 1

    def usual_shards(self, worlds: int) -> int:
        return min(worlds, MAX_CHORES)


class CasesAloneSettings(NotingSettings):
    """These are the settings of learned cases that have no table or network beside them."""

    counterparts: ClassVar = {"alpha": "learner.cases.alpha", "trace_decay": "learner.cases.steps"}

    @property
    def learns_cases(self) -> bool:
        return True

    def trust(self, while_learning: bool) -> Schedule:
        return Schedule(start=1.0)

    def idle(self) -> dict[str, str]:
        alone = "learner.values is cases. Choose a table or a network beside them"
        idle = super().idle() | _all_idle(_TRUST, alone)
        if not self.cases.learn:
            idle["cases.learn"] = alone
        if not self.cases.bootstrap:
            idle["rule"] = "learner.cases.bootstrap is false. Set that to true"
        return idle

    @model_validator(mode="after")
    def _one_estimate_is_enough(self) -> Self:
        if self.rule == "double-q":
            raise ValueError("cases alone keep one estimate, so learner.rule cannot be double-q")
        return self
