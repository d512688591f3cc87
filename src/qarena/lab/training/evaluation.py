"""Judging a trained run beside its untrained control."""

import warnings
from typing import Any

from qarena.core.random import derive
from qarena.errors import Interrupted
from qarena.lab.arena.bout import UnplayableError
from qarena.lab.arena.conduct import Conduct, faults_of
from qarena.lab.arena.lineup import Lineup
from qarena.lab.arena.players import TaskPlayer
from qarena.lab.arena.playing import play
from qarena.lab.opponents.named import Past
from qarena.lab.runs.folders import resume_command
from qarena.lab.runs.run import Run
from qarena.lab.training.setup import Setup
from qarena.lab.watcher import Watcher
from qarena.learn.learner import Mode
from qarena.learn.streams import EVALUATION_STREAM


def opponents_name(lineup: Lineup) -> str:
    return " + ".join(player.name for player in lineup[1:])


def evaluate(run: Run, setup: Setup, watcher: Watcher, jobs: int | None) -> list[dict[str, Any]]:
    """The frozen run and the untrained control against each opponent, on the same starts, none met in training."""
    rounds, seed = setup.recipe.evaluation_rounds or 0, derive(setup.recipe.seed, EVALUATION_STREAM)
    trained = TaskPlayer(run.name, setup.task, run.learner, run.mode)
    control = TaskPlayer("untrained", setup.task, setup.new_learner(), Mode.UNIFORM)
    every = dict(enumerate(setup.distinct_lineups(trained) if rounds else []))
    # A past self says nothing of the robot's worth, so it is met only if there is nobody else.
    lineups = {number: lineup for number, (opponents, lineup) in every.items() if opponents != [Past()]}
    lineups = lineups or {number: lineup for number, (_, lineup) in every.items()}

    def advance(count: int) -> None:
        raise_if_stopped(run, watcher)
        watcher.advance(count)

    def result(lineup: Lineup) -> dict[str, Any]:
        played = play(setup.game, setup.evaluation_settings, lineup, rounds, seed, jobs, advance)
        for robot in (player for player in played["players"] if player.get("errors")):
            conduct = Conduct(robot["skipped_turns"], robot["errors"], robot["messages"])
            warnings.warn(f"In the evaluation of {lineup[0].name}, {faults_of(robot['name'], conduct)}", stacklevel=1)
        return played

    watcher.begin("Evaluating", 2 * rounds * len(lineups))
    evaluations = []
    for number, lineup in lineups.items():
        try:
            results = {"trained": result(lineup), "control": result([setup.team_of(control), *lineup[1:]])}
        except UnplayableError as error:
            if len(lineups) == 1:
                raise
            warnings.warn(f"The evaluation leaves out {opponents_name(lineup)}. {error}", stacklevel=1)
        else:
            evaluations.append({"opponent": opponents_name(lineup), "lineup": number, **results})
    return evaluations


def raise_if_stopped(run: Run, watcher: Watcher) -> None:
    if watcher.stop.is_set():
        done = run.checkpoint.rounds
        raise Interrupted(f"Stopped, and saved after {done:,} rounds. Go on with: {resume_command(run.folder)}")
