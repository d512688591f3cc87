"""One world as a PettingZoo parallel environment, with an agent for each robot that learns."""

import copy
from collections.abc import Mapping
from typing import Any

import numpy as np
import pettingzoo
from gymnasium import spaces
from gymnasium.utils import seeding
from numpy.typing import NDArray

from qarena.core.records import Record, fields
from qarena.envs.arguments import RENDER_MODES, Arguments
from qarena.envs.stepping import NEVER
from qarena.envs.worlds import Worlds
from qarena.errors import InputError

ByAgent = dict[str, Any]


def plain_data(value: Any) -> Any:
    """Return a copy of a record or a list, made of dictionaries, lists and numbers."""
    if isinstance(value, Record):
        return {name: plain_data(getattr(value, name)) for name in fields(type(value))}
    return value if isinstance(value, int | float) else list(map(plain_data, value))


class ParallelEnv(pettingzoo.ParallelEnv):  # type: ignore[misc]
    """A step runs until any agent has to decide. A robot that has died gets one last step, and then leaves `agents`.

    Agents decide together unless their task has `due` or `terminal`. One whose `info["due"]` is False keeps its last
    observation, is paid at its next decision, and has its action ignored.
    """

    def __init__(self, learners: int, **arguments: Any) -> None:
        self.worlds = worlds = Worlds(1, NEVER, Arguments.of({"learners": learners, "team": "apart"} | arguments))
        self.render_mode = worlds.arguments.render_mode
        name = f"qarena_{worlds.setup.game.name}_v0"
        self.metadata = {"name": name, "render_modes": RENDER_MODES, "render_fps": worlds.render_fps}
        kind = "robot" if worlds.rows.seats == 1 else "team"
        self._numbers = {f"{kind}_{number}": number for number in range(worlds.rows.agents)}
        self.possible_agents = list(self._numbers)
        self.agents: list[str] = []
        self.observation_spaces = {agent: copy.deepcopy(worlds.now.space) for agent in self._numbers}
        self.action_spaces = {agent: copy.deepcopy(worlds.actions.space) for agent in self._numbers}
        teams = list(worlds.first_staging.seats.values())[:: worlds.rows.seats]
        self.teams = dict(zip(self._numbers, teams, strict=True))
        """The number of each agent's team."""

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    @property
    def state_space(self) -> spaces.Space[Any]:
        return self.worlds.overview.space

    def state(self) -> NDArray[np.float32]:
        """Return one array for the whole round, as a central critic needs it."""
        return self.worlds.overview.states().ravel()

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[ByAgent, ByAgent]:
        self.worlds.reset([seed], seeding.np_random(seed)[0], options)
        self.agents = list(self._numbers)
        return self._observations(), {agent: self._info(self._numbers[agent]) for agent in self.agents}

    def step(self, actions: Mapping[str, Any]) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        worlds = self.worlds
        if not (isinstance(actions, Mapping) and set(self.agents) <= set(actions) <= set(self._numbers)):
            raise InputError(f"Expected a dictionary with an action for each of {self.agents}, not {actions!r}.")
        for agent in self.agents:
            worlds.actions.choose(self._numbers[agent], actions[agent])
        worlds.step()
        ended, playing = worlds.ended.item(), worlds.playing[0].tolist()
        earned, died = worlds.rewards[0].tolist(), worlds.terminated[0].tolist()
        rewards, terminated, truncated, infos = {}, {}, {}, {}
        for agent in self.agents:
            number = self._numbers[agent]
            rewards[agent], terminated[agent] = sum(earned[number]) / worlds.rows.seats, all(died[number])
            truncated[agent] = (ended or not any(playing[number])) and not terminated[agent]
            infos[agent] = self._info(number) | worlds.result(number)
        observations = self._observations()
        self.agents = [agent for agent in self.agents if not (terminated[agent] or truncated[agent])]
        return observations, rewards, terminated, truncated, infos

    def _observations(self) -> ByAgent:
        return {agent: self.worlds.now.values[0, self._numbers[agent]].copy() for agent in self.agents}

    def _info(self, number: int) -> dict[str, Any]:
        info = {"due": any(self.worlds.due[0, number].tolist())} | self.worlds.now.info(number)
        return info | self._message(number) if self.worlds.setup.task.message and self.worlds.rows.seats == 1 else info

    def _message(self, number: int) -> dict[str, Any]:
        """Return the last message that has come to a robot, by its fields, and the turns since it came."""
        stage, seat = self.worlds.arena.stages[0], self.worlds.batch.places[number]
        mind: Any = stage.seated[stage.world.seating[stage.world.lineup * stage.world.seats + seat]].memory
        body: Any = [body for team in stage.bodies for body in team][seat]
        return {"message": plain_data(mind.message), "message_age": body.silence}

    def render(self) -> Any:
        return self.worlds.render()[0]

    def close(self) -> None:
        self.worlds.close()
