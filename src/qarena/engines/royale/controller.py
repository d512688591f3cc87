"""Starting a battle on the server, and following it as an observer."""

from collections.abc import Iterator, Sequence

from qarena.engines.engine import EngineError
from qarena.engines.royale.server import PATIENCE, Message, Server
from qarena.games.tanks.royale.game import RoyaleSettings

STARTED, TICK, ROUND_ENDED = "GameStartedEventForObserver", "TickEventForObserver", "RoundEndedEventForObserver"
ENDED, ABORTED = "GameEndedEventForObserver", "GameAbortedEvent"
_LOCKS = (
    *("ArenaWidth", "ArenaHeight", "MinNumberOfParticipants", "MaxNumberOfParticipants", "NumberOfRounds"),
    *("GunCoolingRate", "MaxInactivityTurns", "TurnTimeout", "ReadyTimeout"),
)


class Controller:
    """The client that runs battles. Bots are known by the ids of their sessions."""

    def __init__(self, server: Server) -> None:
        self.server = server
        self._connection, _ = server.join("Controller", "qarena")
        self._addresses: dict[str, Message] = {}
        self._playing: list[str] = []
        self._spare, session = server.join("Bot", "Spare")
        self.wait_for_bot(session)

    def wait_for_bot(self, session: str | None = None) -> str:
        """Wait until the bot of this session has joined, or else any new one. Return its session."""
        known = set(self._addresses)
        while not (new := {session} & self._addresses.keys() if session else self._addresses.keys() - known):
            update = self.server.receive(self._connection, ["BotListUpdate"], late=self._not_joined)
            self._addresses |= {bot["sessionId"]: {"host": bot["host"], "port": bot["port"]} for bot in update["bots"]}
        return str(new.pop())

    def _not_joined(self) -> str:
        return f"{self.server.programs[-1].name} did not join the battle, though qarena waited"

    def start(self, sessions: Sequence[str], settings: RoyaleSettings, rounds: int, turn_limit: float) -> None:
        """Ask for a battle, in which a bot has `turn_limit` seconds for each turn."""
        width, height = settings.size
        setup = {
            "gameType": "custom",
            "arenaWidth": width,
            "arenaHeight": height,
            "minNumberOfParticipants": len(sessions),
            "numberOfRounds": rounds,
            "gunCoolingRate": settings.cooling,
            "maxInactivityTurns": settings.inactivity,
            "turnTimeout": round(turn_limit * 1e6),
            "readyTimeout": round(PATIENCE / 2 * 1e6),
            "defaultTurnsPerSecond": -1,
            **{f"is{setting}Locked": False for setting in _LOCKS},
        }
        self._playing = list(sessions)
        addresses = [self._addresses[session] for session in sessions]
        self.server.send(self._connection, "StartGame", gameSetup=setup, botAddresses=addresses)

    def follow(self) -> Iterator[Message]:
        """Yield the battle's start, its ticks and the end of each round. The start lists the bots in their order."""
        kinds = (STARTED, TICK, ROUND_ENDED, ENDED, ABORTED)
        while (message := self.server.receive(self._connection, kinds, self.nudge))["type"] != ENDED:
            if message["type"] == ABORTED:
                printed = "".join(program.last_words() for program in self.server.programs[1:])
                raise EngineError(f"The server gave up the battle, as a bot did not get ready or left.{printed}")
            if message["type"] == STARTED:
                message["participants"].sort(key=lambda bot: self._playing.index(bot["sessionId"]))
            yield message

    def nudge(self) -> None:
        """The server can miss that a quick answer was the last one, and then waits out the turn's time limit.

        An intent from a bot that is not in the battle changes nothing, but makes the server look again.
        """
        self.server.send(self._spare, "BotIntent")
