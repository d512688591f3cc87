"""Playing a trace's inputs through the simulator, one turn at a time."""

from qarena.compiler.kernels import library_kernel
from qarena.core.links import call
from qarena.core.primitives import clear, copy
from qarena.core.records import fields
from qarena.core.seat import Seat
from qarena.games.game import Status
from qarena.games.post import DROID, EVERYONE, add_letter, letters_in
from qarena.games.tanks.royale.client import BotEvent, Intent
from qarena.games.tanks.royale.game import LONGEST_MESSAGE, MOST_MESSAGES, RoyaleSettings, follow_version, new_world
from qarena.games.tanks.royale.recordings import plain_state
from qarena.games.tanks.royale.recordings.standings import Standings
from qarena.games.tanks.royale.recordings.traces import BotTurn, Data, Header, TeamMessage, Turn
from qarena.games.tanks.royale.rounds import reset, step
from qarena.games.tanks.royale.samples import SAMPLES
from qarena.games.tanks.royale.world import Bot, client_of
from qarena.games.tanks.rules import MAX_ROBOTS
from qarena.games.tanks.teams import enrol


class Reenactment:
    """The compiled game with a trace's settings. Our samples stand in for the recorded ones, and draw from `seed`."""

    def __init__(self, header: Header, seed: int = 0) -> None:
        field = header.arena_width, header.arena_height
        asked = {"field": field, "cooling": header.gun_cooling_rate, "inactivity": header.max_inactivity_turns}
        self.world = world = new_world(RoyaleSettings.model_validate(asked), len(header.bots))
        world.replaying = True
        follow_version(world, header.version)
        teams = [bot.team_id for bot in header.bots]
        enrol(world.roster, [index if team is None else teams.index(team) for index, team in enumerate(teams)])
        self._variants = [DROID if bot.is_droid else 0 for bot in header.bots]
        self._texts: list[TeamMessage] = []  # of this turn. A letter's subject is its place here
        self.bots, self.ids = list(world.bots), [bot.id for bot in header.bots]
        self.status, self.standings, self._seat = Status(), Standings(header.bots), Seat()
        self._seat.rng.state = seed
        self._reset, self._step = (library_kernel(rule).bind(world, self.status) for rule in (reset, step))
        self._samples = {}
        for index, recorded in enumerate(header.bots):
            if not recorded.scripted:
                script, client = SAMPLES[recorded.name], client_of(self.bots[index].robot)
                self._samples[index] = library_kernel(script.turn).bind(client, script.memory(), self._seat)

    def play(self, turn: Turn) -> Data:
        """Play one turn with its recorded intents, and return all that came of it."""
        world = self.world
        present = [turn.turn == 1 or bot.alive for bot in self.bots]
        intents = self._begin_round(turn) if turn.turn == 1 else self._take_turn(turn)
        robots = [
            {"intent": intents.get(index)} | self._tick(index, turn.bots[index]) if present[index] else None
            for index in range(len(self.bots))
        ]
        if self.status.over:
            self.standings.add([bot.score for bot in self.bots])
        return {
            "robots": robots,
            "bullets": [plain_state.bullet_of(world.bullets[index], self.ids) for index in range(world.bullet_count)],
            "events": sorted(plain_state.observed_events(world, self.ids), key=plain_state.identity),
            "round_over": self.status.over,
        }

    def _begin_round(self, turn: Turn) -> dict[int, Data]:
        for entry, recorded in zip(self.world.entries, filter(None, turn.bots), strict=False):
            entry.x, entry.y, entry.direction = recorded.state.x, recorded.state.y, recorded.state.direction
        clear(self.status)
        self.status.variants[: len(self.bots)] = self._variants
        call(self._reset)
        for bot in self.bots:
            bot.direct = True
        return {}

    def _take_turn(self, turn: Turn) -> dict[int, Data]:
        """Return the intents of the samples, by their numbers."""
        seat, intents, self._texts = self._seat, {}, []
        seat.new_round, seat.new_battle = turn.turn == 2, (turn.round, turn.turn) == (1, 2)
        for index, (bot, recorded) in enumerate(zip(self.bots, turn.bots, strict=True)):
            if index in self._samples and bot.alive:
                call(self._samples[index])
                intents[index] = {name: getattr(bot.intent, name) for name in fields(Intent)}
            elif recorded and recorded.intent:
                bot.intent = Intent(**recorded.intent.orders())
                for message in recorded.intent.team_messages if bot.robot.team_size > 1 else ():
                    self._send(bot, message)
        call(self._step)
        return intents

    def _send(self, bot: Bot, message: TeamMessage) -> None:
        member = EVERYONE if message.receiver_id is None else MAX_ROBOTS  # that is nobody, unless the id is found
        for index, mate in enumerate(self.bots):
            if bot.robot.is_mate[index] and self.ids[index] == message.receiver_id:
                member = mate.robot.number
        if self.world.most_messages == MOST_MESSAGES and len(message.message) > LONGEST_MESSAGE:
            member = MAX_ROBOTS
        add_letter(bot.robot.outbox, member, len(self._texts), 0)
        self._texts.append(message)

    def _messages(self, index: int) -> list[Data]:
        robot = self.bots[index].robot
        team = [id_ for other, id_ in enumerate(self.ids) if other == index or robot.is_mate[other]]
        return [
            {"type": "TeamMessageEvent", "senderId": team[sender]}
            | self._texts[subject].model_dump(by_alias=True, exclude={"receiver_id"})
            for sender, subject, _ in letters_in(robot.inbox)
        ]

    def _tick(self, index: int, recorded: BotTurn | None) -> Data:
        bot = self.bots[index]
        told = [plain_state.event_of(event, self.ids[index], self.ids) for event in bot.events[: bot.event_count]]
        if recorded and recorded.events and len(told) > 1:
            _reorder(bot, told, recorded.events)
        told += self._messages(index)
        gets_tick = bot.alive or bool(told)
        return {
            "state": plain_state.state_of(bot),
            "events": sorted(told, key=plain_state.identity) if gets_tick else None,
        }

    def adopt(self, turn: Turn) -> None:
        """Take over the last bits of a turn that has just been played, and has been found to match."""
        for bot, recorded in zip(self.bots, turn.bots, strict=True):
            if recorded is not None:
                bot.x, bot.y = recorded.state.x, recorded.state.y


def _reorder(bot: Bot, told: list[Data], recorded: list[Data]) -> None:
    """Put a bot's events into the order that chance gave them on the server."""
    places = {plain_state.identity(event): place for place, event in enumerate(recorded)}
    order = sorted(range(len(told)), key=lambda index: places.get(plain_state.identity(told[index]), 0))
    moved = [BotEvent() for _ in order]
    for event, index in zip(moved, order, strict=True):
        copy(event, bot.events[index])
    bot.events[: len(moved)] = moved
