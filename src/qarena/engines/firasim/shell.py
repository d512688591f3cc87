"""A soccer team's outside: frames and calls go in, and wheel speeds come out. It needs only the standard library."""

import math
from collections.abc import Mapping
from typing import Any

FOULS = ("FREE_KICK", "PENALTY_KICK", "GOAL_KICK", "FREE_BALL", "KICKOFF", "STOP", "GAME_ON", "HALT")
COLOURS = ("BLUE", "YELLOW", "NONE")
HALVES = ("NO_HALF", "FIRST_HALF", "SECOND_HALF", "OVERTIME_FIRST_HALF", "OVERTIME_SECOND_HALF", "PENALTY_SHOOTOUTS")
RESTARTS = {"KICKOFF": 1, "FREE_BALL": 2, "FREE_KICK": 2, "PENALTY_KICK": 3, "GOAL_KICK": 4}
"""The number by which robots know each call."""
BALL_NUMBER, LAST_HALF = 10, 2

SILENCE_SECONDS = 0.25
"""A robot stops when it has not been seen for this long."""
FURTHEST, FASTEST = 10.0, 1000.0
"""A body with a larger coordinate or speed is a fault of the camera, and counts as unseen."""
CENTRE_SPOT = 0.03
NO_CALL_SECONDS = 60.0
"""If the last half goes on past its time with no call for this long, the final whistle has been lost."""

Pair = tuple[float, float]


def _part(message: Any, name: str, default: Any = None) -> Any:
    """Return a field of a dictionary or of a protobuf message."""
    if isinstance(message, Mapping):
        return message.get(name, default)
    if name == "ball" and hasattr(message, "HasField") and not message.HasField(name):
        return default
    return getattr(message, name, default)


def _number_of(word: Any, words: tuple[str, ...]) -> int:
    if isinstance(word, str) and word.upper() in words:
        return words.index(word.upper())
    if word in range(len(words)):
        return int(word)
    raise ValueError(f"Expected one of {', '.join(words)}, or its number, but got {word!r}.")


class Driver:
    """It drives one team of soccer robots. `qarena.team` returns one, and an exported `Team` is one."""

    def __init__(self, program: Any, colour: str, side: str | None, wheel_radius: float) -> None:
        if colour not in ("blue", "yellow") or side not in ("left", "right", None):
            raise ValueError(f'The colour is "blue" or "yellow" and the side "left" or "right", not {colour}, {side}.')
        if not 0.0 < wheel_radius < 0.1:
            raise ValueError(f"The wheels' radius is in metres, from 0 to 0.1, and not {wheel_radius}.")
        self._program, self._feed, self._wheel_radius = program, program.feed, wheel_radius
        self._colours = ("blue", "yellow") if colour == "blue" else ("yellow", "blue")
        self.side: str = side or ("left" if colour == "blue" else "right")
        """The end that the team defends: "left" is at -x. Change it when the teams change ends."""
        self.step_seconds: float = self._feed.step_seconds
        """The time between two of its decisions in training."""
        self.is_playing = False
        """Whether the referee lets the robots move."""
        self._now = self._due = self._called_at = self._clock = 0.0
        self._seen_at = [-math.inf] * (BALL_NUMBER + 1)
        self._half = 0
        self._has_call = self._is_resuming = False  # the robots have yet to be told
        self._goal_entered: int | None = None  # the team in whose goal the ball has been since the last restart

    def step(self, frame: Any, call: Any = None, seconds: float | None = None) -> list[Pair]:
        """Take in a frame and a call of the referee, and return each robot's left and right wheel speed in rad/s.

        Either may be None if nothing new has come. Without `seconds`, which is the frame's time on any clock, every
        call counts as one step of `step_seconds`. The robots stand still until the call "GAME_ON".
        """
        if seconds is not None and not math.isfinite(seconds):
            raise ValueError(f"The time of a frame must be finite, not {seconds}.")
        self._now = self._now + self.step_seconds if seconds is None else seconds
        self._feed.is_turned = self.side != "left"
        if frame is not None:
            self._see(frame)
        if call is not None:
            self._hear({"foul": call} if isinstance(call, str | int) else call)
        if self.is_playing and self._is_resuming:
            self._resume()
        elif self.is_playing and not 1e-6 < self._due - self._now < 2.0 * self.step_seconds:
            self._play()
        return self.wheels()

    def wheels(self, team: int = 0) -> list[Pair]:
        """Return the wheel speeds that `step` returned last."""
        speeds = []
        for number in self._numbers(team):
            robot = self._feed.bodies[number]
            moves = self.is_playing and abs(self._now - self._seen_at[number]) <= SILENCE_SECONDS
            speeds.append((robot.left / self._wheel_radius, robot.right / self._wheel_radius) if moves else (0.0, 0.0))
        return speeds

    def placement(self, team: int = 0) -> list[tuple[float, float, float]] | None:
        """After a restart is called, return each robot's x, y and heading, or None if the default places will do."""
        self._tell_call(is_placed=False)
        self._program.choose_places()
        return list(map(self.place_of, self._numbers(team))) if self._feed.asks[team] else None

    def place_of(self, number: int) -> tuple[float, float, float]:
        """Return where `placement` has put one body."""
        body = self._feed.bodies[number]
        if self.side == "left":
            return body.place_x, body.place_y, body.place_heading
        return -body.place_x, -body.place_y, math.remainder(body.place_heading + math.pi, math.tau)

    def _numbers(self, team: int) -> range:
        return range(team * self._feed.team_size, (team + 1) * self._feed.team_size)

    def _see(self, frame: Any) -> None:
        teams = [_part(frame, f"robots_{colour}") for colour in self._colours]
        if teams[0] is None:
            raise ValueError(f"A frame needs a ball, robots_blue and robots_yellow, but got {frame!r:.200}.")
        self._feed.has_new_frame = True
        for team, robots in enumerate(teams):
            for position, robot in enumerate(robots or ()):
                if (robot_id := _part(robot, "robot_id", position)) in range(self._feed.team_size):
                    self._track(self._numbers(team)[int(robot_id)], robot, _part(robot, "orientation"))
        if (ball := _part(frame, "ball")) is not None:
            self._track(BALL_NUMBER, ball, 0.0)
        if self.is_playing and abs(x := self._feed.bodies[BALL_NUMBER].x) > self._feed.goal_line:
            self._goal_entered = 0 if x < 0.0 else 1

    def _track(self, number: int, seen: Any, heading: Any) -> None:
        body, sign = self._feed.bodies[number], 1.0 if self.side == "left" else -1.0
        vx, vy, omega = _part(seen, "vx"), _part(seen, "vy"), _part(seen, "vorientation")
        try:
            x, y, heading = sign * _part(seen, "x"), sign * _part(seen, "y"), float(heading)
            speeds = (heading, vx or 0.0, vy or 0.0, omega or 0.0)
            if not (abs(x) < FURTHEST and abs(y) < FURTHEST and all(abs(each) < FASTEST for each in speeds)):
                return
        except TypeError:
            raise ValueError(f"A body needs numbers for x and y, and a robot for its orientation: {seen!r}") from None
        cos, sin = sign * math.cos(heading), sign * math.sin(heading)
        elapsed = self._now - self._seen_at[number]
        rate = 1.0 / elapsed if 1e-4 < elapsed <= SILENCE_SECONDS else 0.0
        turned = math.atan2(sin * body.cos - cos * body.sin, cos * body.cos + sin * body.sin)
        body.vx = rate * (x - body.x) if vx is None else sign * vx
        body.vy = rate * (y - body.y) if vy is None else sign * vy
        body.omega = rate * turned if omega is None else float(omega)
        body.x, body.y, body.cos, body.sin, body.is_known = x, y, cos, sin, True
        touching = _part(seen, "touching")
        body.touching, self._seen_at[number] = -1 if touching is None else int(bool(touching)), self._now

    def _hear(self, call: Any) -> None:
        foul = FOULS[_number_of(_part(call, "foul"), FOULS)]
        colour = COLOURS[_number_of(_part(call, "teamcolor", "NONE"), COLOURS)].lower()
        half, timestamp = _number_of(_part(call, "gameHalf", self._half), HALVES), _part(call, "timestamp")
        if foul in RESTARTS and foul != "FREE_BALL" and colour == "none":
            raise ValueError(f'Say whose call it is, as in {{"foul": "{foul}", "teamcolor": "BLUE"}}.')
        interrupts = self.is_playing and half == self._half
        if half != self._half:
            self._half, self._clock, self._goal_entered = half, 0.0, None
        if foul in RESTARTS:
            is_goal = foul == "KICKOFF" and (interrupts or self._goal_entered is not None)
            self._note_restart(foul, 1 if colour == self._colours[1] else 0, is_goal)
        if timestamp is not None and 0.0 <= timestamp < math.inf:
            # The league has no call for the end of a match. Its referee halts with the clock set back.
            if foul == "HALT" and half >= LAST_HALF and timestamp < self._clock / 2.0:
                self._end_match()
            self._clock = timestamp
            self._feed.clock = min(max(half - 1, 0) * self._feed.half_seconds + timestamp, 1e9)
        self._is_resuming = self._is_resuming or not self.is_playing
        self.is_playing, self._called_at = foul == "GAME_ON", self._now

    def _note_restart(self, foul: str, taker: int, is_goal: bool = False) -> None:
        self._tell_call(is_placed=False)
        self._feed.call, self._feed.taker, self._feed.scorer = RESTARTS[foul], taker, 1 - taker if is_goal else -1
        self._has_call, self._goal_entered = True, None

    def _tell_call(self, is_placed: bool) -> None:
        """Give the robots the turn in which they hear a call, on the real frame or else in the default places."""
        if self._has_call:
            self._has_call, self._feed.is_placed = False, is_placed
            self._program.take_step()

    def _resume(self) -> None:
        feed, ball = self._feed, self._feed.bodies[BALL_NUMBER]
        if self._goal_entered is not None and math.hypot(ball.x, ball.y) < CENTRE_SPOT:
            self._note_restart("KICKOFF", self._goal_entered, is_goal=True)  # that call was lost
        elif not (self._has_call or feed.is_running):
            self._note_restart("FREE_BALL", 0)
        had_call = self._has_call
        self._tell_call(is_placed=True)
        if any(feed.asks) or not had_call:
            self._program.choose_places()
            feed.resumes = True
            self._program.take_step()
        self._is_resuming, self._goal_entered, self._due = False, None, self._now + self.step_seconds

    def _play(self) -> None:
        is_on_time = abs(self._now - self._due) < self.step_seconds
        self._due = (self._due if is_on_time else self._now) + self.step_seconds
        self._clock += self.step_seconds
        self._program.take_step()
        is_past_time = self._half >= LAST_HALF and self._clock > self._feed.half_seconds
        if is_past_time and self._now - self._called_at > NO_CALL_SECONDS:
            self._end_match()
        self.is_playing = self._feed.is_running and not self._feed.is_called

    def _end_match(self) -> None:
        self._tell_call(is_placed=False)
        if self._feed.is_running:
            self._feed.is_over = True
            self._program.take_step()
        self._half, self._goal_entered = 0, None
