"""Options that several commands share, and the text forms of their values."""

import re
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from qarena import engines
from qarena.errors import InputError

NUMBER = r"[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d+)?"
ENGINE = Option(
    metavar="NAME", help=f"{engines.SIMULATOR}, or a real game such as robocode or royale, with its own robots."
)

Players = Annotated[
    list[str], Argument(metavar="PLAYER...", help="Names, runs, .py files, Java robots, or a .battle file.")
]
Opponents = Annotated[
    list[str] | None,
    Option("--vs", metavar="NAME", help='A name, run, .py or jar, "samples", "league", "self" or "past". Repeatable.'),
]
Rivals = Annotated[
    list[str] | None,
    Option("--vs", metavar="NAME", help='An opponent, a folder of jars, "samples" or "league". Repeat for more.'),
]
Trust = Annotated[bool, Option("--trust-robots", help="Run others' robots even where Java cannot confine them.")]
Cluster = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler.")]
Rounds = Annotated[int | None, Option(metavar="N", help="How many rounds.")]
Seed = Annotated[int | None, Option(metavar="S", help="The same seed gives the same result.")]
Game = Annotated[str | None, Option(metavar="NAME", help="The game, such as royale for Tank Royale.")]
Field = Annotated[str | None, Option(metavar="WxH", help="The size of the tanks' field.")]
Cooling = Annotated[float | None, Option(metavar="R", help="The gun cooling rate.")]
Assignments = Annotated[
    list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change a setting; `qarena list` shows them.")
]
Jobs = Annotated[int | None, Option(metavar="N", help="Cores to use. [default: all]")]
Out = Annotated[Path | None, Option(metavar="FOLDER", help="Where to save. [default: under runs/]")]
Debug = Annotated[bool, Option("--debug", help="Run the task uncompiled, so that a debugger can stop in it.")]
Json = Annotated[bool, Option("--json", help="Print one JSON object.")]


def _split(assignments: list[str] | None) -> dict[str, str]:
    texts = {}
    for assignment in assignments or ():
        key, equals, text = assignment.partition("=")
        if not equals:
            raise InputError(f"--set {assignment}: write it as KEY=VALUE, such as learner.alpha=0.05.")
        if (key := key.strip()) in texts:
            raise InputError(f"--set {key} is given twice. A sweep takes several values as {key}=V1,V2.")
        texts[key] = text
    return texts


def settings_from(assignments: list[str] | None) -> dict[str, Any]:
    from qarena.lab.recipes import parse_value

    return {key: parse_value(text) for key, text in _split(assignments).items()}


def grid_from(assignments: list[str] | None) -> dict[str, list[Any]]:
    """Each KEY=V1,V2 as a list. A value may itself be a list in brackets."""
    from qarena.lab.recipes import parse_value

    grid = {}
    for key, text in _split(assignments).items():
        whole = parse_value(f"[{text}]")
        grid[key] = whole if isinstance(whole, list) else [parse_value(part) for part in text.split(",")]
    return grid


def ranges_from(assignments: list[str] | None) -> tuple[dict[str, tuple[Any, Any]], dict[str, Any]]:
    """Return the ranges that are given as KEY=LOW..HIGH, and the other settings."""
    from qarena.lab.recipes import parse_value

    ranges, fixed = {}, {}
    for key, text in _split(assignments).items():
        ends = re.fullmatch(rf"\s*({NUMBER})\s*\.\.\s*({NUMBER})\s*", text)
        if ends and "..." not in text:  # 1...3 might end at 3 or at 0.3
            ranges[key] = _number(ends[1]), _number(ends[2])
        elif re.fullmatch(r"[-+\d\s.,]*\.\.[-+\d\s.,]*", text):
            raise InputError(f"--set {key}={text}: write a range as LOW..HIGH with two dots, such as 0.1..3.")
        else:
            fixed[key] = parse_value(text)
    return ranges, fixed


def _number(text: str) -> float:
    return int(text) if re.fullmatch(r"[-+]?\d{1,18}", text) else float(text)


def shape_from(text: str | None) -> list[int] | None:
    try:
        return None if text is None else [int(size) for size in text.strip("()").lower().replace("x", ",").split(",")]
    except ValueError:
        raise InputError(f"--shape {text}: write it as sizes with commas, the actions last, such as 3,3,4,5.") from None
