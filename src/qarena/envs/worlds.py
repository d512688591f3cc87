"""What the three interfaces share: their arguments, their worlds, and arrays with a row for each world."""

import functools
import inspect
import numbers
import pkgutil
import weakref
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from qarena.compiler.kernels import library_kernel
from qarena.core.random import derive
from qarena.core.records import Buffer, Record
from qarena.core.seat import Seat
from qarena.core.settings import validated
from qarena.envs import stepping
from qarena.envs.controls import Command, Controls
from qarena.envs.observations import Observations
from qarena.errors import InputError, unknown
from qarena.lab.arena.arena import Seated
from qarena.lab.arena.players import TaskPlayer
from qarena.lab.arena.real_arena import arena_for
from qarena.lab.engine_pool import keeping_engines_warm
from qarena.lab.opponents.lookup import SELF, Who, named_settings
from qarena.lab.recipes import Recipe
from qarena.lab.training.setup import Setup
from qarena.pictures.shapes import Picture

RENDER_MODES = ["rgb_array"]
RENDER_WIDTH = 640
MAX_WORLDS = 65_536
WHOLE_NUMBERS = (int, np.int64)


@dataclass(frozen=True)
class _Outsider(TaskPlayer):
    def sit(self, body: Record, seat: Seat, memory: Record | None = None) -> Seated:
        seat.decide = library_kernel(stepping.wait).bind(seat)
        return super().sit(body, seat, memory)


def check_count(name: str, count: Any, most: int) -> None:
    if not (isinstance(count, numbers.Integral) and 1 <= int(count) <= most):
        raise InputError(f"{name} = {count!r}: it should be a whole number from 1 to {most:,}.")


class Worlds:
    """`count` worlds of a recipe, in which the first `learners` players are driven from outside.

    The last `info_features` of the task's features are reported in `info`, and not in the observation.
    The arrays are indexed by world, then seat. Compiled code overwrites them, so hand out only copies.
    """

    def __init__(
        self,
        count: int,
        learners: int,
        autoreset: int,
        /,
        recipe: str | Path,
        task: Any = None,
        opponent: Who | Sequence[Who] | None = None,
        melee: bool | None = None,
        field: str | tuple[int, int] | None = None,
        cooling: float | None = None,
        settings: Mapping[str, Any] | None = None,
        observations: str = "scaled",
        controls: str | None = None,
        info_features: int = 0,
        render_mode: str | None = None,
        game: str | None = None,
        trust_robots: bool = False,
        **strange: Any,
    ) -> None:
        if strange:
            known = [p.name for p in inspect.signature(Worlds).parameters.values() if p.kind is p.POSITIONAL_OR_KEYWORD]
            raise unknown("argument", next(iter(strange)), known)
        if render_mode not in (None, *RENDER_MODES):
            raise unknown("render_mode", str(render_mode), RENDER_MODES)
        asked = named_settings(settings, field=field, cooling=cooling, vs=opponent, game=game)
        if learners > 1:
            others = validated(Recipe, {"opponents": asked.get("opponents", [])}).opponents
            asked |= {"melee": True, "opponents": [SELF] * (learners - 1) + others}
        elif melee is not None:
            asked["melee"] = melee
        self.setup = setup = Setup.of(recipe, asked, task, trust=trust_robots)
        if setup.opponents.count(None) >= learners:
            raise InputError('"self" is no opponent here. For self-play, use qarena.envs.parallel_env(learners=2).')
        if setup.meets_real_robots and render_mode:
            raise InputError("A real game tells only what the robot senses, so its battles cannot be rendered here.")
        self.lineups = setup.lineups(_Outsider("learner", setup.task))
        self.arena = arena_for(setup.game, setup.game_settings, self.lineups, 0, count)
        self._engines = ExitStack()
        if setup.meets_real_robots:
            self._engines.enter_context(keeping_engines_warm())
            self._engines.callback(self.arena.warn_of_trouble)
            self._engines.callback(self.arena.close)
        self.close = weakref.finalize(self, self._engines.close)
        """Ends the engines of any real robots. It also runs when the worlds are dropped, or Python ends."""
        self.team_size = len(self.arena.stages[0].bodies[0])
        self.render_mode, self.seeded = render_mode, False

        rows = (count, learners * self.team_size)
        self.batch = stepping.Batch(worlds=self.arena.record.worlds, seats=rows[1], autoreset=autoreset)
        self.masked = setup.task.masks and not controls
        self.now, self.final = (
            Observations(setup.task.space, observations, self.masked, rows, info_features) for _ in range(2)
        )
        self.batch.current, self.batch.final = self.now.record, self.final.record
        self.restart, self.ended = (self._share(name, bool, count) for name in ("restart", "ended"))
        self.winners = self._share("winners", int, count)
        self.rewards, self.scores = (self._share(name, float, rows) for name in ("rewards", "scores"))
        self.playing, self.due = (self._share(name, bool, rows) for name in ("playing", "due"))
        self.terminated, self.truncated = (self._share(name, bool, rows) for name in ("terminated", "truncated"))
        self.actions = self._share("actions", int, rows)
        self.action_space: spaces.Space[Any] = spaces.Discrete(len(setup.task.space.actions))
        self._commands = self._connect(pkgutil.resolve_name(controls), rows) if controls else None
        self._choices = 0 if controls else len(setup.task.space.actions)
        self._reset = library_kernel(stepping.reset).bind(self.batch).run
        self.step = library_kernel(stepping.step).bind(self.batch).run

    def _share(self, name: str, kind: type, shape: int | tuple[int, ...]) -> NDArray[Any]:
        array: NDArray[Any] = np.zeros(shape, kind)
        setattr(self.batch, name, Buffer[kind](array))  # type: ignore[valid-type]
        return array

    def _connect(self, controls: Controls, rows: tuple[int, int]) -> NDArray[np.float64]:
        commands = np.zeros((*rows, controls.size))
        self.action_space = spaces.Box(-1, 1, (controls.size,))
        self.batch.drivers = Buffer[stepping.Driver].of(rows[0] * rows[1])
        for driver, (world, seat) in zip(self.batch.drivers, np.ndindex(rows), strict=True):
            body = self.arena.stages[world].bodies[seat // self.team_size][seat % self.team_size]
            command = Command(values=Buffer[float](commands[world, seat]))
            driver.apply = library_kernel(controls.apply).bind(body, command)
        return commands

    @property
    def team(self) -> int | slice:
        """The first player's seats, as an index that leaves no axis for a lone robot."""
        return 0 if self.team_size == 1 else slice(self.team_size)

    def for_team(self, space: spaces.Space[Any]) -> spaces.Space[Any]:
        return space if self.team_size == 1 else batch_space(space, self.team_size)

    def reset(self, seeds: Sequence[int | None], rng: np.random.Generator, only: Any = True) -> None:
        """Begin the next round in each world, or in `only` some. A seed starts the rounds that `play` gives it."""
        self.restart[:] = only
        for world, seed, restarts in zip(self.batch.worlds, seeds, self.restart, strict=True):
            if restarts and (seed is not None or not self.seeded):
                world.seed = derive(int(rng.integers(2**63) if seed is None else seed), 0)
                world.rounds = world.first_lineup = 0
        self.seeded = True
        self._reset()

    def choose(self, place: tuple[int | slice, int | slice], chosen: Any) -> None:
        """Check actions, and store them for the next step. `place` picks their worlds and seats."""
        if type(chosen) in WHOLE_NUMBERS and 0 <= chosen < self._choices and type(place[0]) is type(place[1]) is int:
            self.actions[place] = chosen  # NumPy's checks would take longer than the step
            return
        names = self.setup.task.space.actions
        store = self.actions if self._commands is None else self._commands
        shape, given = store[place].shape, np.asarray(chosen)
        if self._commands is not None:
            if given.shape != shape or given.dtype.kind not in "iuf" or not np.isfinite(given).all():
                raise InputError(f"Expected finite numbers from -1 to 1 in an array of shape {shape}, not {chosen!r}.")
            given = given.clip(-1, 1)
        elif given.shape != shape or given.dtype.kind not in "iu" or given.min() < 0 or given.max() >= len(names):
            what = f"an array of shape {shape} with whole numbers" if shape else "a whole number"
            raise InputError(f"Expected as the action {what} from 0 to {len(names) - 1}, not {chosen!r}.")
        store[place] = given

    @functools.cached_property
    def _pictures(self) -> list[Picture]:
        return [self.setup.game.picture(stage.state) for stage in self.arena.stages]

    @property
    def render_fps(self) -> float:
        """Real time, if a frame is drawn at each decision."""
        picture = self.setup.game.picture(self.arena.stages[0].state)
        return 1 / (picture.scene.step_seconds * self.setup.recipe.task.hold)

    def render(self) -> list[NDArray[np.uint8]]:
        from qarena.pictures.painter import painter_for

        if self.render_mode is None:
            raise InputError('To render, make the environment with render_mode="rgb_array".')
        painter = painter_for(self._pictures[0].scene, RENDER_WIDTH)
        return [np.array(painter.paint(picture.frame())) for picture in self._pictures]
