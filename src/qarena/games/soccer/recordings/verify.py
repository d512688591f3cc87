"""Replay recordings of rSim, and compare each scene's errors with its tolerances."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from qarena.compiler.kernels import bind
from qarena.core.geometry import relative_angle
from qarena.core.links import call
from qarena.errors import InputError, unknown
from qarena.files.json_lines import trace_lines
from qarena.games.soccer.field import TOP_WHEEL_SPEED
from qarena.games.soccer.physics.pitch import BALL, Pitch, new_pitch, place_ball, place_robot
from qarena.games.soccer.physics.step import advance, command
from qarena.games.soccer.recordings.traces import Trial

ROBOT, HEADING, BALL_PLACE = "robot mm", "heading degrees", "ball mm"
TOLERANCES: dict[str, dict[str, tuple[float, float]]] = {  # the median and the 90th percentile
    "straight": {ROBOT: (8, 15), HEADING: (1, 1)},
    "braking": {ROBOT: (10, 15), HEADING: (1, 1)},
    "spins": {ROBOT: (1, 2), HEADING: (25, 50)},
    "arcs": {ROBOT: (10, 20), HEADING: (5, 12)},
    "ball_roll": {BALL_PLACE: (2, 5)},
    "ball_wall": {BALL_PLACE: (8, 20)},
    "robot_ball": {ROBOT: (8, 15), HEADING: (3, 15), BALL_PLACE: (15, 25)},
    "robot_robot": {ROBOT: (20, 60), HEADING: (22, 40)},
    "robot_wall": {ROBOT: (12, 25), HEADING: (6, 25)},
    "play": {ROBOT: (2, 10), HEADING: (2.5, 20), BALL_PLACE: (8, 80)},
}
STRETCH = 10  # steps for which chaotic play is compared, before it starts again from the recording
STILL_BALL = 0.010  # a ball that moves less in a stretch is too easy to count

Errors = Iterator[tuple[str, float]]


@dataclass(frozen=True)
class Figure:
    """One measure of error over a scene's runs."""

    scene: str
    measure: str
    median: float
    ninetieth: float
    limits: tuple[float, float]

    @property
    def ok(self) -> bool:
        return self.median <= self.limits[0] and self.ninetieth <= self.limits[1]

    def __str__(self) -> str:
        return f"{self.measure} {self.median:.1f} / {self.ninetieth:.1f} (limit {self.limits[0]} / {self.limits[1]})"


@dataclass(frozen=True)
class Verdict:
    name: str
    figures: list[Figure]

    @property
    def ok(self) -> bool:
        return all(figure.ok for figure in self.figures)

    def __str__(self) -> str:
        return f"{self.name}: median / 90th percentile of error: {', '.join(map(str, self.figures))}"


class Replayer:
    def __init__(self, pitch: Pitch) -> None:
        self.pitch, self.advance = pitch, bind(advance, pitch)

    def errors(self, run: Trial) -> Errors:
        return self._stretches(run) if run.kind == "chaotic" else self._whole(run)

    def _step(self, run: Trial, row: int) -> None:
        for index, (left, right) in enumerate(run.commands[row]):
            command(self.pitch, index, left / TOP_WHEEL_SPEED, right / TOP_WHEEL_SPEED)
        call(self.advance)

    def _compare(self, run: Trial, row: int, with_ball: bool) -> Errors:
        for index in run.moving.robots:
            robot, (x, y, heading, *_) = self.pitch.bodies[index], run.robots[row][index]
            yield ROBOT, 1000 * math.dist((robot.x, robot.y), (x, y))
            yield HEADING, abs(math.degrees(relative_angle(math.atan2(robot.sin, robot.cos) - heading)))
        if with_ball:
            ball = self.pitch.bodies[BALL]
            yield BALL_PLACE, 1000 * math.dist((ball.x, ball.y), run.ball[row][:2])

    def _whole(self, run: Trial) -> Errors:
        """The largest errors over the run."""
        for index, pose in enumerate(run.start.robots):
            place_robot(self.pitch, index, *pose)
        place_ball(self.pitch, *run.start.ball[:2])
        self.pitch.bodies[BALL].vx, self.pitch.bodies[BALL].vy = run.start.ball[2:]
        worst: dict[str, float] = defaultdict(float)
        for row in range(len(run.commands)):
            self._step(run, row)
            for measure, error in self._compare(run, row, run.moving.ball):
                worst[measure] = max(error, worst[measure])
        yield from worst.items()

    def _restart(self, run: Trial, row: int) -> None:
        # Recorded velocities lag by half a step, so take the mean of this row's and the next one's.
        for index, (now, then) in enumerate(zip(run.robots[row], run.robots[row + 1], strict=True)):
            place_robot(self.pitch, index, *now[:3])
            robot = self.pitch.bodies[index]
            robot.vx, robot.vy, robot.omega = ((now[i] + then[i]) / 2 for i in (3, 4, 5))
        place_ball(self.pitch, *run.ball[row][:2])
        ball = self.pitch.bodies[BALL]
        ball.vx, ball.vy = ((run.ball[row][i] + run.ball[row + 1][i]) / 2 for i in (2, 3))
        self.pitch.roll_x, self.pitch.roll_y = ball.vx, ball.vy

    def _stretches(self, run: Trial) -> Errors:
        """The errors at the end of every stretch."""
        for start in range(STRETCH, len(run.commands) - STRETCH, STRETCH):
            self._restart(run, start)
            end = start + STRETCH
            for row in range(start + 1, end + 1):
                self._step(run, row)
            yield from self._compare(run, end, math.dist(run.ball[start][:2], run.ball[end][:2]) > STILL_BALL)


def verify_trace(path: Path, pitch: Pitch | None = None) -> Verdict:
    """Replay a file's runs, on a pitch with rSim's materials unless another is given."""
    replayer, errors = Replayer(pitch or new_pitch()), defaultdict(list)
    for line in trace_lines(path):
        run = line.as_a(Trial)
        if run.scene not in TOLERANCES:
            raise line.error(str(unknown("scene", run.scene, TOLERANCES)))
        for measure, error in replayer.errors(run):
            errors[run.scene, measure].append(error)
    figures = [
        Figure(scene, measure, float(np.median(found)), float(np.percentile(found, 90)), TOLERANCES[scene][measure])
        for (scene, measure), found in errors.items()
        if measure in TOLERANCES[scene]
    ]
    if not figures:
        raise InputError(f"{path}: nothing in this trace moves for long enough to be compared.")
    return Verdict(path.name, figures)
