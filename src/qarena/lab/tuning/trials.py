"""Trying values out: making the robot, training it if it learns, and letting it play a series. Here or on Dask."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

import pydantic

from qarena.core.random import derive
from qarena.errors import InputError, Interrupted, has_diverged
from qarena.lab.opponents.lookup import Who, lone_ones
from qarena.lab.opponents.robot_file import RobotFile
from qarena.lab.recipes import MAX_SEED, Recipe
from qarena.lab.runs import store
from qarena.lab.runs.run import Run
from qarena.lab.series.ledger import Ledger, Line, key_of
from qarena.lab.series.results import Showing
from qarena.lab.series.running import stoppable
from qarena.lab.series.schedule import Schedule
from qarena.lab.series.venue import Contestant, Venue
from qarena.lab.sweeps.cluster import Errand, Files, packed, run_on_cluster, write_files
from qarena.lab.sweeps.sweep import described
from qarena.lab.training.setup import Setup
from qarena.lab.training.trainer import finish
from qarena.lab.tuning.subjects import Subject
from qarena.lab.waiting import on_threads
from qarena.lab.watcher import Watcher
from qarena.learn.streams import EVALUATION_STREAM

PLAYER = "trial"


class Trial(NamedTuple):
    """Values to try, with the seed of their training and their battles."""

    values: dict[str, float]
    seed: int


class Outcome(Line):
    """How a trial went."""

    values: dict[str, int | float]
    seed: int
    figures: dict[str, float] = pydantic.Field({})  # each of the game's measures, unless it diverged
    faults: list[str] = pydantic.Field([])  # the robots that had errors or skipped turns in a real engine
    diverged: str = ""


Played = tuple[dict[str, float], list[str]]


def train_if_run(folder: Path, trust: bool, watcher: Watcher, jobs: int | None) -> None:
    """Finish what `Subject.write` has stored."""
    if store.is_run(folder):
        run = Run(folder)
        finish(run, Setup.stored(run, trust=trust), watcher, jobs=jobs)


def _play(folder: Path, seed: int, schedule: Schedule, trust: bool, watcher: Watcher) -> Played:
    train_if_run(folder, trust, watcher, jobs=1)
    rules = schedule.rules.model_copy(update={"seed": derive(seed, EVALUATION_STREAM) & MAX_SEED})
    schedule = replace(schedule, rules=rules)
    fixtures = schedule.fixtures(schedule.venue.enter(folder, schedule.game))
    played = [[(each, each.play(stoppable(watcher))) for each in row] for row in fixtures]
    showing, battles = Showing(schedule, played), [battle for row in played for _, battle in row]
    figures = {measure.key: showing.pooled(measure).value for measure in schedule.game.judged_by}
    return figures, sorted({name for battle in battles for name in battle.troubled()})


@dataclass(frozen=True)
class _Contest:
    """A schedule as it travels to a worker."""

    open_venue: Callable[[], Venue]
    rules: Recipe
    opponents: list[tuple[str, str, Files]]  # each one's name, the name or path to enter it by, and its files
    melee: int | None
    trust: bool

    def play(self, robot: Files, seed: int) -> Played:
        """Play a trial. A worker does this."""
        game = self.rules.game_and_settings()[0]
        with tempfile.TemporaryDirectory(prefix="qarena-") as scratch, self.open_venue() as venue:
            write_files(Path(scratch, PLAYER), robot)
            opponents = []
            for number, (name, path, files) in enumerate(self.opponents):
                write_files(folder := Path(scratch, str(number)), files)
                who: Who = folder / path if files else path
                opponents.append(replace(venue.enter(who, game), name=name))
            schedule = Schedule(venue, self.rules, opponents, self.melee)
            return _play(Path(scratch, PLAYER), seed, schedule, self.trust, Watcher())


def _files_under(path: Path) -> Files:
    """Return a file, or the files of a folder, by paths that start with its own name."""
    files = filter(Path.is_file, sorted(path.rglob("*")) or [path])
    return {file.relative_to(path.parent).as_posix(): file.read_bytes() for file in files}


def _for_travel(opponent: Contestant, schedule: Schedule) -> tuple[str, str, Files]:
    found = opponent.found
    if isinstance(found, Path):
        path = (opponent.entry if isinstance(opponent.entry, Path) else found).resolve()
        return opponent.name, path.name, _files_under(path)
    if isinstance(found, RobotFile):
        return opponent.name, ".", found.kept(schedule.game).contents()
    if isinstance(found, Run):
        return opponent.name, ".", packed(found)
    if any(isinstance(member, Run | RobotFile) for member in lone_ones([found])):
        raise InputError(f"On a cluster, a team among the opponents must have built-in members, unlike {found.name}.")
    return opponent.name, found.name, {}


@dataclass
class Bench:
    """It carries out trials that its ledger does not have yet."""

    subject: Subject
    schedule: Schedule
    ledger: Ledger[Outcome]
    open_venue: Callable[[], Venue]  # for workers, which have none of ours
    trust: bool
    threads: int | None
    cluster: str | None
    watcher: Watcher

    def key_of(self, trial: Trial) -> str:
        """Return a digest of all that decides a trial's outcome."""
        return key_of(self.subject.identity, self.schedule.identity, sorted(trial.values.items()), trial.seed)

    def outcomes(self, trials: Sequence[Trial]) -> list[Outcome]:
        """Return the outcome of each trial. Raises Interrupted if the watcher stops the work."""
        missing = {key: trial for trial in trials if (key := self.key_of(trial)) not in self.ledger.lines}
        self.watcher.advance(len(trials) - len(missing))
        if missing and self.cluster:
            run_on_cluster(self.cluster, self._errands(list(missing.values())), self.watcher)
        else:
            on_threads(self._try_here, missing.values(), self.threads, self.watcher.stop)
        if self.watcher.stop.is_set():
            folder = self.ledger.path.parent
            raise Interrupted(f"Stopped. The finished trials are in {folder}; repeat the command to do the rest.")
        return [self.ledger.lines[self.key_of(trial)] for trial in trials]

    def _try_here(self, trial: Trial) -> None:
        with tempfile.TemporaryDirectory(prefix="qarena-") as scratch:
            folder = Path(scratch, PLAYER)
            try:
                self.subject.write(*trial, folder)
                played = _play(folder, trial.seed, self.schedule, self.trust, self.watcher.silenced())
            except InputError as error:
                self._failed(trial, error)
            else:
                self._keep(trial, played)
                self.watcher.advance(1)

    @cached_property
    def _contest(self) -> _Contest:
        schedule = self.schedule
        opponents = [_for_travel(each, schedule) for each in schedule.opponents]
        return _Contest(self.open_venue, schedule.rules, opponents, schedule.melee, self.trust)

    def _errands(self, trials: Sequence[Trial]) -> Iterator[Errand]:
        for trial in trials:
            with tempfile.TemporaryDirectory(prefix="qarena-") as scratch:
                try:
                    self.subject.write(*trial, Path(scratch, PLAYER))
                except InputError as error:  # fitting its first values may diverge too
                    self._failed(trial, error)
                    continue
                files = {path.partition("/")[2]: each for path, each in _files_under(Path(scratch, PLAYER)).items()}
            call = partial(self._contest.play, files, trial.seed)
            yield Errand(call, partial(self._keep, trial), partial(self._failed, trial))

    def _keep(self, trial: Trial, played: Played) -> None:
        figures, faults = played
        self.ledger.add(Outcome(key=self.key_of(trial), **trial._asdict(), figures=figures, faults=faults))

    def _failed(self, trial: Trial, error: InputError) -> None:
        """Note a trial that diverged, which is a result. Any other error ends the tuning."""
        lines = [line for line in str(error).splitlines() if " is saved as of round " not in line]
        if not has_diverged(error):
            setting = described(trial.values) or "the starting values"
            raise type(error)("\n".join([*lines, f"That was in the trial with {setting}."])) from None
        self.ledger.add(Outcome(key=self.key_of(trial), **trial._asdict(), diverged=lines[0]))
        self.watcher.advance(1)
