"""The `[learner]` section of a recipe."""

from typing import Literal, Self

from pydantic import Field, model_validator

from qarena.core.settings import Settings
from qarena.learn.cases.settings import CaseSettings
from qarena.learn.network.settings import NetworkSettings


class LearnerSettings(Settings):
    values: Literal["table", "network", "cases"] = Field("table", description="What holds the Q values.")
    rule: Literal["q-learning", "sarsa", "expected-sarsa", "double-q"] = Field(
        "q-learning", description="How the next state is valued in the update."
    )
    alpha: float = Field(0.1, ge=0, le=1, description="The table's learning rate.")
    averaging: bool = Field(False, description="Learn at 1 / visits of a cell until that falls below alpha.")
    gamma: float = Field(0.9, ge=0, le=1, description="The discount from one decision to the next.")
    trace_decay: float = Field(0.0, ge=0, le=1, description="Lambda of the eligibility traces; 0 turns them off.")
    initial_value: float = Field(0.0, description="The value that every cell starts from.")
    initial_spread: float = Field(0.0, ge=0, description="Starting values are uniform within this of initial_value.")

    exploration: Literal["boltzmann", "epsilon-greedy"] = Field("epsilon-greedy", description="How actions are drawn.")
    epsilon: float = Field(0.1, ge=0, le=1, description="Epsilon-greedy: the chance of a uniformly random action.")
    temperature: float = Field(1.0, ge=0, description="Boltzmann: chances go with exp(value / temperature).")
    decay_rounds: int = Field(0, ge=0, le=10**9, description="Rounds over which exploration decays; 0 holds it.")
    decay_to: float = Field(0.0, ge=0, le=1, description="The share of epsilon or temperature left after that.")
    schedule: Literal["linear", "exponential"] = Field("linear", description="The shape of the decay.")
    cutoff_round: int | None = Field(None, ge=0, le=10**9, description="Choose greedily after this many rounds.")

    network: NetworkSettings = Field({}, validate_default=True)
    cases: CaseSettings = Field({}, validate_default=True)

    def why_idle(self, key: str) -> str | None:
        """Say why the setting with this dotted name does nothing, or return None if it counts."""
        has_cases = self.values == "cases" or self.cases.learn or self.cases.rules
        if key.startswith("learner.network.") and self.values != "network":
            return f"learner.values is {self.values}"
        return "there are no cases" if key.startswith("learner.cases.") and not has_cases else None

    def source_run(self) -> tuple[str, str] | None:
        """Return the name and the value of the setting that names a run to start from, if there is one."""
        return ("learner.network.from_table", self.network.from_table) if self.network.from_table else None

    @model_validator(mode="after")
    def _parts_fit_together(self) -> Self:
        if self.trace_decay and self.values != "table":
            raise ValueError(
                f"only a table has traces: in place of learner.trace_decay, set learner.{self.values}.steps"
            )
        if self.rule == "double-q" and self.values == "cases":
            raise ValueError("cases alone keep one estimate, so learner.rule cannot be double-q")
        if self.network.from_table and self.values != "network":
            raise ValueError("learner.network.from_table needs learner.values = network")
        return self

    @model_validator(mode="after")
    def _decay_can_arrive(self) -> Self:
        if self.schedule == "exponential" and self.decay_rounds and not self.decay_to:
            raise ValueError("an exponential schedule never reaches 0: set learner.decay_to above 0")
        return self
