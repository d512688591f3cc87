"""From what users call a player to the player."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

from qarena.errors import InputError, unknown
from qarena.games import all_games
from qarena.games.game import Game
from qarena.lab.arena.lineup import Player, Side, Team, members, players_in
from qarena.lab.arena.players import ScriptPlayer, TaskPlayer
from qarena.lab.joining import JOIN, PAST, SELF, members_named
from qarena.lab.opponents.league import LeaguePlayer, league
from qarena.lab.opponents.robot_file import DESCRIPTION, RobotFile
from qarena.lab.recipes import plain
from qarena.lab.runs.run import Run
from qarena.lab.runs.store import is_run, shipped_runs
from qarena.lab.task.messages import numbers_in

SAMPLES = "samples"
"""As an opponent in training: all of the game's scripts."""
LEAGUE = "league"
"""As an opponent in training: all of the game's sparring partners."""
JAVA_SUFFIXES = (".jar", ".java", ".class")


@dataclass(frozen=True)
class SampleTeam:
    """A team that comes with a game."""

    name: str
    game: Game

    @property
    def summary(self) -> str:
        """Who is in it."""
        return f"The team {JOIN.join(self.game.teams[self.name])}."


Who = str | Path | Run
BuiltIn = ScriptPlayer | LeaguePlayer | SampleTeam
Lone = BuiltIn | Run | RobotFile | TaskPlayer


@dataclass(frozen=True)
class Squad:
    """A team whose members have been found. In training, None stands for the learner."""

    members: tuple[Lone | None, ...]

    @property
    def name(self) -> str:
        """What results call it."""
        return JOIN.join(member.name if member else SELF for member in self.members)


Found = Lone | Squad


def lone_ones(found: Iterable[Any]) -> list[Any]:
    """Return these, with the members of each team in its place."""
    return [member for each in found for member in (each.members if isinstance(each, Squad) else [each])]


def built_in(game: Game) -> list[BuiltIn]:
    """Return the game's scripts, its teams and its sparring partners."""
    lone = [ScriptPlayer(name, game, script) for name, script in {**game.scripts, **game.team_scripts}.items()]
    return [*lone, *(SampleTeam(name, game) for name in game.teams), *league(game)]


def scripts(first: Game | None = None) -> Iterator[BuiltIn]:
    """Yield the built-in players of every game. Games are imported only as far as the caller reads."""
    if first:
        yield from built_in(first)
    for game in all_games():
        if game is not first:
            yield from built_in(game)


def is_java(who: Who) -> bool:
    """Return whether a player is a file that only Java can run."""
    return not isinstance(who, Run) and Path(who).suffix.lower() in JAVA_SUFFIXES and not Path(who).is_dir()


def is_function(who: object) -> bool:
    """Return whether a player is a Python function, or was made of one."""
    return callable(who) or isinstance(who, TaskPlayer)


def is_stored(folder: Path) -> bool:
    """Return whether a folder holds a run, or a robot that qarena has kept."""
    return is_run(folder) or (folder / DESCRIPTION).is_file()


def is_path(who: Who, game: Game) -> bool:
    """Return whether a player may be a real game's own robot. A built-in name never leads to a stranger's code."""
    names = (*game.aliases, *(player.name for player in built_in(game)), *shipped_runs(), SELF, PAST, SAMPLES, LEAGUE)
    return not (isinstance(who, Run) or (isinstance(who, str) and who.lower() in map(str.lower, names)))


def members_of(who: Who) -> Sequence[Who]:
    """Return the players that "+" joins, or else the one."""
    names = [] if isinstance(who, Run) or not isinstance(who, str | Path) else members_named(str(who))
    return names if len(names) > 1 else [who]


def find(who: Who | TaskPlayer, game: Game | None = None) -> Found:
    """Return the player that a user means, or the team if "+" joins several."""
    names = [] if isinstance(who, TaskPlayer) else members_of(who)
    return Squad(tuple(find_lone(name, game) for name in names)) if len(names) > 1 else find_lone(who, game)


def find_lone(who: Who | TaskPlayer, game: Game | None = None) -> Lone:
    """Return the script, the run or the robot in a .py file that a user means.

    A script's name may be in any letter case, with or without `sample.`. A run goes by its folder or its shipped name.
    """
    if isinstance(who, TaskPlayer):  # one that was made of a function
        return who
    if is_java(who):
        raise InputError(f"{who}: the simulator cannot run Java. It plays with `qarena play --engine robocode`.")
    if not isinstance(who, str):
        return who if isinstance(who, Run) else stored_player(who)
    wanted = who.strip().lower().removeprefix("sample.").removeprefix("sampleteam.")
    if game and (meant := [name for alias, name in game.aliases.items() if alias.lower() == wanted]):
        wanted = meant[0].lower()
    if Path(who).name == who and (script := next((s for s in scripts(game) if s.name.lower() == wanted), None)):
        return script
    if wanted in shipped_runs():
        return Run(who)
    if Path(who).exists() or Path(who).name != who or wanted.endswith(".py"):
        return stored_player(who)
    nearby = [str(path) for path in (*Path().glob("*"), *Path("runs").glob("*")) if is_run(path)]
    known = [script.name for script in (built_in(game) if game else scripts())]
    raise unknown("player" if game is None else "opponent", who, [*known, *shipped_runs(), *nearby])


def stored_player(path: str | Path) -> Run | RobotFile:
    """Return the robot in a .py file, or the run in a folder."""
    return RobotFile.at(Path(path)) or Run(path)


def kept_team(run: Run, text: str) -> Squad:
    """Return a team that a run's recipe names. Its members are built in, or are copies in the run's folder."""
    game = run.recipe.game_and_settings()[0]

    def kept(name: str) -> Lone | None:
        return None if name == SELF else find_lone(name if Path(name).name == name else run.folder / name, game)

    return Squad(tuple(map(kept, members_named(text, run.folder))))


def player_for(found: Found, game: Game, debug: bool = False, learner: TaskPlayer | None = None) -> Side:
    """Return who takes the seats in `game`. A run brings the team that it trained in.

    A run that was trained in a game with the same body joins this one. The `learner` fills a team's places for itself.
    """
    if isinstance(found, RobotFile):
        return found.player(game, debug)
    if isinstance(found, Run):
        return team_around(found.player(debug).joining(game), kept_team(found, found.recipe.team), debug)
    if isinstance(found, SampleTeam):
        named = (player_for(find_lone(name, found.game), game) for name in found.game.teams[found.name])
        return Team(found.name, tuple(players_in(list(named))))
    if not isinstance(found, Squad):
        return found.joining(game) if isinstance(found, TaskPlayer) else found
    joined: list[Player] = []
    learners: list[int] = []
    for member in found.members:
        if member:
            joined += players_at(len(joined), member, game, debug)
        else:
            assert learner
            joined.append(learner.as_member(len(learners)))
            learners.append(len(joined) - 1)
    check_messages(joined)
    return Team(found.name, tuple(joined), followed=learners[0] if learners else 0)


def players_at(place: int, found: Found, game: Game, debug: bool = False) -> Sequence[Player]:
    """Return the players that one member stands for, if so many come before it in its team."""
    if isinstance(found, RobotFile):
        return [found.player(game, debug).as_member(place)]
    return members(player_for(found, game, debug))


def check_messages(team: Iterable[object]) -> None:
    """Refuse mates whose messages differ in form. A message travels as bare numbers, so they would misread it."""
    tasks = [(each.name or "the learner", each.task.message) for each in team if isinstance(each, TaskPlayer)]
    forms = {tuple(numbers_in(message)): name for name, message in tasks if message}
    if len(forms) > 1:
        raise InputError(f"{' and '.join(forms.values())} cannot be mates: each has a Message with other fields.")


def team_around(learner: TaskPlayer, team: Squad, debug: bool = False) -> Side:
    """Return a learner's team under the learner's name, or the learner itself if it has no mates."""
    if len(team.members) == 1:
        return learner
    return replace(cast(Team, player_for(team, learner.game, debug, learner)), name=learner.name)


def named_settings(
    settings: Mapping[str, Any] | None,
    rounds: int | None = None,
    seed: int | None = None,
    field: Any = None,
    cooling: float | None = None,
    vs: Who | Sequence[Who] | None = None,
    game: str | None = None,
) -> dict[str, Any]:
    """`settings`, with those that callers may give by a short name."""
    opponents = None if vs is None else [vs] if isinstance(vs, Who) else list(vs) or None
    named = {"rounds": rounds, "seed": seed, "game.field": field, "game.cooling": cooling, "opponents": opponents}
    named["game.name"] = game
    return dict(plain({**(settings or {}), **{key: value for key, value in named.items() if value is not None}}))
