"""The `[learner.network]` section of a recipe."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from qarena.core.settings import ONE_OR_MANY, Settings
from qarena.learn.cases.settings import SettingsWithCases
from qarena.learn.exploration import Schedule
from qarena.learn.returns import MAX_STEPS

OF_SHAPE = ("hidden", "activation", "normalise", "head", "layout", "inputs")
OF_PQN = ("rollout", "minibatches", "reuse", "trace_decay")
OF_REPLAY = ("replay", "keep", "update_every", "warm_up", "target_every", "steps")
USUAL_WORLDS = 16
FEWEST_WORLDS = {2: 16, 4: 64, 8: 256}
"""By the count of shards. More shards use more cores, but each one's matrix products are smaller and so slower."""


class NetworkSettings(Settings):
    """These settings give a network's shape, its optimiser, and the method by which it learns."""

    method: Literal["pqn", "replay"] = Field(
        "pqn", description="Q(lambda) over many worlds, or a replay memory, which its settings also pick."
    )

    hidden: Annotated[list[Annotated[int, Field(ge=1, le=4096)]], ONE_OR_MANY] = Field(
        [64, 64], max_length=8, description="The units in each hidden layer."
    )
    activation: Literal["relu", "tanh", "sigmoid"] = Field("relu", description="The hidden units' function.")
    normalise: bool = Field(True, description="Layer normalisation in each hidden layer. Replay's default is false.")
    head: Literal["plain", "dueling", "factored"] = Field(
        "dueling", description="Values, or advantages of actions or of their parts. Replay's default is plain."
    )
    layout: Literal["shared", "action-in", "separate"] = Field(
        "shared", description="An output for each action, the action as an input, or a network for each action."
    )
    inputs: Literal["scaled", "numbers", "bins"] = Field(
        "scaled", description="Features scaled with choices one-hot, all as numbers, or all as one-hot bins."
    )
    value_scale: float | None = Field(
        None, ge=1e-6, le=1e9, description="A typical value's size. Unset: 1 or the table's, and PQN raises it."
    )

    optimiser: Literal["adam", "sgd"] = Field("adam", description="How gradients move the weights.")
    rate: float = Field(0.001, ge=0, le=10, description="The network's learning rate.")
    momentum: float = Field(0.9, ge=0, lt=1, description="SGD's momentum, or Adam's first decay rate.")
    decay_rounds: int = Field(0, ge=0, le=10**9, description="Rounds over which the rate falls; 0 holds it.")
    decay_to: float = Field(0.1, ge=0, le=1, description="The share of the rate left after that.")
    huber: float | None = Field(None, gt=0, description="Errors above this many value_scale pull no harder.")

    rollout: int = Field(32, ge=1, le=1024, description="PQN: each robot's decisions in one rollout.")
    minibatches: int = Field(8, ge=1, le=1024, description="PQN: the updates into which a rollout is split.")
    reuse: int = Field(2, ge=1, le=100, description="PQN: how often each transition is learned from.")
    trace_decay: float = Field(0.8, ge=0, le=1, description="PQN: lambda. 0 gives one-step returns, 1 whole ones.")

    replay: int = Field(50_000, ge=1, le=10**7, description="The latest transitions kept; 1 is online learning.")
    keep: float = Field(1.0, gt=0, le=1, description="The share of transitions that are kept, drawn at random.")
    batch: int = Field(32, ge=1, le=4096, description="Transitions in an update. If no more are kept, it takes all.")
    update_every: int = Field(1, ge=1, le=10**6, description="Kept transitions from one update to the next.")
    warm_up: int = Field(0, ge=0, le=10**9, description="Kept transitions before the first update.")
    target_every: int = Field(250, ge=0, le=10**9, description="Updates between copies to the target network; 0: none.")
    steps: int = Field(1, ge=1, le=MAX_STEPS, description="Decisions whose rewards a return sums (n-step).")

    from_table: str = Field("", description="A table's run, to which the network is fitted before it trains.")
    epochs: int = Field(100, ge=1, le=10**6, description="Passes over that table's visited cells.")

    def rate_schedule(self) -> Schedule:
        """Return the schedule of the learning rate."""
        return Schedule(start=self.rate, decay_rounds=self.decay_rounds, decay_to=self.decay_to)


class NetworkLearnerSettings(SettingsWithCases):
    """These are the settings of a learner whose values are a network's outputs."""

    counterparts: ClassVar = {
        "alpha": "learner.network.rate",
        "trace_decay": "learner.network.trace_decay, or with replay learner.network.steps",
    }
    essential: ClassVar = ("network.from_table",)
    shaping: ClassVar = ("values", *(f"network.{name}" for name in OF_SHAPE))
    fitting: ClassVar = "learner.network.from_table"

    network: NetworkSettings = Field({}, validate_default=True)

    @model_validator(mode="before")
    @classmethod
    def _fill_in_for_the_method(cls, given: Any) -> Any:
        """Take the method from the settings that are given, and give it the shape of network that suits it."""
        if not (isinstance(given, dict) and isinstance(own := given.get("network", {}), dict)):
            return given
        wants_replay = "rule" in given or any(name in own for name in (*OF_REPLAY, "batch", "from_table"))
        filled: dict[str, Any] = {"method": own.get("method", "replay" if wants_replay else "pqn")}
        if filled["method"] == "replay":
            filled |= {"normalise": False, "head": "plain"}
        if own.get("layout", "shared") != "shared":
            filled["head"] = "plain"
        return given | {"network": filled | own}

    @model_validator(mode="after")
    def _parts_go_together(self) -> Self:
        if self.network.method == "pqn" and self.rule == "double-q":
            raise ValueError("PQN keeps one estimate, so double-q needs learner.network.method=replay")
        if self.network.head != "plain" and self.network.layout != "shared":
            raise ValueError(f"a {self.network.head} head needs learner.network.layout=shared")
        return self

    def usual_worlds(self) -> int:
        return USUAL_WORLDS if self.network.method == "pqn" else 1

    def usual_shards(self, worlds: int) -> int:
        counts = [shards for shards, fewest in FEWEST_WORLDS.items() if worlds >= fewest]
        return max(counts) if counts and self.network.method == "pqn" else 1

    def idle(self) -> dict[str, str]:
        idle, is_pqn = super().idle(), self.network.method == "pqn"
        unused = (*OF_REPLAY, *(() if self.network.from_table else ("batch",))) if is_pqn else OF_PQN
        cure = f"Set learner.network.method={'replay' if is_pqn else 'pqn'} too"
        idle |= {f"network.{name}": f"learner.network.method is {self.network.method}. {cure}" for name in unused}
        if self.network.decay_rounds == 0:
            idle["network.decay_to"] = "learner.network.decay_rounds is 0. Set that too"
        if not self.network.from_table:
            idle["network.epochs"] = "no table is fitted. Set learner.network.from_table too"
        return idle

    def source_run(self) -> tuple[str, str] | None:
        return ("learner.network.from_table", self.network.from_table) if self.network.from_table else None
