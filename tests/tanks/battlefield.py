"""A round of the compiled game whose robots the test commands itself."""

from pathlib import Path

from qarena.compiler.kernels import library_kernel
from qarena.core.links import call
from qarena.core.primitives import clear
from qarena.games.game import Status
from qarena.games.tanks.classic.game import TankSettings, new_world
from qarena.games.tanks.classic.rounds import reset, step
from qarena.games.tanks.senses import perceive

DATA = Path(__file__).parents[1] / "data" / "tanks"
TRACES = DATA / "traces"


class Battlefield:
    def __init__(self, *starts, robots=None, seed=0, **settings):
        count = robots or len(starts)
        self.world, self.status = new_world(TankSettings(starts=starts, **settings), count), Status()
        self.tanks = list(self.world.tanks)
        self.robots = [tank.robot for tank in self.tanks]
        self._reset = library_kernel(reset).bind(self.world, self.status)
        self._step = library_kernel(step).bind(self.world, self.status)
        self.new_round(seed, new_battle=True)

    def new_round(self, seed, new_battle=False):
        clear(self.status)
        self.status.rng.state, self.status.new_battle = seed, new_battle
        call(self._reset)
        self._perceive()

    def step(self, turns=1):
        for _ in range(turns):
            call(self._step)
            self._perceive()

    def step_until(self, condition, each_turn=lambda: None):
        for _ in range(3000):
            each_turn()
            self.step()
            if condition():
                return
        raise AssertionError("it never happened")

    def _perceive(self):
        for robot in self.robots:
            perceive(robot)
