"""Battles among bots' folders on a server of their own."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from qarena.engines.engine import EngineError
from qarena.engines.royale.bots import running_bot
from qarena.engines.royale.controller import TICK, Controller
from qarena.engines.royale.processes import Program
from qarena.engines.royale.server import Message, serving
from qarena.games.tanks.royale.game import RoyaleSettings

HUNG_TURNS = 200
"""A bot counts as hung when the server has had to wait out so many turns in a row."""
SETTLING_SECONDS, MOST_SETTLING_SECONDS = 0.3, 10.0


class Entrant(NamedTuple):
    """A bot's folder, with what results call it."""

    name: str
    folder: Path
    is_ours: bool  # qarena has just written it
    team: int | None = None


class Table:
    """A server with its bots, which stay for as many battles as are wanted."""

    def __init__(self, controller: Controller, entrants: Sequence[Entrant], turn_limit: float) -> None:
        self.controller, self.entrants, self.turn_limit = controller, entrants, turn_limit
        self.programs: list[Program] = []
        self.sessions: list[str] = []

    def battle(self, settings: RoyaleSettings, rounds: int) -> Iterator[Message]:
        """Yield what an observer is told. The battle's start lists the participants in the order of the entrants."""
        self.controller.start(self.sessions, settings, rounds, self.turn_limit)
        late_turns, last_time = 0, time.monotonic()
        for message in self.controller.follow():
            if message["type"] == TICK:
                now = time.monotonic()
                # Ticks do not arrive evenly, so a quick turn lowers the count and does not end it.
                late_turns = late_turns + 1 if now - last_time > 0.9 * self.turn_limit else max(late_turns - 2, 0)
                last_time = now
                if late_turns == HUNG_TURNS:
                    raise self._hung()
            yield message

    def _hung(self) -> EngineError:
        """The server does not say who is late."""
        pairs = zip(self.entrants, self.programs, strict=True)
        suspects = [program for entrant, program in pairs if not entrant.is_ours] or self.programs
        return EngineError(
            f"{' or '.join(program.name for program in suspects)} has hung, or is too slow: for {HUNG_TURNS} turns, "
            f"a bot has not answered within {1000 * self.turn_limit:g} ms."
            + "".join(program.last_words() for program in suspects)
        )

    def let_bots_settle(self) -> None:
        """Wait until the bots are idle, since one may be saving what it has learned."""
        deadline, before = time.monotonic() + MOST_SETTLING_SECONDS, -1.0
        while (work := sum(map(Program.work_done, self.programs))) != before and time.monotonic() < deadline:
            before = work
            time.sleep(SETTLING_SECONDS)


@contextmanager
def seated(entrants: Sequence[Entrant], turn_limit: float, given_starts: bool = False) -> Iterator[Table]:
    """Start a server and the bots. They start one by one, which tells whose session each is."""
    with serving(given_starts) as server, ExitStack() as stack:
        table = Table(Controller(server), entrants, turn_limit)
        for entrant in entrants:
            bot = running_bot(entrant.name, entrant.folder, server, entrant.team)
            table.programs.append(stack.enter_context(bot))
            server.programs.append(table.programs[-1])
            table.sessions.append(table.controller.wait_for_bot())
        yield table
        table.let_bots_settle()
