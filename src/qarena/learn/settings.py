"""The `[learner]` section of a recipe. Each kind of learner adds its own settings to the ones here."""

import operator
from collections.abc import Iterable
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, ConfigDict, Field, PlainSerializer, model_validator

from qarena.core.settings import ONE_OR_MANY, Settings
from qarena.errors import unknown

KINDS: dict[str, type["LearnerSettings"]] = {}
"""The settings of each kind of learner, by the name that `learner.values` gives it. `register` fills this."""
DEFAULT_KIND = "table"
OWN_KIND = "own"
SHARED_WORLDS = 16
"""So many worlds share out well, where a learner's decisions take most of the time."""
MERGE_EVERY = Field(512, ge=1, le=10**5, description="With shards: a world's most steps between merges.")


class LearnerSettings(Settings):
    """These settings say which learner to use and how it learns.

    `LearnerSettings(values="network", gamma=0.99)` makes the settings of the kind that `values` names.
    """

    counterparts: ClassVar[dict[str, str]] = {}
    """For a setting that belongs to another kind, this names the one that does the same job here."""
    essential: ClassVar[tuple[str, ...]] = ()
    """A recipe that turns one of these on cannot be meant for another kind, so it is refused."""
    shaping: ClassVar[tuple[str, ...]] = ("values",)
    """These settings give a learner's arrays their meaning, so values carry over only where they are equal."""
    fitting: ClassVar[str] = ""
    """The setting that names a run of another kind, to which the learner is then fitted, if it has one."""

    values: str = Field(DEFAULT_KIND, description="The kind of learner: table, network or cases.")

    def __new__(cls, /, **settings: Any) -> Any:
        return super().__new__(_kind_of(settings) if cls is LearnerSettings else cls)

    @classmethod
    def variants(cls) -> Iterable[type[Settings]]:
        return [OwnSettings, *KINDS.values()] if cls is LearnerSettings else [cls]

    def idle(self) -> dict[str, str]:
        """Return those of its own settings that do nothing as the others stand, each with the reason and the cure."""
        return {}

    def difference_from(self, earlier: "LearnerSettings") -> str:
        """Say why the values of a learner with the `earlier` settings cannot carry over, or nothing if they can."""
        for name in self.shaping:
            was, now = map(operator.attrgetter(name), (earlier, self))
            if was != now:
                return f"learner.{name} was {was}, and is now {now}"
        return ""

    def usual_worlds(self) -> int:
        """Return how many worlds it learns from if the recipe does not say."""
        return 1

    def usual_shards(self, worlds: int) -> int:
        """Return into how many shards it deals so many worlds if the recipe does not say."""
        return 1

    def source_run(self) -> tuple[str, str] | None:
        """Return the name and the value of the setting that names a run to start from, if there is one."""
        return None

    def source_file(self) -> str | None:
        """Return the file that holds the learner's code, if a user wrote it."""
        return None

    def why_idle(self, key: str) -> str | None:
        """Say why a recipe's setting, given by its dotted name, does nothing. Return None if it counts."""
        section, _, name = key.partition(".")
        if section != "learner":
            return None
        field = name.partition(".")[0]
        if field not in type(self).model_fields and (owner := _owner_of(field)):
            cure = self.counterparts.get(field, f"learner.values={owner} too")
            return f"learner.values is {self.values}. Set {cure}"
        return next((reason for idle, reason in self.idle().items() if f"{name}.".startswith(f"{idle}.")), None)


class OwnSettings(LearnerSettings):
    """These are the settings of a learner that a user wrote. Any other key is a field of its own Settings."""

    model_config = ConfigDict(extra="allow")
    fitting: ClassVar = "learner.from_table"

    values: str = Field(OWN_KIND, description="The kind of learner, which learner.source sets.")
    source: str = Field("", pattern=r"(?i)\.py$", description="A .py file with your own learner, beside the recipe.")
    from_table: str = Field("", description="Your own learner: a run to whose table it is fitted first.")
    epochs: int = Field(200, ge=1, le=10**6, description="Your own learner: passes over that table's visited cells.")
    averaged: Annotated[list[str], ONE_OR_MANY] = Field([], description="Your own learner: arrays that shards average.")
    merge_every: int = MERGE_EVERY

    @property
    def own(self) -> dict[str, Any]:
        """The values that are given for the learner's own Settings."""
        return self.model_extra or {}

    def usual_worlds(self) -> int:
        return SHARED_WORLDS if self.averaged else 1

    def usual_shards(self, worlds: int) -> int:
        return min(worlds, 2) if self.averaged else 1  # with more, each round teaches less

    def source_file(self) -> str:
        return self.source

    def source_run(self) -> tuple[str, str] | None:
        return ("learner.from_table", self.from_table) if self.from_table else None

    def why_idle(self, key: str) -> str | None:
        if key == "learner.merge_every" and not self.averaged:
            return "learner.averaged names no array. Set that too"
        is_idle = key == "learner.epochs" and not self.from_table
        return "learner.from_table names no run. Set that too" if is_idle else None


def _kind_of(settings: dict[str, Any]) -> type[LearnerSettings]:
    if "source" in settings:
        return OwnSettings
    name = str(settings.get("values", DEFAULT_KIND))
    if name not in KINDS:
        raise unknown("learner.values", name, KINDS)
    return KINDS[name]


def _owner_of(field: str) -> str | None:
    return next((name for name, kind in KINDS.items() if field in kind.model_fields), None)


def _read_section(section: Any) -> Any:
    """A recipe may also hold the settings of other kinds, ready for a switch. They are checked and left out."""
    if not isinstance(section, dict):
        return section
    kind, own = _kind_of(section), {}
    for field, value in section.items():
        if kind is not OwnSettings and field not in kind.model_fields and (owner := _owner_of(field)):
            KINDS[owner].model_validate({field: value})
        else:
            own[field] = value
    return kind.model_validate(own)


LearnerSection = Annotated[
    LearnerSettings,
    BeforeValidator(_read_section),
    PlainSerializer(lambda settings, how: settings.model_dump(mode=how.mode)),
]
"""This is the type of a recipe's `learner`, which holds the settings of whichever kind it names."""


class ExplorationSettings(LearnerSettings):
    """These are the settings of a learner that explores by epsilon-greedy or Boltzmann choices."""

    exploration: Literal["boltzmann", "epsilon-greedy"] = Field("epsilon-greedy", description="How actions are drawn.")
    epsilon: float = Field(0.1, ge=0, le=1, description="Epsilon-greedy: the chance of a uniformly random action.")
    temperature: float = Field(1.0, ge=0, description="Boltzmann: chances go with exp(value / temperature).")
    decay_rounds: int = Field(0, ge=0, le=10**9, description="Rounds over which exploration decays; 0 holds it.")
    decay_to: float = Field(0.0, ge=0, le=1, description="The share of epsilon or temperature left after that.")
    schedule: Literal["linear", "exponential"] = Field("linear", description="The shape of the decay.")
    cutoff_round: int | None = Field(None, ge=0, le=10**9, description="Choose greedily after this many rounds.")

    def idle(self) -> dict[str, str]:
        idle = super().idle()
        if self.exploration == "boltzmann":
            idle["epsilon"] = "learner.exploration is boltzmann. Set learner.exploration=epsilon-greedy too"
        else:
            idle["temperature"] = "learner.exploration is epsilon-greedy. Set learner.exploration=boltzmann too"
        if self.decay_rounds == 0:
            idle["decay_to"] = idle["schedule"] = "learner.decay_rounds is 0. Set that too"
        return idle

    @model_validator(mode="after")
    def _decay_can_arrive(self) -> Self:
        if self.schedule == "exponential" and self.decay_rounds and not self.decay_to:
            raise ValueError("an exponential schedule never reaches 0: set learner.decay_to above 0")
        return self


class QLearningSettings(ExplorationSettings):
    """These are the settings of a learner that moves its values towards the targets of an update rule."""

    rule: Literal["q-learning", "sarsa", "expected-sarsa", "double-q"] = Field(
        "q-learning", description="How the next state is valued in the update."
    )
    gamma: float = Field(0.9, ge=0, le=1, description="The discount from one decision to the next.")
    initial_value: float = Field(0.0, description="The value that every action starts from.")
