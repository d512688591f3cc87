"""The `[learner.network]` section of a recipe."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field

from qarena.core.settings import ONE_OR_MANY, Settings
from qarena.learn.cases.settings import SettingsWithCases
from qarena.learn.returns import MAX_STEPS


class NetworkSettings(Settings):
    """These settings give a network's shape, its optimiser and its replay memory."""

    hidden: Annotated[list[Annotated[int, Field(ge=1, le=4096)]], ONE_OR_MANY] = Field(
        [64, 64], max_length=8, description="The units in each hidden layer."
    )
    activation: Literal["relu", "tanh", "sigmoid"] = Field("relu", description="The hidden units' function.")
    normalise: bool = Field(False, description="Layer normalisation in each hidden layer.")
    head: Literal["plain", "dueling", "factored"] = Field(
        "plain", description="Values, or the advantages of each action, or those of each part of an action."
    )
    layout: Literal["shared", "action-in", "separate"] = Field(
        "shared", description="An output for each action, the action as an input, or a network for each action."
    )
    inputs: Literal["scaled", "numbers", "bins"] = Field(
        "scaled", description="Features scaled with choices one-hot, all as numbers, or all as one-hot bins."
    )
    value_scale: float | None = Field(
        None, ge=1e-6, le=1e9, description="The size of a typical value. Unset, it is 1, or the fitted table's."
    )

    optimiser: Literal["adam", "sgd"] = Field("adam", description="How gradients move the weights.")
    rate: float = Field(0.001, ge=0, le=10, description="The network's learning rate.")
    momentum: float = Field(0.9, ge=0, lt=1, description="SGD's momentum, or Adam's first decay rate.")
    decay_rounds: int = Field(0, ge=0, le=10**9, description="Rounds over which the rate falls; 0 holds it.")
    decay_to: float = Field(0.1, ge=0, le=1, description="The share of the rate left after that.")
    huber: float | None = Field(None, gt=0, description="Errors above this many value_scale pull no harder.")

    replay: int = Field(50_000, ge=1, le=10**7, description="The latest transitions kept; 1 is online learning.")
    keep: float = Field(1.0, gt=0, le=1, description="The share of transitions that are kept, drawn at random.")
    batch: int = Field(32, ge=1, le=4096, description="Transitions in an update. If no more are kept, it takes all.")
    update_every: int = Field(1, ge=1, le=10**6, description="Kept transitions from one update to the next.")
    warm_up: int = Field(0, ge=0, le=10**9, description="Kept transitions before the first update.")
    target_every: int = Field(250, ge=0, le=10**9, description="Updates between copies to the target network; 0: none.")
    steps: int = Field(1, ge=1, le=MAX_STEPS, description="Decisions whose rewards a return sums (n-step).")

    from_table: str = Field("", description="A table's run, to which the network is fitted before it trains.")
    epochs: int = Field(100, ge=1, le=10**6, description="Passes over that table's visited cells.")


class NetworkLearnerSettings(SettingsWithCases):
    """These are the settings of a learner whose values are a network's outputs."""

    counterparts: ClassVar = {"alpha": "learner.network.rate", "trace_decay": "learner.network.steps"}
    essential: ClassVar = ("network.from_table",)

    network: NetworkSettings = Field({}, validate_default=True)

    def idle(self) -> dict[str, str]:
        idle = super().idle()
        if self.network.decay_rounds == 0:
            idle["network.decay_to"] = "learner.network.decay_rounds is 0. Set that too"
        if not self.network.from_table:
            idle["network.epochs"] = "no table is fitted. Set learner.network.from_table too"
        return idle

    def source_run(self) -> tuple[str, str] | None:
        return ("learner.network.from_table", self.network.from_table) if self.network.from_table else None
