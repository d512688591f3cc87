"""Small helpers that set a scene and run the compiled game on it."""

from qarena.compiler.kernels import library_kernel
from qarena.core.links import call
from qarena.games.game import Status
from qarena.games.soccer.game import GAMES
from qarena.games.soccer.physics.pitch import BALL, place_ball, place_robot

# Out of everyone's way, and outside both goal areas.
PARKED = [(-0.5, 0.58), (-0.3, 0.58), (-0.1, 0.58), (0.1, 0.58), (0.3, 0.58), (0.5, 0.58)]
PARKED += [(x, -0.8) for x in (-0.3, -0.1, 0.1, 0.3)]  # with five a side


class Scene:
    def __init__(self, game="soccer", seed=0, players=0, **settings):
        rules = GAMES[game]
        self.world, self.status = rules.new_world(rules.settings(**settings), players or rules.players[0]), Status()
        self.status.rng.state = seed
        self.pitch, self.robots = self.world.pitch, [body for team in rules.bodies(self.world) for body in team]
        self._step = library_kernel(rules.step).bind(self.world, self.status)
        call(library_kernel(rules.reset).bind(self.world, self.status))

    def put(self, ball, robots=None):
        """`ball` is (x, y) or (x, y, vx, vy), rolling. `robots` maps numbers to (x, y) or (x, y, heading)."""
        for index, pose in (dict(enumerate(PARKED[: self.pitch.robots])) | (robots or {})).items():
            place_robot(self.pitch, index, *(*pose, 0.0)[:3])
        place_ball(self.pitch, *ball[:2])
        self.ball.vx, self.ball.vy = self.pitch.roll_x, self.pitch.roll_y = ball[2:] or (0.0, 0.0)
        return self

    @property
    def ball(self):
        return self.pitch.bodies[BALL]

    def place_of(self, index):
        return self.pitch.bodies[index].x, self.pitch.bodies[index].y

    def run(self, steps, before_each=lambda: None):
        for _ in range(steps):
            before_each()
            call(self._step)
        return self

    def until_whistle(self, before_each=lambda: None, limit=1000):
        """The steps played until the referee calls, or `limit`."""
        for steps in range(1, limit):
            if self.run(1, before_each).world.referee.call:
                return steps
        return limit
