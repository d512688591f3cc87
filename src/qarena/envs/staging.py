"""Whom a world's agents meet, and under which settings of the game. A curriculum changes both between episodes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from qarena.compiler.kernels import library_kernel
from qarena.core.records import Record
from qarena.core.seat import Seat
from qarena.core.settings import validated
from qarena.envs import stepping
from qarena.envs.arguments import Arguments
from qarena.envs.functions import calls_a_function, player_of
from qarena.errors import InputError, unknown
from qarena.lab.arena.lineup import Lineup, Seated, members, seating, team_sizes
from qarena.lab.arena.players import TaskPlayer
from qarena.lab.joining import SELF
from qarena.lab.opponents.lookup import is_function, named_settings
from qarena.lab.opponents.named import opponents_named
from qarena.lab.recipes import Recipe, flattened, plain, with_settings
from qarena.lab.training.setup import Setup

OPPONENT = "opponent"
PROBE = "options"
"""PettingZoo's checker gives `reset` an option of this name, and expects no complaint."""


@dataclass(frozen=True)
class Outsider(TaskPlayer):
    """A player whose decisions wait for a trainer."""

    def sit(self, body: Record, seat: Seat) -> Seated:
        seat.decide = library_kernel(stepping.wait).bind(seat)
        return super().sit(body, seat)


def _listed(opponent: Any) -> list[Any]:
    """Return each opponent of one or several."""
    return [] if opponent is None else list(opponent) if isinstance(opponent, list | tuple) else [opponent]


def _names_among(opponents: list[Any]) -> list[str]:
    """Return the names and paths of those opponents that have one. A text may hold several, with commas between."""
    named = [plain(each) for each in opponents if not is_function(each)]
    recipe: Recipe = validated(Recipe, {"opponents": named[0] if len(named) == 1 else named})
    return recipe.opponents


@dataclass(frozen=True, eq=False)
class Staging:
    """A setup in which the first players are driven from outside."""

    setup: Setup
    given: Arguments
    options: dict[str, Any] = field(default_factory=dict)
    """All that has changed since the environment was made."""

    @classmethod
    def of(cls, given: Arguments) -> "Staging":
        """Find the task and the opponents. A function among those sees and acts as the agents do."""
        asked = named_settings(given.settings, field=given.field, cooling=given.cooling, game=given.game)
        opponents = _listed(given.opponent) or _listed(asked.get("opponents"))
        if given.learners > 1 or opponents:
            asked["opponents"] = [SELF] * (given.learners - 1) + _names_among(opponents)
        if given.learners > 1 or given.melee is not None:
            asked["melee"] = given.learners > 1 or given.melee
        staging = cls(Setup.of(given.recipe, asked, given.task, trust=given.trust_robots), given)
        return staging._against(opponents) if any(map(is_function, opponents)) else staging

    @property
    def learners(self) -> int:
        """How many players are driven from outside."""
        return self.given.learners

    @cached_property
    def lineups(self) -> list[Lineup]:
        """The line-ups that a world plays in turn."""
        lineups = self.setup.lineups(Outsider("learner", self.setup.task))
        others = (player for lineup in lineups for side in lineup[self.learners :] for player in members(side))
        if self.setup.opponents.count(None) >= self.learners or any(isinstance(p, Outsider) for p in others):
            raise InputError('"self" is no opponent here. For self-play, give learners=2 to make_vec or parallel_env.')
        return lineups

    @cached_property
    def seats(self) -> dict[int, int]:
        """The team of each seat that is driven from outside, by the seat's number."""
        game, lineup = self.setup.game, self.lineups[0]
        bodies = game.bodies(game.world_for(self.setup.game_settings, team_sizes(lineup)))
        places, *_ = (seating(each, bodies, is_fixed=game.join is None) for each in self.lineups)  # all must fit
        teams = [team for team, own in enumerate(bodies) for _ in own]
        return {seat: teams[seat] for seat, (player, _) in enumerate(places) if isinstance(player, Outsider)}

    @property
    def option_names(self) -> list[str]:
        """What `changed` takes."""
        return [OPPONENT, *self.setup.game.settings.model_fields]

    def option(self, name: str) -> Any:
        """Return the present value of an option."""
        if name == OPPONENT:
            return [side.name for lineup in self.lineups for side in lineup[self.learners :]]
        return getattr(self.setup.game_settings, name)

    def _against(self, opponents: list[Any]) -> "Staging":
        """Return this staging with other opponents, among which may be functions."""
        setup, given, found = self.setup, self.given, list[Any]([None] * (self.learners - 1))
        forms = given.observations, given.actions, given.info_features
        for each in opponents:
            if is_function(each):
                player = player_of(each, setup.task, *forms) if callable(each) else each.joining(setup.game)
                found.append(setup.team_of(player))
            else:
                found += opponents_named(_names_among([each]), setup.game, Path(), given.trust_robots)
        return replace(self, setup=replace(setup, opponents=found))

    def changed(self, options: Mapping[str, Any]) -> "Staging":
        """Return this staging with an `opponent`, or with settings of the game, changed. Refuse any other option."""
        if not isinstance(options, Mapping):
            raise InputError(f"Expected as options a dictionary, not {type(options).__name__}.")
        asked = {str(name).removeprefix("game."): value for name, value in flattened(options).items() if name != PROBE}
        if strange := [name for name in asked if name.partition(".")[0] not in self.option_names]:
            raise unknown("option", strange[0], self.option_names)
        if not asked:
            return self
        setup, settings = self.setup, plain({name: value for name, value in asked.items() if name != OPPONENT})
        values = with_settings(setup.game_settings.model_dump(), settings)
        setup = replace(setup, game_settings=validated(setup.game.settings, values, "game"))
        new = replace(self, setup=setup, options=self.options | asked)
        if OPPONENT in asked:
            new = new._against(_listed(asked[OPPONENT]))
        if setup.meets_real_robots or new.setup.meets_real_robots:
            raise InputError("Battles against real robots take no options. Make another environment for them.")
        if OPPONENT not in asked:
            vars(new)["lineups"] = self.lineups  # opening the opponents again would take longer than many an episode
        if new.seats != self.seats:
            raise InputError(f"{', '.join(asked)} would change the number of agents. Make another environment.")
        return new

    @property
    def needs_one_thread(self) -> bool:
        """Whether a player runs outside compiled code: in a real game, or in a function that may keep a state."""
        return self.setup.meets_real_robots or any(map(calls_a_function, self.lineups))
