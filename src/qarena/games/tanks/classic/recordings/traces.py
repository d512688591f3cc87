"""Reading traces: rounds recorded in the real engine, as a header, a line of JSON per turn, and the result."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import pydantic

from qarena.files.json_lines import trace_lines
from qarena.games.tanks.classic import versions
from qarena.games.tanks.classic.game import MAX_COOLING
from qarena.games.tanks.game import MAX_SIDE, MIN_SIDE
from qarena.games.tanks.rules import MAX_ROBOTS

Side = Annotated[int, pydantic.Field(ge=MIN_SIDE, le=MAX_SIDE)]
Coordinate = Annotated[float, pydantic.Field(ge=0, le=MAX_SIDE)]

BareCall = Literal["setResume", "scan"]
Call = Literal[
    "setAhead",
    "setTurnRightRadians",
    "setTurnGunRightRadians",
    "setTurnRadarRightRadians",
    "setFire",
    "setMaxVelocity",
    "setMaxTurnRate",
    "setAdjustGunForRobotTurn",
    "setAdjustRadarForGunTurn",
    "setAdjustRadarForRobotTurn",
    "setStop",
]


class _Line(pydantic.BaseModel):
    """What a replay takes as input is checked here. What it is compared with stays plain JSON."""

    model_config = pydantic.ConfigDict(defer_build=True)


class RecordedRobot(_Line):
    name: str
    scripted: bool  # its calls are recorded; otherwise it is a sample, and only what they add up to is
    advanced: bool
    team: int = -1  # a robot on its own has none
    droid: bool = False
    x: Coordinate
    y: Coordinate
    heading: pydantic.FiniteFloat


class Header(_Line):
    type: Literal["header"]
    format: Literal[1]
    engine: str = versions.OLDEST
    width: Side
    height: Side
    gun_cooling_rate: float = pydantic.Field(gt=0, le=MAX_COOLING)
    inactivity_time: int = pydantic.Field(ge=0, lt=2**31)
    robots: list[RecordedRobot] = pydantic.Field(min_length=2, max_length=MAX_ROBOTS)

    @pydantic.field_validator("engine")
    @classmethod
    def _keep_the_version(cls, text: str) -> str:
        if version := versions.version_in(text):
            return version
        raise ValueError(f"it should be a version of Robocode, such as {versions.CURRENT}")


Sending = tuple[Literal["sendMessage"], str | None, Annotated[list[float], pydantic.Field(max_length=4)]]
"""The name of the receiver, or None for all mates, and the numbers that are sent."""


class RobotTurn(_Line):
    calls: list[tuple[BareCall] | tuple[Call, float] | Sending] = []
    intent: dict[str, Any] | None = None
    state: dict[str, Any]
    events: list[dict[str, Any]]
    messages: list[dict[str, Any]] = []


class Turn(_Line):
    type: Literal["turn"]
    turn: int
    robot_order: list[int]
    bullet_order: list[int]
    robots: list[RobotTurn | None]
    bullets: list[dict[str, Any]]
    idle_turns: int
    idle_energy: float


class Ending(_Line):
    type: Literal["result"]
    turns: int
    scores: list[dict[str, Any]]


@dataclass(frozen=True)
class Trace:
    path: Path
    header: Header
    turns: list[Turn]
    ending: Ending


def read_trace(path: Path) -> Trace:
    """Read a plain or gzipped trace. Anything short of a whole one is an InputError."""
    lines = trace_lines(path)
    line = next(lines)
    header = line.as_a(Header)
    turns: list[Turn] = []
    for line in lines:
        if line.has("type") and line.content["type"] == "result":
            if next(lines, None):
                raise line.error("more lines follow the result.")
            return Trace(path, header, turns, line.as_a(Ending))
        turn = line.as_a(Turn)
        if turn.turn != len(turns) + 1:
            raise line.error(f"expected turn {len(turns) + 1}, not {turn.turn}.")
        if len(turn.robots) != len(header.robots) or sorted(turn.robot_order) != [*range(len(header.robots))]:
            raise line.error("robots and robot_order must each list every robot once.")
        turns.append(turn)
    raise line.error("the trace is cut off here, before its result.")
