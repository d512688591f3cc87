"""Worlds in mid-episode as plain data, so that an environment can be copied or pickled."""

from typing import TYPE_CHECKING, Any, NamedTuple

from qarena.errors import InputError
from qarena.lab.arena.players import TaskPlayer
from qarena.lab.arena.snapshot import Snapshot

if TYPE_CHECKING:
    from qarena.envs.worlds import Worlds

Options = dict[int, dict[str, Any]]


def _snapshot(worlds: "Worlds") -> Snapshot:
    players = {id(player): player for stage in worlds.arena.stages for player in stage.players}.values()
    learners = [player.learner for player in players if isinstance(player, TaskPlayer) and player.learner]
    return Snapshot([worlds.batch, *worlds.arena.records()], [a for each in learners for a in each.arrays.values()])


class Moment(NamedTuple):
    """All that has happened to some worlds since they were made."""

    options: Options  # by world: those in force, and those that wait for its next episode
    coming: Options
    layout: str = ""  # empty before the first reset
    memory: tuple[bytes, ...] = ()

    @classmethod
    def of(cls, worlds: "Worlds") -> "Moment":
        options = {number: staging.options for number, staging in enumerate(worlds.stagings) if staging.options}
        coming = {number: staging.options for number, staging in worlds.coming.items()}
        if not worlds.seeded:
            return cls(options, coming)
        if not worlds.arena.can_be_restored:
            raise InputError("A battle in a real game cannot be copied. Copy the environment before its first reset.")
        snapshot = _snapshot(worlds)
        return cls(options, coming, snapshot.layout, tuple(part.tobytes() for part in snapshot.parts))

    def restore(self, worlds: "Worlds") -> None:
        """Bring new worlds, made with the same arguments, to this moment."""
        distinct = {id(options): options for options in (*self.options.values(), *self.coming.values())}
        stagings = {key: worlds.first_staging.changed(options) for key, options in distinct.items()}
        worlds.restage({number: stagings[id(options)] for number, options in self.options.items()})
        worlds.coming = {number: stagings[id(options)] for number, options in self.coming.items()}
        if not self.layout:
            return
        snapshot, worlds.seeded = _snapshot(worlds), True
        if snapshot.layout != self.layout:
            raise InputError("This environment was pickled with another task, or by another version of qarena.")
        for part, stored in zip(snapshot.parts, self.memory, strict=True):
            part.data[:] = stored
