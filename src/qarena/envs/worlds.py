"""What all the interfaces share: their arguments, their worlds, and arrays with a row for each world."""

import functools
import weakref
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qarena.compiler.kernels import library_kernel
from qarena.core.links import call
from qarena.core.machine import cores
from qarena.core.random import derive
from qarena.core.records import Buffer
from qarena.envs import stepping
from qarena.envs.actions import Actions
from qarena.envs.arguments import Arguments
from qarena.envs.moment import Moment
from qarena.envs.observations import Observations
from qarena.envs.overview import Overview
from qarena.envs.rows import Rows
from qarena.envs.staging import Staging
from qarena.errors import InputError
from qarena.lab.arena.arena import set_stage
from qarena.lab.arena.real_arena import arena_for
from qarena.lab.engine_pool import keeping_engines_warm
from qarena.learn.crew import MAX_CHORES, Crew, in_order

RENDER_WIDTH = 640
SHARD_WORLDS = 8
"""Threads take worlds in groups of this many. Small groups even out their work, but each one costs a little."""
THREAD_WORLDS = 32
"""Unless `jobs` is given, there is a thread for so many worlds, up to the number of cores."""


class Worlds:
    """`count` worlds of a recipe, in which some players are driven from outside.

    The arrays are indexed by world, agent and seat. Compiled code overwrites them, so hand out only copies.
    """

    def __init__(self, count: int, autoreset: int, arguments: Arguments, staging: Staging | None = None) -> None:
        staging = staging or Staging.of(arguments)
        self.arguments, self.first_staging, self.setup = arguments, staging, (setup := staging.setup)
        if setup.meets_real_robots and arguments.render_mode:
            raise InputError("A real game tells only what the robot senses, so its battles cannot be rendered here.")
        self.rows = rows = Rows.of(count, list(staging.seats.values()), arguments.team)
        self.arena = arena_for(setup.game, setup.game_settings, staging.lineups, 0, count)
        self.stagings = [staging] * count
        self.coming: dict[int, Staging] = {}
        """The stagings that worlds will have from their next episode on."""
        self.seeded = False

        self.actions = Actions(setup.task, arguments.actions, rows)
        seen = setup.task.space, arguments.observations, arguments.info_features, rows, self.actions.masked
        self.now, self.final = Observations(*seen), Observations(*seen)
        self.batch = stepping.Batch(worlds=self.arena.record.worlds, autoreset=autoreset)
        self.batch.step_limit = arguments.step_limit
        self.batch.places, self.batch.teams = (
            Buffer[int](np.array(each)) for each in zip(*staging.seats.items(), strict=True)
        )
        self.batch.orders, self.batch.current, self.batch.final = (
            self.actions.record,
            self.now.record,
            self.final.record,
        )
        self.batch.elapsed = Buffer[int].of(count)
        self.restart, self.ended = (self._share(name, bool, count) for name in ("restart", "ended"))
        self.decided, self.timed_out = (self._share(name, bool, count) for name in ("decided", "timed_out"))
        self.rewards, self.scores = (self._share(name, float, rows.shape) for name in ("rewards", "scores"))
        self.playing, self.due, self.won = (self._share(name, bool, rows.shape) for name in ("playing", "due", "won"))
        self.terminated, self.truncated = (self._share(name, bool, rows.shape) for name in ("terminated", "truncated"))

        size = max(SHARD_WORLDS, -(-count // MAX_CHORES))
        self._shards = [self._shard(first, min(first + size, count)) for first in range(0, count, size)]
        self._all = self._shard(0, count)
        self._reset = library_kernel(stepping.reset).bind(self.batch, self._all)
        self._jobs = arguments.jobs or max(1, min(cores(), count // THREAD_WORLDS))
        self._jobs = 1 if staging.needs_one_thread else self._jobs
        self._threads, held = ExitStack(), ExitStack()
        held.push(self._threads)
        if setup.meets_real_robots:
            held.enter_context(keeping_engines_warm())
            held.callback(self.arena.warn_of_trouble)
            held.callback(self.arena.close)
        self.close = weakref.finalize(self, held.close)
        """Ends its threads, and the engines of any real robots. It also runs when the worlds are dropped."""
        self._share_out()

    def _share(self, name: str, kind: type, shape: int | tuple[int, ...]) -> NDArray[Any]:
        array: NDArray[Any] = np.zeros(shape, kind)
        setattr(self.batch, name, Buffer[kind](array))  # type: ignore[valid-type]
        return array

    def _shard(self, first: int, end: int) -> stepping.Shard:
        return stepping.Shard(first=first, end=end, scratch=self.now.scratch())

    def _share_out(self) -> None:
        """Make the link that steps all worlds, with a new crew."""
        self._threads.close()
        crew = Crew(self._jobs)
        self._threads.callback(crew.close)
        steps = crew.together([library_kernel(stepping.step).bind(self.batch, shard) for shard in self._shards])
        self._step = in_order([library_kernel(stepping.check_running).bind(self.batch), steps]).run

    @property
    def ticks(self) -> int:
        """The steps that the game has made, in all worlds."""
        return sum(shard.ticks for shard in (self._all, *self._shards))

    def next_staging(self, number: int) -> Staging:
        """Return the staging of a world's next episode."""
        return self.coming.get(number, self.stagings[number])

    def change(self, options: Mapping[str, Any], numbers: Iterable[int]) -> None:
        """Give these worlds another opponent, or other settings of the game, from their next episode on."""
        present = {number: self.next_staging(number) for number in numbers}
        changed = {staging: staging.changed(options) for staging in set(present.values())}
        self.coming |= {number: changed[each] for number, each in present.items() if changed[each] is not each}

    def _take_up_coming(self, is_ready: NDArray[np.bool_]) -> list[int]:
        ready = [number for number in self.coming if is_ready[number]]
        self.restage({number: self.coming.pop(number) for number in ready})
        return ready

    def restage(self, stagings: Mapping[int, Staging]) -> None:
        """Set these worlds up anew. The next round of each begins a battle."""
        for number, staging in stagings.items():
            self.stagings[number] = staging
            world, setup = self.batch.worlds[number], staging.setup
            self.arena.stages[number] = set_stage(world, setup.game, setup.game_settings, staging.lineups)
            world.rounds += -world.rounds % world.battle_rounds
            world.first_lineup = -(world.rounds // world.battle_rounds) % len(staging.lineups)
            for made_for_the_old_stage in ("_pictures", "overview"):
                vars(self).pop(made_for_the_old_stage, None)
            if self._jobs > 1 and staging.needs_one_thread:
                self._jobs = 1
                self._share_out()

    def reset(self, seeds: Sequence[int | None], rng: np.random.Generator, options: Any, only: Any = True) -> None:
        """Begin the next round in each world, or in `only` some. A seed starts the rounds that `play` gives it."""
        self.restart[:] = only
        if options is not None:
            self.change(options, np.flatnonzero(self.restart).tolist())
        self._take_up_coming(self.restart)
        for world, seed, restarts in zip(self.batch.worlds, seeds, self.restart, strict=True):
            if restarts and (seed is not None or not self.seeded):
                world.seed = derive(int(rng.integers(2**63) if seed is None else seed), 0)
                world.rounds = world.first_lineup = 0
        self.seeded = True
        call(self._reset)

    def step(self) -> None:
        """Carry out the stored actions."""
        try:
            self._step()
        except BaseException:
            self._share_out()  # the old crew has chores half done
            raise
        if self.coming and (changed := self._take_up_coming(self.ended)) and self.batch.autoreset == stepping.SAME_STEP:
            self.restart[:] = False
            self.restart[changed] = True
            call(self._reset)

    def result(self, agent: int) -> dict[str, Any]:
        """Return how an agent of the first world has done, if the last step has ended its round."""
        return (
            {"won": self.won.item(0, agent, 0), "score": self.scores.item(0, agent, 0)} if self.decided.item() else {}
        )

    def action_masks(self) -> NDArray[np.bool_]:
        """Return a row for each agent of each world, which says what its task allows now."""
        shape = (self.rows.worlds * self.rows.agents, self.actions.choices)
        return self.now.masks.reshape(shape).astype(bool) if self.actions.masked else np.ones(shape, bool)

    @functools.cached_property
    def overview(self) -> Overview:
        """What a critic may know of each world."""
        return Overview(self.setup.task, self.arguments.info_features, self.rows, self.batch, self.arena.stages)

    @functools.cached_property
    def _pictures(self) -> list[Any]:
        return [self.setup.game.picture(stage.state) for stage in self.arena.stages]

    @property
    def render_fps(self) -> float:
        """Real time, if a frame is drawn at each decision."""
        picture = self.setup.game.picture(self.arena.stages[0].state)
        return 1 / (picture.scene.step_seconds * self.setup.recipe.task.hold)

    def render(self) -> list[NDArray[np.uint8]]:
        """Return an image of each world."""
        from qarena.pictures.painter import painter_for

        if self.arguments.render_mode is None:
            raise InputError('To render, make the environment with render_mode="rgb_array".')
        return [np.array(painter_for(each.scene, RENDER_WIDTH).paint(each.frame())) for each in self._pictures]

    def __reduce__(self) -> tuple[Any, ...]:
        return Worlds, (self.rows.worlds, self.batch.autoreset, self.arguments), Moment.of(self)

    def __setstate__(self, moment: Moment) -> None:
        moment.restore(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> "Worlds":
        """The copy shares the task and the opponents, which never change."""
        moment = Moment.of(self)
        twin = Worlds(self.rows.worlds, self.batch.autoreset, self.arguments, self.first_staging)
        moment.restore(twin)
        return twin
