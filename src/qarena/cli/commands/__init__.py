"""The commands. Everything heavy is imported on use, so that --help is quick."""

import json
from typing import Any

from qarena.cli.text import harmless

CHECK_FAILED, BAD_INPUT = 1, 2


def say(text: str) -> None:
    """Print a line that may hold users' text."""
    print(harmless(text))


def print_json(content: Any) -> None:
    """Print what --json asks for."""
    print(json.dumps(content))
