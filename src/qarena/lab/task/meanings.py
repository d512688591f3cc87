"""What a task says that its features and actions mean. Reports and replays show it, and nothing else depends on it."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from qarena.core.settings import Settings
from qarena.errors import CodeError


class Part(Settings):
    """One part of an action, with the meaning of each of its choices."""

    meaning: str
    choices: dict[str, str]


class Meanings(Settings):
    """The meanings of some features and actions. A text is empty where the task gives none."""

    features: dict[str, str] = {}  # noqa: RUF012 (pydantic copies it)
    parts: dict[str, Part] = {}  # noqa: RUF012

    @classmethod
    def of(cls, declared: Mapping[str, Any], features: Iterable[str], parts: Mapping[str, Sequence[str]]) -> "Meanings":
        """Look up these names. The task may explain others too, as when it has taken its texts from another task."""
        of_state, of_actions = declared.get("STATE_MEANINGS", {}), declared.get("ACTION_MEANINGS", {})
        return cls(
            features={name: of_state.get(name, "") for name in features},
            parts={
                name: Part(meaning=of_actions.get(name, ""), choices={each: of_actions.get(each, "") for each in own})
                for name, own in parts.items()
            },
        )


def check_meanings(name: str, texts: Any, where: str) -> None:
    """Refuse anything but a dictionary of texts."""
    if not (isinstance(texts, dict) and all(isinstance(text, str) for pair in texts.items() for text in pair)):
        raise CodeError(f"{where}: {name} must be a dictionary from names to texts.")
