"""One world as a PettingZoo parallel environment, with an agent for each robot that learns."""

import copy
from collections.abc import Mapping
from typing import Any

import pettingzoo
from gymnasium import spaces
from gymnasium.utils import EzPickle, seeding

from qarena.envs.stepping import NEVER
from qarena.envs.worlds import RENDER_MODES, Worlds, check_count
from qarena.errors import InputError
from qarena.games.game import MAX_SEATS

ByAgent = dict[str, Any]


class ParallelEnv(pettingzoo.ParallelEnv, EzPickle):  # type: ignore[misc]
    """A step runs until any agent has to decide. A robot that has died gets one last step, and then leaves `agents`.

    Agents decide together unless their task has `due` or `terminal`. One whose `info["due"]` is False keeps its last
    observation, is paid at its next decision, and has its action ignored.
    """

    def __init__(self, learners: int, **arguments: Any) -> None:
        EzPickle.__init__(self, learners, **arguments)
        check_count("learners", learners, MAX_SEATS)
        self.worlds = worlds = Worlds(1, learners, NEVER, **arguments)
        self.render_mode = worlds.render_mode
        name = f"qarena_{worlds.setup.game.name}_v0"
        self.metadata = {"name": name, "render_modes": RENDER_MODES, "render_fps": worlds.render_fps}
        self._seats = {f"robot_{seat}": seat for seat in range(worlds.batch.seats)}
        self.possible_agents = list(self._seats)
        self.agents: list[str] = []
        self.observation_spaces = {agent: copy.deepcopy(worlds.now.space) for agent in self._seats}
        self.action_spaces = {agent: copy.deepcopy(worlds.action_space) for agent in self._seats}

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[ByAgent, ByAgent]:
        self.worlds.reset([seed], seeding.np_random(seed)[0])
        self.agents = list(self._seats)
        return self._observations(), self._infos()

    def step(self, actions: Mapping[str, Any]) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        worlds = self.worlds
        if not (isinstance(actions, Mapping) and set(self.agents) <= set(actions) <= set(self._seats)):
            raise InputError(f"Expected a dictionary with an action for each of {self.agents}, not {actions!r}.")
        for agent in self.agents:
            worlds.choose((0, self._seats[agent]), actions[agent])
        worlds.step()
        rewards, terminated, truncated = {}, {}, {}
        for agent in self.agents:
            seat = self._seats[agent]
            rewards[agent] = worlds.rewards.item(seat)
            terminated[agent], truncated[agent] = worlds.terminated.item(seat), worlds.truncated.item(seat)
        observations, infos = self._observations(), self._infos()
        self.agents = [agent for agent in self.agents if worlds.playing.item(self._seats[agent])]
        return observations, rewards, terminated, truncated, infos

    def _observations(self) -> ByAgent:
        return {agent: self.worlds.now.values[0, self._seats[agent]].copy() for agent in self.agents}

    def _infos(self) -> ByAgent:
        return {agent: self._info(self._seats[agent]) for agent in self.agents}

    def _info(self, seat: int) -> dict[str, Any]:
        worlds, player = self.worlds, seat // self.worlds.team_size
        info = {"due": worlds.due.item(seat)} | worlds.now.info((0, seat), seat)
        if worlds.ended.item():
            info |= {"won": worlds.winners.item() == player, "score": worlds.scores.item(player)}
        return info

    def render(self) -> Any:
        return self.worlds.render()[0]

    def close(self) -> None:
        self.worlds.close()
