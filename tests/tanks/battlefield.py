"""A round of the compiled game whose robots the test commands itself."""

from pathlib import Path

import pytest

from qarena.compiler.kernels import library_kernel
from qarena.core.links import call
from qarena.core.primitives import clear
from qarena.games import game_named
from qarena.games.game import Status
from qarena.games.tanks.robot import scan
from qarena.games.tanks.senses import perceive
from qarena.games.tanks.skills.common import lock_radar

DATA = Path(__file__).parents[1] / "data" / "tanks"
TRACES = DATA / "traces"


class Battlefield:
    game = game_named("tanks")

    def __init__(self, *starts, robots=None, seed=0, **settings):
        count = robots or len(starts)
        self.world, self.status = self.game.new_world(self.game.settings(starts=starts, **settings), count), Status()
        self.robots = [robot for (robot,) in self.game.bodies(self.world)]
        self._reset = library_kernel(self.game.reset).bind(self.world, self.status)
        self._step = library_kernel(self.game.step).bind(self.world, self.status)
        self.new_round(seed, new_battle=True)

    @property
    def tanks(self):
        return list(self.world.tanks)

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


def shots_noticed(field, each_turn, turns):
    """What robot 1 really fired, and what robot 0 made of it, as (turn, power)."""
    watcher, other = field.robots
    fired, noticed = [], []
    for _ in range(turns):
        lock_radar(watcher)
        scan(watcher)
        each_turn()
        field.step()
        fired += [(other.time, pytest.approx(other.fired))] * (other.fired > 0)
        noticed += [(other.time, watcher.enemy.fired)] * (watcher.enemy.fired > 0)
    return fired, noticed
