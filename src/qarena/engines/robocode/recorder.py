"""Record fresh rounds in the real engine, turn by turn, for the simulator to be checked against."""

import gzip
import itertools
import json
from pathlib import Path

import numpy as np

from qarena.engines.engine import EngineError
from qarena.engines.robocode.built import built_jar
from qarena.engines.robocode.entrants import SAMPLE_TEAM, team_file
from qarena.engines.robocode.harness import harness_with
from qarena.engines.robocode.install import find_robocode
from qarena.engines.robocode.packing import zipped
from qarena.errors import InputError
from qarena.files.disk import write_atomically
from qarena.games import game_named
from qarena.games.tanks.classic import versions

MAX_ROUNDS = 10_000

_SCRIPTED, _DROID = "qarena.Scripted", "qarena.ScriptedDroid"
_TEAMS = {
    "qarena.Pair": [_SCRIPTED, _SCRIPTED],
    "qarena.Twins": [_SCRIPTED, _DROID],
    "qarena.Trio": [_DROID, _SCRIPTED, _SCRIPTED],
    "qarena.Samples": [*SAMPLE_TEAM, SAMPLE_TEAM[1]],
}
_FIELDS = ((800, 600), (400, 400), (1000, 1000), (555, 431), (1200, 900), (2000, 1500))
_COOLING_RATES = (0.1, 0.1, 0.25, 0.43, 0.7)
_INACTIVITY_TIMES = (450, 450, 100, 20)

# The recorder waits for every robot, so none can overrun. A small limit keeps the engine's own waits short.
_TURN_LIMIT = 0.001


def record(folder: Path, rounds: int, seed: int) -> list[Path]:
    """Record `rounds` rounds as traces in `folder`. The same seed gives the same traces.

    They take turns: a duel of scripted robots, a melee of them, a sample against a scripted robot, and teams.
    Scripted robots make random calls of every kind. An existing trace is never overwritten.
    """
    if not 1 <= rounds <= MAX_ROUNDS:
        raise InputError(f"The number of rounds to record must be from 1 to {MAX_ROUNDS:,}, not {rounds}.")
    scenarios = _scenarios(rounds, np.random.default_rng(seed % 2**64))
    paths = [folder / f"{scenario.split()[0]}.jsonl.gz" for scenario in scenarios]
    folder.mkdir(parents=True, exist_ok=True)
    for path in paths:
        if path.exists():
            raise InputError(f"{path} exists already. Record into another folder.")

    traces = iter(paths)
    trace: list[str] = []
    teams = {path: content for team in _TEAMS.items() for path, content in team_file(*team).items()}
    with harness_with([built_jar("scripted").read_bytes(), zipped(teams)], True, _TURN_LIMIT) as harness:
        harness.is_spoilt = True  # recording replaces the engine's random numbers
        harness.ask("record", {"scenarios": "\n".join(scenarios)})
        for line in harness.reports():
            if line.startswith('{"type":"engine_error"'):
                raise EngineError(f"Robocode failed while recording: {json.loads(line)['text']}")
            trace.append(f"{line}\n")
            if line.startswith('{"type":"result"'):
                with write_atomically(next(traces)) as file:
                    file.write(gzip.compress("".join(trace).encode(), compresslevel=3, mtime=0))
                trace.clear()
    if missing := next(traces, None):
        raise EngineError(f"Robocode ended before it had played {missing.name}.")
    return paths


def _scenarios(rounds: int, generator: np.random.Generator) -> list[str]:
    """A line for each round: name, seed, width, height, cooling rate, inactivity time and the robots."""
    samples = itertools.cycle(generator.permutation(sorted(game_named("tanks").scripts)))
    *scripted, sampled = _TEAMS
    knows_mates = versions.numbers(find_robocode().version) >= versions.NAMES_MATES  # as the sample leader must
    teams = itertools.cycle([sampled, *scripted] if knows_mates else scripted)
    scenarios = []
    for number in range(rounds):
        if number % 4 == 0:
            name, robots = "duel", [_SCRIPTED] * 2
        elif number % 4 == 1:
            name, robots = "melee", [_SCRIPTED] * int(generator.integers(3, 9))
        elif number % 4 == 3:
            others = generator.choice([*scripted, _SCRIPTED], generator.integers(1, 3))
            name, robots = "teams", [next(teams), *others]
        else:
            name = next(samples)
            robots = [f"sample.{name}", _SCRIPTED]
        settings = (
            generator.integers(2**31),
            *generator.choice(_FIELDS),
            generator.choice(_COOLING_RATES),
            generator.choice(_INACTIVITY_TIMES),
        )
        scenarios.append(" ".join(map(str, (f"{number + 1:04}_{name}", *settings, *robots))))
    return scenarios
