"""Planning a sweep: its runs, each checked before any is trained."""

import ast
import functools
import hashlib
import itertools
import math
import operator
import re
import reprlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from qarena.compiler.syntax import parse
from qarena.core.records import fields
from qarena.errors import InputError
from qarena.lab.recipes import locate, plain, sweep_settings
from qarena.lab.runs import store
from qarena.lab.runs.run import Run
from qarena.lab.sweeps.sweep import MAX_RUNS, described
from qarena.lab.training.setup import Setup
from qarena.lab.training.trial import try_out
from qarena.learn.own.code import Source

LONGEST_LABEL = 32
"""Windows limits a whole path to 260 characters, and a run holds folders of its own."""
NOT_IN_TRAINING = ("name", "summary", "evaluation_rounds")


@dataclass(frozen=True)
class Job:
    """One run of a sweep."""

    settings: dict[str, Any]  # those that the sweep was given, and the seed
    setup: Setup

    @functools.cached_property
    def digest(self) -> str:
        """It covers all that decides the result, so no other run is ever taken for this one."""
        others = [other.identity() for other in self.setup.runs_used()]
        own = [files.texts] if (files := self.setup.learners_files) else []
        return _digest([self.setup.recipe.model_dump_json(), self.setup.task.stored_files.texts, others, *own])

    @property
    def name(self) -> str:
        """The name of its folder: as many of its settings as fit, its seed and its digest."""
        named = (f"{key.rpartition('.')[2]}={value}" for key, value in self.settings.items())
        *parts, seed = (re.sub(r"[^A-Za-z0-9=._-]+", "-", part) for part in named)
        label = ""
        for part in parts:
            if len(f"{label}{part}_{seed}") <= LONGEST_LABEL:
                label += f"{part}_"
        return f"{label}{seed}_{self.digest}"

    def open(self, folder: Path) -> Run:
        """Return its run as far as it has come, which is made in `folder` if it is not there yet."""
        return Run(folder) if store.is_run(folder) else self.setup.create(folder, *self.setup.first_learner())


def _digest(facts: Any) -> str:
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:10]


def plan(
    recipe: str | Path,
    grid: Mapping[str, Sequence[Any]],
    fixed: Mapping[str, Any],
    seeds: int,
    task: Any,
    trust: bool = False,
) -> list[Job]:
    """Return a job for each combination of the values in `grid` and each seed."""
    if (count := seeds * math.prod(operator.length_hint(values, 1) for values in grid.values())) > MAX_RUNS:
        raise InputError(f"That sweep has {count:,} runs, and the limit is {MAX_RUNS:,}.")
    for key, values in grid.items():
        if not isinstance(listed := plain(values), list) or not listed:
            raise InputError(f"{key} needs a list of different values to sweep, not {reprlib.repr(values)}.")
    if "seed" in grid:
        raise InputError("Give the number of seeds with --seeds, and the first with --seed.")
    swept = [dict(zip(grid, plain(values), strict=True)) for values in itertools.product(*grid.values())]
    varied = [key for key in grid if any(each[key] != swept[0][key] for each in swept)]
    jobs: list[Job] = []
    firsts: dict[str, Job] = {}
    loaded: dict[tuple[str, str], dict[str, str]] = {}
    for settings, joined in zip(swept, sweep_settings(locate(recipe), fixed, swept), strict=True):
        setup = Setup.of(recipe, joined, task, trust=trust)
        _refuse_idle(setup, varied)
        task_name, texts = (setup.game.name, repr(setup.task.files)), setup.task.stored_files.texts
        if loaded.setdefault(task_name, texts) != texts:
            raise InputError(
                f"{setup.task.files.main} gets other constants each time that it loads, so a sweep would compare "
                "different robots. If it draws random numbers, give them a seed."
            )
        first = setup.recipe.seed
        own = [Job({**settings, "seed": seed}, setup.with_seed(seed)) for seed in range(first, first + seeds)]
        if (twin := firsts.setdefault(own[0].digest, own[0])) is not own[0]:
            raise InputError(f"{_why_equal(twin.settings, settings)}. A sweep needs different values.")
        try_out(setup, setup.new_learner())
        jobs += own
    return jobs


def _why_equal(first: Mapping[str, Any], second: Mapping[str, Any]) -> str:
    for key, value in second.items():
        if repr(value) != repr(first[key]):
            return f"For {key}, the values {first[key]!r} and {value!r} are equal"
    return f"{described(second)} comes twice"


def _refuse_idle(setup: Setup, varied: Sequence[str]) -> None:
    """Refuse to vary what cannot change a robot, since the rows would look like a finding."""
    owners: dict[str, Source] = {f"task.{name}": setup.task.stored_files for name in setup.task.numbers}
    if (code := setup.learners_code) and (files := setup.learners_files):
        owners |= {f"learner.{name}": files for name in fields(code.settings_record)}
    for key in varied:
        if key in NOT_IN_TRAINING:
            raise InputError(f"{key} does nothing in training, so it cannot be swept.")
        if key in ("worlds", "shards") and setup.meets_real_robots:
            raise InputError(f"{key} does nothing against real robots, so it cannot be swept.")
        if key == "learner.merge_every" and setup.recipe.shards == 1:
            raise InputError(f"{key} does nothing with one shard, so it cannot be swept. Set worlds too.")
        if key == "melee" and len(setup.opponents) < 2:
            raise InputError("melee does nothing with fewer than two opponents, so it cannot be swept.")
        if key in owners:
            refuse_unread(key, owners[key])


def refuse_unread(key: str, owner: Source) -> None:
    """Refuse to vary one of a file's own settings if its code never mentions it."""
    nodes = (node for text in owner.texts.values() for node in ast.walk(parse(text)))
    if key.partition(".")[2] not in {node.attr for node in nodes if isinstance(node, ast.Attribute)}:
        raise InputError(f"{key} does nothing, since {owner.main} never reads it.")


def default_folder(jobs: Sequence[Job]) -> Path:
    """Return a folder that is the same for the same sweep, so that repeating it finds what is done."""
    return Path("runs", f"{Path(jobs[0].setup.recipe.name).name}-sweep-{_digest([job.name for job in jobs])[:6]}")
