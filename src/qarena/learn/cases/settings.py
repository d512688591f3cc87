"""The `[learner.cases]` section of a recipe."""

from typing import Annotated, Any, Literal

from pydantic import Field, field_validator

from qarena.core.settings import Settings
from qarena.learn.cases.neighbours import MAX_NEIGHBOURS
from qarena.learn.returns import MAX_STEPS

MAX_RULES = 256


class RuleCase(Settings):
    name: str = ""
    when: dict[str, Any] = Field({})
    """Each feature has a bin by number or label, a list of bins, or {at_least = ..., below = ...}."""
    forbid: list[str] = Field(min_length=1)

    @field_validator("forbid", mode="before")
    @classmethod
    def _one_or_many(cls, value: Any) -> Any:
        return [value] if isinstance(value, str) else value


class CaseSettings(Settings):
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
