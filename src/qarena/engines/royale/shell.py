"""A bot for Robocode Tank Royale, exported by qarena.

This file joins the bot to the game, and works nothing out itself. In each turn it copies the tick into a record, runs
the program, and copies the program's intent back. The program is in qarena_program.py, and its values are in
qarena_values.py.
"""

import array
import base64
import random
import sys
import zipfile
import zlib
from pathlib import Path
from typing import Any

import qarena_program
import qarena_values
from robocode_tank_royale.bot_api import Bot, BotInfo, InitialPosition
from robocode_tank_royale.bot_api.droid_abc import DroidABC

SAVED_FILE = Path(__file__).with_name("learned.npz")
ROUNDS_BETWEEN_SAVES = 100
ADDRESS = 3
"""A message is the sender's number, the receiver's or a negative one for all, its subject, and then its own numbers."""
STATE = (
    *("x", "y", "direction", "gun_direction", "radar_direction", "radar_sweep"),
    *("speed", "turn_rate", "gun_turn_rate", "radar_turn_rate", "energy", "gun_heat"),
)


def is_whole(value: Any) -> bool:
    return type(value) is int and abs(value) < 2**63


class Shell(Bot):  # type: ignore[misc]
    """The game's library calls the methods that start with `on_`."""

    def __init__(self) -> None:
        info = BotInfo.from_file(str(Path(__file__).with_suffix(".json")))
        if qarena_values.START:
            info.initial_position = InitialPosition(*qarena_values.START)
        super().__init__(info)
        self.program = qarena_program.Program(zlib.decompress(base64.b64decode(qarena_values.DATA)))
        self.learned = qarena_values.learned(self.program)
        self.round_begun, self.last_turn, self.skipped_turns = 0, 0, 0
        if self.learned and SAVED_FILE.exists():
            self.load()

    def run(self) -> None:
        while self.running:
            self.go()  # this sends the intent, and calls `on_tick` when the next tick has come

    def on_game_started(self, event: Any) -> None:
        client, host = self.program.client, self.program.host
        client.arena_width, client.arena_height = float(self.arena_width), float(self.arena_height)
        client.gun_cooling_rate = self.gun_cooling_rate
        host.seed, host.playing = random.getrandbits(62), False
        self.round_begun = 0

    def on_tick(self, tick: Any) -> None:
        if tick.round_number != self.round_begun:
            self.round_begun = tick.round_number
            self.program.begin_round()
            self.meet_mates()
        if not self.program.seat.last:
            self.sense(tick)
            self.program.take_tick()
            self.obey()

    def on_skipped_turn(self, event: Any) -> None:
        self.skipped_turns += 1

    def on_round_ended(self, event: Any) -> None:
        self.last_turn = event.turn_number  # the last tick may be handed over only after this

    def on_round_started(self, event: Any) -> None:
        self.finish_round()
        if event.round_number % ROUNDS_BETWEEN_SAVES == 0:
            self.save()

    def on_game_ended(self, event: Any) -> None:
        self.finish_round()
        self.save()
        print(f"Turns skipped so far: {self.skipped_turns}", flush=True)

    def on_game_aborted(self, event: Any = None) -> None:
        self.save()

    def finish_round(self) -> None:
        """No tick tells of a draw, and old servers send none for a death by the zap."""
        client, seat = self.program.client, self.program.seat
        if self.round_begun and not seat.last:
            if client.turn < self.last_turn:
                client.energy = -1.0
            client.event_count, client.robot.inbox.count, seat.last = 0, 0, True
            self.program.take_tick()

    def meet_mates(self) -> None:
        """Tell the program who is in its team."""
        robot = self.program.client.robot
        robot.number, robot.droid = qarena_values.NUMBER, qarena_values.IS_DROID
        robot.mates_alive, robot.team_size = len(self.teammate_ids), len(self.teammate_ids) + 1
        for number in range(qarena_values.MAX_BOTS):
            robot.is_mate[number] = self.is_teammate(number + 1)

    def receive(self, message: Any) -> None:
        """Put a message into the program's inbox, if it is one of qarena's and is meant for this bot."""
        inbox = self.program.client.robot.inbox
        if not (isinstance(message, list) and len(message) >= ADDRESS):
            return
        if not all(is_whole(each) or (place >= ADDRESS and type(each) is float) for place, each in enumerate(message)):
            return
        sender, receiver, subject, *numbers = message
        end = inbox.used + len(numbers)
        fits = inbox.count < len(inbox.letters) and end <= len(inbox.numbers)
        if fits and (receiver < 0 or receiver == qarena_values.NUMBER):
            letter = inbox.letters[inbox.count]
            letter.member, letter.subject, letter.start, letter.size = sender, subject, inbox.used, len(numbers)
            for place, number in enumerate(numbers, inbox.used):
                inbox.numbers[place] = float(number)
            inbox.count, inbox.used = inbox.count + 1, end

    def send(self) -> None:
        """Send the program's letters. Each goes to all mates, since a bot does not know their numbers."""
        outbox = self.program.client.robot.outbox
        for letter in outbox.letters[: outbox.count]:
            numbers = outbox.numbers[letter.start : letter.start + letter.size]
            self.broadcast_team_message([qarena_values.NUMBER, letter.member, letter.subject, *numbers])
        outbox.count = outbox.used = 0

    def sense(self, tick: Any) -> None:
        """Copy a tick into the program. There, bots are numbered from 0."""
        client = self.program.client
        client.turn, client.enemy_count, client.event_count = tick.turn_number, tick.bot_state.enemy_count, 0
        for name in STATE:
            setattr(client, name, float(getattr(tick.bot_state, name)))
        client.robot.inbox.count = client.robot.inbox.used = 0
        for event in tick.events:
            self.receive(getattr(event, "message", None))
            kind = qarena_values.EVENT_KINDS.get(type(event).__name__)
            other: Any = getattr(event, "scanned_bot_id", getattr(event, "victim_id", self.my_id))
            bullets = [getattr(event, name) for name in ("bullet", "hit_bullet") if hasattr(event, name)]
            is_known = all(1 <= id_ <= qarena_values.MAX_BOTS for id_ in (other, *(b.owner_id for b in bullets)))
            if kind is None or not is_known or client.event_count == qarena_values.MAX_EVENTS:
                continue
            record = client.events[client.event_count]
            client.event_count += 1
            record.kind, record.other, record.rammed = kind, other - 1, getattr(event, "rammed", False)
            for name in ("energy", "x", "y", "direction", "speed"):
                setattr(record, name, float(getattr(event, name, 0.0)))
            for state, bullet in zip((record.bullet, record.other_bullet), bullets, strict=False):
                state.number, state.owner = bullet.bullet_id, bullet.owner_id - 1
                for name in ("power", "x", "y", "direction"):
                    setattr(state, name, float(getattr(bullet, name)))

    def obey(self) -> None:
        """Hand the program's intent to the game's library."""
        intent = self.program.client.intent
        self.target_speed, self.turn_rate = intent.target_speed, intent.turn_rate
        self.gun_turn_rate, self.radar_turn_rate = intent.gun_turn_rate, intent.radar_turn_rate
        self.adjust_gun_for_body_turn = intent.adjust_gun_for_body_turn
        self.adjust_radar_for_body_turn = intent.adjust_radar_for_body_turn
        self.adjust_radar_for_gun_turn = intent.adjust_radar_for_gun_turn
        self.set_fire_assist(intent.fire_assist)  # after the line above, which changes it too
        self.set_fire(intent.firepower)
        if intent.rescan:
            self.set_rescan()
        self.send()

    def save(self) -> None:
        """Write what was learned as a NumPy archive, which `qarena import` reads. A crash leaves the old one whole."""
        if not self.learned:
            return
        arrays = {"progress": array.array("q", [qarena_values.STAMP, self.program.host.rounds]), **self.learned}
        draft = SAVED_FILE.with_suffix(f".{random.getrandbits(32)}.draft")
        with zipfile.ZipFile(draft, "w") as archive:
            for name, numbers in arrays.items():
                content = b"".join(little_endian(row).tobytes() for row in rows_of(numbers))
                archive.writestr(f"{name}.npy", qarena_values.HEADERS[name] + content)
        draft.replace(SAVED_FILE)

    def load(self) -> None:
        """Go on from what was saved. Rather than overwrite a file that does not fit, the bot does not play."""
        progress = array.array("q", [0, 0])
        try:
            with zipfile.ZipFile(SAVED_FILE) as archive:
                for name, numbers in {"progress": progress, **self.learned}.items():
                    content = archive.read(f"{name}.npy").removeprefix(qarena_values.HEADERS[name])
                    rows = rows_of(numbers)
                    stored, width = little_endian(array.array(rows[0].typecode, content)), len(rows[0])
                    if len(stored) != len(rows) * width:
                        raise ValueError(f"{name} has another size")
                    for number, row in enumerate(rows):
                        row[:] = stored[number * width : (number + 1) * width]
            if progress[0] != qarena_values.STAMP:
                raise ValueError("another export wrote it")
        except (OSError, KeyError, ValueError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            sys.exit(f"{SAVED_FILE} cannot be used: {error}. Move it away to start from the exported values.")
        self.program.host.rounds = progress[1]


def rows_of(numbers: Any) -> list[Any]:
    """Return the rows of an array, which has a list for each of its dimensions but the last."""
    return [row for part in numbers for row in rows_of(part)] if isinstance(numbers, list) else [numbers]


def little_endian(numbers: Any) -> Any:
    """Turn numbers from this machine's order of bytes into the file's, or back."""
    if sys.byteorder == "big":
        numbers = numbers[:]
        numbers.byteswap()
    return numbers


if __name__ == "__main__":
    bases = (Shell, DroidABC) if qarena_values.IS_DROID else (Shell,)
    type("Exported", bases, {})().start()
