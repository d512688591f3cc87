"""The network as a learner."""

import abc
import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qarena.core.axes import Space
from qarena.core.random import Rng, derive
from qarena.core.records import Buffer, Single, as_array, field_view
from qarena.core.seat import Seat
from qarena.learn.exploration import Options
from qarena.learn.learner import Learner, Mode, Progress, exploration_for
from qarena.learn.network.batches import new_batch
from qarena.learn.network.dqn import PendingDecisions, ReplayTraining, train, update
from qarena.learn.network.fitting import fit
from qarena.learn.network.layers import ForwardPass, Network, play
from qarena.learn.network.monitor import Monitor, end_round, new_monitor
from qarena.learn.network.optimisers import Optimiser, new_optimiser
from qarena.learn.network.pqn import Pqn
from qarena.learn.network.replay_memory import check_replay, new_replay
from qarena.learn.network.rollouts import check_rollouts
from qarena.learn.network.settings import NetworkLearnerSettings
from qarena.learn.network.shapes import new_network
from qarena.learn.procedures import Procedure
from qarena.learn.returns import ReturnQueue
from qarena.learn.streams import EXAMPLES_STREAM
from qarena.learn.table_cells import table_of
from qarena.learn.targets import UPDATE_RULES


class NetworkLearner(Learner):
    """This learner keeps a network. Its arrays are `parameters`, `value_scale`, and after a fit `fit_errors`.

    Its subclasses differ in how the network learns.
    """

    settings: NetworkLearnerSettings
    figures = ("change", "loss")

    def __init__(self, space: Space, settings: NetworkLearnerSettings, seed: int) -> None:
        super().__init__(space, settings, seed)
        self.network = new_network(space, settings.network, settings.initial_value, seed)
        self.reads_bins = settings.network.inputs == "bins"
        # Arrays that own their memory, since callers may keep them longer than the network.
        parameters, scale = as_array(self.network.parameters).copy(), as_array(self.network.scale).copy()
        self.network.parameters, self.network.scale = Buffer[Single](parameters), Buffer[float](scale)
        self.arrays = {"parameters": parameters, "value_scale": scale}
        if settings.network.from_table:
            self.arrays["fit_errors"] = np.zeros(settings.network.epochs)

    def as_network(self) -> Network:
        return self.network

    def start_from(self, other: Learner) -> None:
        """Fit the network to the cells that another learner's table has learned."""
        table = table_of(other, self.space)
        self.arrays["fit_errors"][:] = fit(self.network, self.settings.network, *table, self.seed)

    @functools.cached_property
    def optimiser(self) -> Optimiser:
        return new_optimiser(self.settings.network, len(self.network.parameters))

    @functools.cached_property
    def monitor(self) -> Monitor:
        return new_monitor(self.network, self.settings.gamma, self.settings.initial_value)

    def experience(self) -> dict[str, NDArray[Any]]:
        return {
            "optimiser_steps": field_view(self.optimiser, "steps"),
            "optimiser_means": as_array(self.optimiser.means),
            "optimiser_squares": as_array(self.optimiser.squares),
            "largest_return": field_view(self.monitor, "largest_return"),
        }

    def decision(self, seat: Seat, mode: Mode) -> Procedure:
        if mode is Mode.LEARN:
            return self.learning_decision(seat)
        return Procedure(play, (self.network, exploration_for(self.settings, mode), self._forward_pass(), seat))

    @abc.abstractmethod
    def learning_decision(self, seat: Seat) -> Procedure:
        """Return the `decision` of a seat that learns."""

    def report(self, progress: Progress) -> Procedure:
        return Procedure(end_round, (self.monitor, self.network, progress))

    def _forward_pass(self) -> ForwardPass:
        return ForwardPass(activations=Buffer[float].of(self.network.units))


class PqnLearner(NetworkLearner):
    """This network learns by PQN, on all cores."""

    def merger(self, shards: int, worlds: int) -> Pqn:
        check_rollouts(self.network, worlds * self.settings.network.rollout)
        return Pqn(self.network, self.optimiser, self.monitor, self.settings, self.seed, shards)

    @functools.cached_property
    def _outside_shards(self) -> Pqn:
        return self.merger(1, 1)

    def learning_decision(self, seat: Seat) -> Procedure:
        return self._outside_shards.lone_decision(seat)


class ReplayLearner(NetworkLearner):
    """This network learns from a replay memory."""

    def __init__(self, space: Space, settings: NetworkLearnerSettings, seed: int) -> None:
        super().__init__(space, settings, seed)
        check_replay(self.network, settings.network.replay)

    @functools.cached_property
    def training(self) -> ReplayTraining:
        network, own = self.network, self.settings.network
        parameters, room = self.arrays["parameters"], min(own.batch, own.replay)
        training = ReplayTraining(
            network=network,
            update_rule=UPDATE_RULES.index(self.settings.rule),
            gamma=self.settings.gamma,
            rate=own.rate_schedule(),
            keep=own.keep,
            update_every=own.update_every,
            warm_up=own.warm_up,
            target_every=own.target_every,
            replay=new_replay(network, own.replay, Rng(state=derive(self.seed, EXAMPLES_STREAM))),
            batch=new_batch(network, room, own.huber),
            target_parameters=Buffer[Single](parameters.copy() if own.target_every else parameters),
            next_values=Buffer[float].of(room * network.actions),
            own_next_values=Buffer[float].of(room * network.actions),
        )
        exploration = exploration_for(self.settings, Mode.LEARN)
        training.update = Procedure(update, (training, exploration, self.optimiser, self.monitor)).link()
        return training

    def experience(self) -> dict[str, NDArray[Any]]:
        training, replay = self.training, self.training.replay
        columns = ("inputs", "actions", "returns", "discounts", "next_inputs", "next_actions", "next_forbidden")
        views = {f"replay_{column}": as_array(getattr(replay, column)) for column in columns}
        if training.target_every:
            views["target_parameters"] = as_array(training.target_parameters)
        views |= {"replay_stored": field_view(replay, "stored"), "replay_rng": field_view(replay.rng, "state")}
        return views | super().experience()

    def learning_decision(self, seat: Seat) -> Procedure:
        steps = self.settings.network.steps
        inputs = Buffer[Single].of(steps * self.network.encoder.width)
        pending = PendingDecisions(forward_pass=self._forward_pass(), queue=ReturnQueue(steps=steps), inputs=inputs)
        return Procedure(train, (self.training, exploration_for(self.settings, Mode.LEARN), pending, seat))

    def options(self, decision: Procedure) -> Options:
        kept = decision.records[2]
        return kept.forward_pass.options if isinstance(kept, PendingDecisions) else super().options(decision)


def network_learner(space: Space, settings: NetworkLearnerSettings, seed: int) -> NetworkLearner:
    """Make the learner of the method that the settings name."""
    return (PqnLearner if settings.network.method == "pqn" else ReplayLearner)(space, settings, seed)
