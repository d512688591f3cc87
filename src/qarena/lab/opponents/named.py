"""The opponents and team-mates that a recipe names, and the copies of them that its run keeps."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from qarena.errors import InputError
from qarena.games.game import Game
from qarena.lab.arena.real_robots import RealRobot
from qarena.lab.joining import JOIN, PAST, SELF, members_named
from qarena.lab.opponents.league import league
from qarena.lab.opponents.lookup import LEAGUE, SAMPLES, Found, Lone, Squad, find_lone, is_path, kept_team, lone_ones
from qarena.lab.opponents.real import real_robots
from qarena.lab.opponents.robot_file import RobotFile
from qarena.lab.runs import store
from qarena.lab.runs.run import Run


@dataclass(frozen=True)
class Past:
    """This stands for whichever past self is drawn from the pool."""

    name: str = PAST


Opponent = Found | RealRobot | Past | None
"""None stands for the learner itself."""


def opponents_named(names: list[str], game: Game, beside: Path, trust: bool) -> list[Opponent]:
    """Return each opponent that these names, paths, teams and groups stand for."""
    found: list[Opponent] = []
    for name in names:
        if name.lower() == SAMPLES:
            found += [find_lone(script, game) for script in game.scripts]
        elif name.lower() == LEAGUE:
            if not game.league:
                raise InputError(f"The game {game.name} has no league of sparring partners.")
            found += league(game)
        elif name.lower() == PAST:
            found.append(Past())
        elif len(members_named(name, beside)) > 1:
            found.append(team_named(name, game, beside))
        elif real := real_robots(name, game, beside):
            found += [replace(robot, is_trusted=trust) for robot in real]
        else:
            found.append(_own_player(name, game, beside))
    return found


def any_is_real(opponents: Iterable[Opponent]) -> bool:
    """Return whether any of them needs a real game."""
    return any(isinstance(opponent, RealRobot) for opponent in opponents)


def is_moving(opponents: Sequence[Opponent]) -> bool:
    """Return whether these are all the learner itself, now or earlier, against which no progress shows."""
    return bool(opponents) and all(each is None or isinstance(each, Past) for each in lone_ones(opponents))


def team_named(text: str, game: Game, beside: Path) -> Squad:
    """Return the team of a text such as "self+Fire"."""
    return Squad(tuple(_own_player(name, game, beside) for name in members_named(text, beside)))


def _own_player(name: str, game: Game, beside: Path) -> Lone | None:
    if name.lower() == SELF:
        return None
    is_beside = store.is_run(beside / name) or name.lower().endswith(".py")
    other = find_lone(beside / name if is_path(name, game) and is_beside else name, game)
    return other.kept(game) if isinstance(other, RobotFile) and other.is_new else other


def kept_opponent(run: Run, name: str, trust: bool) -> Opponent:
    """Return the opponent that a stored run's recipe calls by this name."""
    if len(members_named(name, run.folder)) > 1:
        return kept_team(run, name)
    place = name if Path(name).name == name else str(run.folder / name)
    return opponents_named([place], run.recipe.game_and_settings()[0], Path(), trust)[0]


def stored_name(place: str, opponent: Opponent) -> str:
    """Return what a stored recipe calls a player. If the run keeps a copy of it, that is in the folder `place`."""
    if isinstance(opponent, Squad):
        return JOIN.join(stored_name(f"{place}/{number}", member) for number, member in enumerate(opponent.members))
    if isinstance(opponent, Run | RobotFile):
        return f"{place}/{opponent.name}"
    if isinstance(opponent, RealRobot) and opponent.files:
        return f"{place}/{opponent.top}"
    return opponent.name if opponent else SELF


def copies(place: str, opponent: Opponent) -> dict[str, Run | bytes]:
    """Return the runs and the files that a run keeps of a player, by their paths."""
    if isinstance(opponent, Squad):
        each = (copies(f"{place}/{number}", member) for number, member in enumerate(opponent.members))
        return {path: copy for part in each for path, copy in part.items()}
    if isinstance(opponent, Run):
        return {stored_name(place, opponent): opponent}
    if isinstance(opponent, RobotFile):
        return {f"{stored_name(place, opponent)}/{file}": content for file, content in opponent.contents().items()}
    files = opponent.files if isinstance(opponent, RealRobot) else {}
    return {f"{place}/{file}": content for file, content in files.items()}
