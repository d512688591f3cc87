"""What is counted for each team in a match."""

from typing import Annotated

from qarena.core.records import Record
from qarena.games.soccer.physics.pitch import BALL, NOBODY, Pitch
from qarena.games.soccer.robot import PLAY_ON
from qarena.games.soccer.rules.referee import Referee, is_over_the_line

SHOT_SECONDS = 0.5  # a ball is on target if it would be in the goal within this time
SAFE_SECONDS = 1.0  # a shot is over when the ball has been off target for this long


class Figures(Record):
    """One team's."""

    goals: int
    collisions: int
    shots: int
    saves: int
    fouls: int
    possession: float  # seconds for which it was the last to have touched the ball
    refusals: int  # of its placements


class Sheet(Record):
    teams: Annotated[list[Figures], 2]
    # The shot that is under way.
    shooter: int = NOBODY  # a team
    is_touched: bool  # by the defenders
    off_target_seconds: float


def _is_on_target(pitch: Pitch, attackers: int) -> bool:
    ball, side = pitch.bodies[BALL], 1.0 - 2.0 * attackers
    way, speed = max(pitch.field.half_length - side * ball.x, 0.0), side * ball.vx
    return way < SHOT_SECONDS * speed and abs(ball.y * speed + ball.vy * way) < pitch.field.goal_half_width * speed


def _follow_shot(sheet: Sheet, pitch: Pitch, owners: int, referee: Referee, seconds: float) -> None:
    defenders = 1 - sheet.shooter
    sheet.is_touched = sheet.is_touched or owners == defenders
    sheet.off_target_seconds = 0.0 if _is_on_target(pitch, sheet.shooter) else sheet.off_target_seconds + seconds
    if referee.call != PLAY_ON or sheet.off_target_seconds >= SAFE_SECONDS:
        end_shot(sheet, pitch)


def end_shot(sheet: Sheet, pitch: Pitch) -> None:
    """Close the shot that is under way, if there is one. It is saved if the defenders touched it and kept it out."""
    if sheet.shooter != NOBODY and sheet.is_touched and not is_over_the_line(pitch):
        sheet.teams[1 - sheet.shooter].saves += 1
    sheet.shooter = NOBODY


def count_step(sheet: Sheet, pitch: Pitch, referee: Referee, seconds: float) -> None:
    """Take in a step that the referee has judged, before anything is put in place for a restart."""
    owners = NOBODY if pitch.toucher == NOBODY else int(pitch.toucher >= pitch.field.team_size)
    if owners != NOBODY:
        sheet.teams[owners].possession += seconds
    if referee.scorer != NOBODY:
        sheet.teams[referee.scorer].goals += 1
    if referee.offender != NOBODY:
        sheet.teams[referee.offender].fouls += 1
    attackers = int(pitch.bodies[BALL].x < 0.0)
    if sheet.shooter == NOBODY and owners != 1 - attackers and _is_on_target(pitch, attackers):
        sheet.shooter, sheet.is_touched = attackers, False
        sheet.teams[attackers].shots += 1
    if sheet.shooter != NOBODY:
        _follow_shot(sheet, pitch, owners, referee, seconds)
