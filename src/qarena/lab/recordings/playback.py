"""Running a task over recordings. It senses all that the recorded robot sensed, and its commands change nothing."""

import ctypes
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qarena.compiler.kernels import library_kernel
from qarena.core.links import Link, call, is_plain
from qarena.core.primitives import clear
from qarena.core.random import derive
from qarena.core.records import Buffer, Record, fields, offset_of
from qarena.core.seat import Seat
from qarena.errors import InputError, unknown
from qarena.games import game_named
from qarena.games.tape import Tape, put
from qarena.lab.arena.loop import ready_seat
from qarena.lab.arena.players import TaskPlayer
from qarena.lab.arena.room import check_free_memory
from qarena.lab.recordings.file import Recording, read_recording, taping_of

WORD = 8
DECISION_COLUMNS = ("turn", "action", "reward")

Arrays = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Findings:
    """What a task made of some recordings. Each of the three tables maps names to NumPy arrays of the same length."""

    battles: Arrays
    """A row for each recording: its `file`, its `opponent`, and the fields that `each_battle` names."""
    turns: Arrays
    """A row for each turn: its `battle`, which is a row of `battles`, its `round`, and what `each_turn` names."""
    decisions: Arrays
    """A row for each decision: its `turn`, which is a row of `turns`, the `action` that was chosen, the `reward`
    since the last decision, and the `state`, which has a column for each feature. After a round, `action` is -1."""


class Probe(Record):
    """Words of a record's memory that are copied out after each turn."""

    source: Buffer[int]
    copies: Buffer[int]
    at: int


class Deck(Record):
    """A task at the end of a tape."""

    read: Link
    turn: Link
    decide: Link
    probes: Buffer[Probe]
    decisions: Tape
    features: int
    row: int  # of this turn among all
    length: int  # of this round


def play_round(deck: Deck, body: Any, seat: Seat) -> None:
    """Give the task each turn of a round."""
    clear(body)
    for turn in range(deck.length):
        call(deck.read)
        seat.last = turn == deck.length - 1
        call(deck.turn)
        seat.new_round = seat.new_battle = False
        for number in range(len(deck.probes)):
            probe = deck.probes[number]
            for word in range(len(probe.source)):
                probe.copies[probe.at + word] = probe.source[word]
            probe.at += len(probe.source)
        deck.row += 1


def note_decision(deck: Deck, seat: Seat) -> None:
    """Stand between the task and its learner."""
    call(deck.decide)
    put(deck.decisions, float(deck.row))
    put(deck.decisions, -1.0 if seat.last else float(seat.action))
    put(deck.decisions, seat.reward)
    for feature in range(deck.features):
        put(deck.decisions, seat.observation[feature])


def _dtype(kind: Any) -> Any:
    """NumPy's own reading of a record would leave out the fields that it inherits."""
    if issubclass(kind, ctypes.Array):
        item = _dtype(kind._type_)
        return np.dtype((item.base, (kind._length_, *item.shape)))
    if not issubclass(kind, Record):
        return np.dtype(kind)
    names, formats = list(fields(kind)), [_dtype(member) for member in fields(kind).values()]
    offsets = [offset_of(kind, name) for name in names]
    return np.dtype({"names": names, "formats": formats, "offsets": offsets, "itemsize": ctypes.sizeof(kind)})


class _Field:
    """A part of the robot, or of the task's memory, by a name such as "robot.enemy.x"."""

    def __init__(self, name: str, roots: dict[str, Record]) -> None:
        first, *path = str(name).split(".")
        if first not in roots:
            raise InputError(f"{name!r}: a field's name begins with {', '.join(roots)}, as in 'robot.enemy.x'.")
        root = roots[first]
        kind: Any = type(root)
        offset = 0
        for part in path:
            known = fields(kind) if issubclass(kind, Record) else {}
            if part not in known:
                problem = unknown("field", part, known) if known else f"{part} is no field. Name a list as a whole."
                raise InputError(f"{name!r}: {problem}")
            kind, offset = known[part], offset + offset_of(kind, part)
        if not (is_plain(kind) and ctypes.sizeof(kind)):
            raise InputError(f"{name!r} is not made of numbers alone. Name one of its fields.")
        self.type, self.size = _dtype(kind), ctypes.sizeof(kind)
        # Whole words are copied. They lie within the task's mind or the robot, which hold words too.
        first_word, self.skipped = divmod(ctypes.addressof(root) + offset, WORD)  # type: ignore[arg-type]
        words: Any = ctypes.c_int64 * -(-(self.skipped + self.size) // WORD)
        self.words = np.ctypeslib.as_array(words.from_address(first_word * WORD))

    def values(self, copies: NDArray[np.int64]) -> NDArray[Any]:
        """Return the field's value in each row of copied words."""
        own = np.ascontiguousarray(copies.view(np.uint8)[:, self.skipped : self.skipped + self.size])
        values: NDArray[Any] = own.view(self.type.base).reshape(len(copies), *self.type.shape)
        return values


class _Playback:
    def __init__(self, player: TaskPlayer, each_turn: Sequence[str], each_battle: Sequence[str]) -> None:
        game = player.game
        self.taping = taping_of(game)
        assert game.body
        self.player, self.seat, body = player, Seat(), game.body()
        seated = player.sit(body, self.seat)
        mind: Any = seated.memory
        roots = {"robot": body, "memory": mind.memory, "battle": mind.battle}
        self.each_turn = {name: _Field(name, roots) for name in each_turn}
        self.each_battle = {name: _Field(name, roots) for name in each_battle}
        self.turns, self.events = Tape(), Tape()
        self.deck = Deck(turn=seated.turn, features=len(player.task.space.axes) if seated.decision else 0)
        self.deck.read = library_kernel(self.taping.read).bind(body, self.turns, self.events)
        self.deck.probes = Buffer[Probe].of(len(self.each_turn))
        if seated.decision:
            self.deck.decide = seated.decision.link()
            self.seat.decide = library_kernel(note_decision).bind(self.deck, self.seat)
        self.play = library_kernel(play_round).bind(self.deck, body, self.seat)

    def run(self, recording: Recording, number: int) -> tuple[Arrays, Arrays, Arrays]:
        """Return one recording's rows of each table."""
        deck, count, lengths = self.deck, len(recording.turns), recording.about.turns
        self.turns.numbers, self.events.numbers = Buffer[float](recording.turns), Buffer[float](recording.events)
        self.turns.at = self.events.at = deck.decisions.at = 0
        width = len(DECISION_COLUMNS) + deck.features
        needed = count * WORD * (width + sum(len(field.words) for field in self.each_turn.values()))
        check_free_memory(2 * needed, "Keeping that for each turn", "Name less in each_turn, or fewer recordings.")
        decisions = np.empty((count, width))
        deck.decisions.numbers = Buffer[float](decisions)
        copies = {name: np.empty((count, len(field.words)), np.int64) for name, field in self.each_turn.items()}
        for probe, (name, field) in zip(deck.probes, self.each_turn.items(), strict=True):
            probe.source, probe.copies, probe.at = Buffer[int](field.words), Buffer[int](copies[name]), 0
        for round_number, deck.length in enumerate(lengths):
            ready_seat(self.seat, derive(number, round_number), 0, round_number == 0, 0)
            call(self.play)

        battle = {name: field.values(field.words[np.newaxis].copy()) for name, field in self.each_battle.items()}
        turns = {"battle": np.full(count, number), "round": np.repeat(np.arange(len(lengths)), lengths)}
        turns |= {name: field.values(copies[name]) for name, field in self.each_turn.items()}
        made = decisions[: deck.decisions.at // width]
        turn, action, reward = made[:, : len(DECISION_COLUMNS)].T
        columns = {"turn": turn.astype(int), "action": action.astype(int), "reward": reward.copy()}
        return battle, turns, columns | {"state": made[:, len(DECISION_COLUMNS) :].copy()}


def run_over(
    player_for: Callable[[str], TaskPlayer], paths: Sequence[Path], each_turn: Sequence[str], each_battle: Sequence[str]
) -> Findings:
    """Run a player over each recording in turn. `player_for` is given the name of the first one's game."""
    playback: _Playback | None = None
    parts = []
    for number, path in enumerate(paths):
        recording = read_recording(path)
        playback = playback or _Playback(player_for(recording.about.game), each_turn, each_battle)
        if not game_named(recording.about.game).admits(playback.player.game):
            raise InputError(f"{path} is of {recording.about.game}, and the task is for {playback.player.game.name}.")
        try:
            battle, turns, decisions = playback.run(recording, number)
        except InputError as error:
            raise type(error)(f"{error}\nThat was in {path}.") from None
        named = {"file": np.array([str(path)]), "opponent": np.array([" + ".join(recording.about.players[1:])])}
        parts.append((named | battle, turns, decisions))
    return Findings(*(_joined(table) for table in zip(*parts, strict=True)))


def _joined(parts: Sequence[Arrays]) -> Arrays:
    return {name: np.concatenate([part.pop(name) for part in parts]) for name in list(parts[0])}
