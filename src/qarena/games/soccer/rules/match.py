"""Two teams under the referee: a match of two halves, or a drill. The first player is blue, and the second yellow."""

from typing import Annotated, Any, Literal

import pydantic

from qarena.core.primitives import clear
from qarena.core.random import Rng, below
from qarena.games.game import DRAW, Status
from qarena.games.soccer.camera import look
from qarena.games.soccer.firasim import FirasimSettings
from qarena.games.soccer.physics.pitch import BALL, NOBODY, place_ball
from qarena.games.soccer.physics.step import advance_with
from qarena.games.soccer.placement import lay_out
from qarena.games.soccer.robot import FREE_BALL, KICK_OFF, PLAY_ON, Robot, feel, hear
from qarena.games.soccer.rules.figures import Sheet, count_step, end_shot
from qarena.games.soccer.rules.referee import Referee, appoint, judge, whistle
from qarena.games.soccer.rules.restarts import Restarts, new_restarts, restart, take_spots
from qarena.games.soccer.settings import PitchSettings, PlacedSettings
from qarena.games.soccer.world import World, begin, film, new_world, send

FIGURES = ("collisions", "shots", "saves", "fouls", "possession", "refusals")
TALLIES, DRILL_TALLIES = ("goals", "points", *FIGURES), ("goals", "conceded", *FIGURES)
GOALS, POINTS, COLLISIONS, SHOTS, SAVES, FOULS, POSSESSION, REFUSALS = range(len(TALLIES))
CONCEDED = DRILL_TALLIES.index("conceded")
WIN_POINTS, DRAW_POINTS = 3, 1


class MatchSettings(PlacedSettings):
    half_seconds: float = pydantic.Field(300.0, ge=1, le=3600, description="Playing time of each half.")
    engine: Literal["sim", "firasim"] = pydantic.Field("sim", description="Where it is played: sim or firasim.")
    firasim: FirasimSettings = pydantic.Field(default_factory=FirasimSettings)

    engine_keys = ("engine", "firasim")

    @property
    def arena(self) -> str:
        """FIRASim's arena, if that is the engine."""
        return "qarena.engines.firasim.arena:FirasimArena" if self.engine == "firasim" else ""


class Match(World):
    referee: Referee
    restarts: Restarts
    sheet: Sheet
    seats: Annotated[list[int], 2]  # how many of each team's robots have a player
    version: int
    is_drill: bool  # it has one half, which ends at the first whistle
    half_seconds: float
    first_call: int = KICK_OFF
    first_taker: int = NOBODY  # a team, unless it is drawn by lot
    # Of this round.
    half_steps: int
    last_step: int
    first_kicker: int
    is_placing: bool  # the robots have just heard a call, and may have asked for places


def refereed(settings: PitchSettings, **values: Any) -> Match:
    """Return the world of a match or a drill."""
    return new_world(Match, settings, restarts=new_restarts(settings.team_size), version=settings.version, **values)


def new_match(settings: MatchSettings, players: int) -> Match:
    match = refereed(settings, half_seconds=settings.half_seconds)
    match.seats[0] = match.seats[1] = settings.team_size
    return match


def seated_robots(match: Match) -> list[list[Robot]]:
    """Return the robots of each team that has a player."""
    size = match.pitch.field.team_size
    return [match.robots[size * team : size * team + seats] for team, seats in enumerate(match.seats) if seats]


def show(match: Match, rng: Rng, at_rest: bool) -> None:
    """Show every robot the field and the clock."""
    film(match, rng, at_rest)
    size, seconds = len(match.robots) // 2, match.reality.step_seconds
    for team in range(2):
        for number in range(size):
            robot = match.robots[size * team + number]
            look(robot, match.camera, team, number)
            robot.clock, robot.time_left = match.steps * seconds, (match.last_step - match.steps) * seconds
            robot.restarted, robot.may_place = at_rest, False


def announce(match: Match) -> None:
    """Tell every robot the call and the score."""
    referee, size = match.referee, len(match.robots) // 2
    match.is_placing = True
    for index in range(len(match.robots)):
        robot, team = match.robots[index], index // size
        robot.goals_for, robot.goals_against = match.sheet.teams[team].goals, match.sheet.teams[1 - team].goals
        hear(robot, referee.call, team == referee.taker)


def reset(match: Match, status: Status) -> None:
    rng, zones, seconds = status.rng, match.start.zones, match.half_seconds
    begin(match, rng)
    match.half_steps = max(round(seconds / match.reality.step_seconds), 1)
    match.last_step = match.half_steps if match.is_drill else 2 * match.half_steps
    match.first_kicker = below(rng, 2) if match.first_taker == NOBODY else match.first_taker
    clear(match.sheet)
    appoint(match.referee, match.reality.step_seconds, match.version == 1)
    whistle(match.referee, match.first_call, match.first_kicker)
    if match.first_call == FREE_BALL:  # it is given on the wing where the ball lies
        place_ball(match.pitch, 0.0, below(rng, 2) - 0.5)
    if match.is_drill or not zones[BALL].given:
        restart(match.pitch, match.restarts, match.referee, rng)
    lay_out(match.pitch, match.start, rng)
    show(match, rng, True)
    announce(match)
    for index in range(len(match.robots)):
        match.robots[index].may_place = not zones[index].given


def _declared_winner(match: Match) -> int:
    """Return the team that has won a drill by a task's own `end_round`, or NOBODY."""
    for index in range(len(match.robots)):
        robot, team = match.robots[index], index // (len(match.robots) // 2)
        if robot.has_won or robot.has_lost:
            return team if robot.has_won else 1 - team
    return NOBODY


def finish(match: Match, status: Status, declared_winner: int = NOBODY) -> None:
    """End the round, and write down its results."""
    end_shot(match.sheet, match.pitch)
    lead = match.sheet.teams[0].goals - match.sheet.teams[1].goals
    status.over, status.winner = True, declared_winner if lead == 0 else (0 if lead > 0 else 1)
    if status.winner == 1 and match.seats[1] == 0:  # robots without a player win nothing
        status.winner = DRAW
    for team in range(2):
        result, figures = status.results[team], match.sheet.teams[team]
        if match.is_drill:
            result.tallies[CONCEDED] = match.sheet.teams[1 - team].goals
            result.score = figures.goals - result.tallies[CONCEDED]
        else:
            result.score = DRAW_POINTS if status.winner == DRAW else (WIN_POINTS if status.winner == team else 0)
            result.tallies[POINTS] = result.score
        result.tallies[GOALS], result.tallies[COLLISIONS] = figures.goals, figures.collisions
        result.tallies[SHOTS], result.tallies[SAVES] = figures.shots, figures.saves
        result.tallies[FOULS], result.tallies[POSSESSION] = figures.fouls, figures.possession
        result.tallies[REFUSALS] = figures.refusals


def has_requests(match: Match) -> bool:
    """Return whether any robot asks for a place."""
    asked = False
    for index in range(len(match.robots)):
        asked = asked or match.robots[index].spot.given
    return asked


def place_teams(match: Match) -> None:
    """Spend a step, in which no time passes, on the robots' own places. The team that takes the restart goes first."""
    referee = match.referee
    for order in range(2):
        team = (referee.taker + order) % 2
        if not take_spots(match, match.restarts, team):
            match.sheet.teams[team].refusals += 1
    referee.call, referee.scorer = PLAY_ON, NOBODY
    for index in range(len(match.robots)):
        robot = match.robots[index]
        robot.scored = robot.conceded = robot.touching = robot.collided = False


def count(match: Match) -> None:
    """Count what happened in a step that has been judged, and let the robots feel it."""
    pitch, referee, size = match.pitch, match.referee, len(match.robots) // 2
    count_step(match.sheet, pitch, referee, match.reality.step_seconds)
    for index in range(len(match.robots)):
        robot, team = match.robots[index], index // size
        feel(robot, pitch.wheels[index].blocked)
        robot.scored, robot.conceded = referee.scorer == team, referee.scorer == 1 - team
        match.sheet.teams[team].collisions += int(robot.collided)


def keep_time(match: Match, status: Status) -> None:
    """End the half or the round, if it is over."""
    referee = match.referee
    declared_winner = _declared_winner(match) if match.is_drill else NOBODY
    is_decided = match.is_drill and (referee.call != PLAY_ON or declared_winner != NOBODY)
    if is_decided or match.steps == match.last_step:
        finish(match, status, declared_winner)
        status.truncated = not is_decided  # play is the same to the last second, so learners bootstrap
    elif match.steps == match.half_steps:
        end_shot(match.sheet, match.pitch)
        whistle(referee, KICK_OFF, 1 - match.first_kicker)


def step(match: Match, status: Status) -> None:
    is_placing, match.is_placing = match.is_placing and has_requests(match), False
    if is_placing:
        place_teams(match)
    else:
        for index in range(len(match.robots)):
            send(match, index)
        advance_with(match.pitch, len(match.robots))
        match.steps += 1
        judge(match.referee, match.pitch)
        count(match)
        keep_time(match, status)
    is_called = match.referee.call != PLAY_ON
    if is_called and not match.is_drill:
        restart(match.pitch, match.restarts, match.referee, status.rng)
    show(match, status.rng, is_called or is_placing)
    if is_called:
        announce(match)
