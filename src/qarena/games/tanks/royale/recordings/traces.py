"""Reading traces: a header, and then for each round a line of JSON per turn and its result."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import pydantic
from pydantic import Field, FiniteFloat
from pydantic.alias_generators import to_camel

from qarena.files.json_lines import trace_lines
from qarena.games.post import MAX_LETTERS
from qarena.games.tanks.game import MAX_SIDE, MIN_SIDE
from qarena.games.tanks.royale.game import MAX_COOLING, MIN_COOLING
from qarena.games.tanks.royale.samples import SAMPLES
from qarena.games.tanks.rules import MAX_ROBOTS

Data = dict[str, Any]
Side = Annotated[int, Field(ge=MIN_SIDE, le=MAX_SIDE)]


class Message(pydantic.BaseModel):
    """Something in the protocol's words. What a replay takes as input is checked, and the rest stays plain JSON."""

    model_config = pydantic.ConfigDict(defer_build=True, alias_generator=to_camel)


class RecordedBot(Message):
    """A bot in a trace's header."""

    id: int
    name: str
    team_id: int | None = None
    is_droid: bool = False
    scripted: bool  # its intents are replayed; otherwise it is a sample, and ours must give the same


class Header(Message):
    """The battle's settings, and its bots in the server's order."""

    type: Literal["header"]
    format: Literal[1]
    version: str = Field(pattern=r"^[0-9]{1,4}(\.[0-9]{1,4}){2}$")
    arena_width: Side
    arena_height: Side
    gun_cooling_rate: float = Field(ge=MIN_COOLING, le=MAX_COOLING)
    max_inactivity_turns: int = Field(ge=0, lt=2**31)
    number_of_rounds: int = Field(ge=1)
    bots: list[RecordedBot] = Field(min_length=2, max_length=MAX_ROBOTS)


class TeamMessage(Message):
    """A message to one mate, or to all."""

    message: str
    message_type: str
    receiver_id: int | None = None


class RecordedIntent(Message):
    """An intent, with the server's value for each field that was left out."""

    target_speed: FiniteFloat = 0.0
    turn_rate: FiniteFloat = 0.0
    gun_turn_rate: FiniteFloat = 0.0
    radar_turn_rate: FiniteFloat = 0.0
    firepower: FiniteFloat = 0.0
    rescan: bool = False
    fire_assist: bool = True
    adjust_gun_for_body_turn: bool = False
    adjust_radar_for_body_turn: bool = False
    adjust_radar_for_gun_turn: bool = False
    team_messages: list[TeamMessage] = Field([], max_length=MAX_LETTERS)

    def orders(self) -> Data:
        """Return all but its messages."""
        return self.model_dump(exclude={"team_messages"})


class State(Message):
    """A bot's state after a turn. That of turn 1 gives its start."""

    model_config = pydantic.ConfigDict(extra="allow")

    x: float = Field(ge=0, le=MAX_SIDE)
    y: float = Field(ge=0, le=MAX_SIDE)
    direction: float = Field(ge=0, le=360)


class BotTurn(Message):
    """One bot's part in a turn."""

    intent: RecordedIntent | None  # None if none arrived
    state: State
    events: list[Data] | None  # None if it got no tick


class Ending(Message):
    """The totals after a round."""

    type: Literal["result"]
    turns: int
    results: list[Data]
    bots: list[Data]


class Turn(Message):
    """One turn of a round."""

    type: Literal["turn"]
    round: int
    turn: int
    bots: list[BotTurn | None]  # None for one that died earlier
    bullets: list[Data]
    events: list[Data]  # as an observer is told them
    ending: Ending | None = None  # from the next line, if this turn is a round's last


@dataclass(frozen=True)
class Trace:
    """A whole battle."""

    path: Path
    header: Header
    turns: list[Turn]


def read_trace(path: Path) -> Trace:
    """Read a plain or gzipped trace. Anything short of a whole one is an InputError."""
    lines = trace_lines(path)
    line = next(lines)
    header = line.as_a(Header)
    if len({bot.id for bot in header.bots}) < len(header.bots):
        raise line.error("two bots have the same id.")
    if strange := [bot.name for bot in header.bots if not bot.scripted and bot.name not in SAMPLES]:
        raise line.error(f"{strange[0]!r} is neither scripted nor a sample bot.")
    turns: list[Turn] = []
    rounds, played = 0, 0
    for line in lines:
        if rounds == header.number_of_rounds:
            raise line.error("more lines follow the last round's result.")
        if played > 0 and line.has("type") and line.content["type"] == "result":
            turns[-1].ending, rounds, played = line.as_a(Ending), rounds + 1, 0
            continue
        turn, played = line.as_a(Turn), played + 1
        if (turn.round, turn.turn) != (rounds + 1, played):
            raise line.error(f"expected turn {played} of round {rounds + 1}, not {turn.turn} of {turn.round}.")
        if len(turn.bots) != len(header.bots) or (played == 1 and None in turn.bots):
            raise line.error("bots must list every bot once.")
        turns.append(turn)
    if rounds < header.number_of_rounds:
        raise line.error("the trace is cut off here, before its last result.")
    return Trace(path, header, turns)
