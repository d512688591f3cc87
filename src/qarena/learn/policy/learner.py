"""An imported policy as a learner. It is one of our networks, whose inputs are an environment's observation."""

from typing import Any, cast

import numpy as np

from qarena.core.axes import Space
from qarena.core.geometry import clamp
from qarena.core.records import Buffer, Record, Single
from qarena.core.seat import Seat
from qarena.errors import InputError
from qarena.learn.exploration import Exploration, choose
from qarena.learn.inputs import Encoder
from qarena.learn.learner import Learner, Mode, exploration_for
from qarena.learn.network.layers import NORMALISE, ForwardPass, Network, propagate
from qarena.learn.network.shapes import network_of
from qarena.learn.policy.observing import Observer, observe, observer_for
from qarena.learn.policy.settings import PolicyLearnerSettings
from qarena.learn.procedures import Procedure
from qarena.learn.settings import ExplorationSettings


class Policy(Record):
    observer: Observer
    network: Network
    actions: int  # of the task. A continuous policy has an output for each control instead


def play(policy: Policy, greedy: Exploration, forward_pass: ForwardPass, seat: Seat) -> None:
    """Take the action with the highest output."""
    observe(policy.observer, seat, forward_pass.activations)
    propagate(policy.network, forward_pass)
    seat.action = choose(greedy, forward_pass.options, seat)


def set_controls(policy: Policy, forward_pass: ForwardPass, seat: Seat) -> None:
    """Take the outputs as the controls."""
    observe(policy.observer, seat, forward_pass.activations)
    propagate(policy.network, forward_pass)
    seat.continuous = True
    for control in range(policy.network.actions):
        seat.controls[control] = clamp(forward_pass.options.values[control], -1.0, 1.0)


def guess(policy: Policy, uniform: Exploration, forward_pass: ForwardPass, seat: Seat) -> None:
    """Take any action, as the untrained control does."""
    options = forward_pass.options
    options.count = policy.actions
    for action in range(options.count):
        options.values[action] = 0.0
    seat.action = choose(uniform, options, seat)


def bare_choice(space: Space, decision: Procedure, cause: str) -> dict[str, Any]:
    """Explain a choice that has no values behind it. Continuous `controls` are given in the task's units."""
    seat = cast(Seat, decision.records[-1])
    shares = zip(space.controls.items(), seat.controls, strict=False) if seat.continuous else ()
    controls = {name: each.low + (share + 1) * (each.high - each.low) / 2 for (name, each), share in shares}
    return {
        "observation": dict(zip(space.axes, seat.observation, strict=False)),
        "action": ", ".join(f"{name} {value:.2f}" for name, value in controls.items()) or space.actions[seat.action],
        "controls": controls,
        "cause": cause,
        "options": [],
        "rules": [],
        "cases": [],
        "followed_case": False,
    }


class PolicyLearner(Learner):
    """This plays a policy that was trained elsewhere. Its one array is `parameters`."""

    settings: PolicyLearnerSettings

    def __init__(self, space: Space, settings: PolicyLearnerSettings, seed: int) -> None:
        super().__init__(space, settings, seed)
        own = settings.policy
        if not own.layers:
            raise InputError("learner.values = policy is for the runs that `qarena import POLICY.onnx` makes.")
        observer = observer_for(space, own.observations, own.info_features)
        self.network = network = network_of(Encoder(width=observer.width), [layer.shape() for layer in own.layers])
        # Compiled code indexes by these unchecked.
        if network.actions != len(space.controls if own.continuous else space.actions) or any(
            layer.start < 0 or (layer.kind == NORMALISE and layer.inputs != layer.outputs) for layer in network.layers
        ):
            raise InputError("learner.policy.layers do not fit each other, or the task's actions.")
        self.arrays = {"parameters": np.zeros(len(network.parameters), np.float32)}
        network.parameters = Buffer[Single](self.arrays["parameters"])
        self._policy = Policy(observer=observer, network=network, actions=len(space.actions))
        self.reads_bins, self.sets_controls = own.observations == "discrete", own.continuous

    def decision(self, seat: Seat, mode: Mode) -> Procedure:
        if mode is Mode.LEARN:
            raise InputError("An imported policy cannot learn here. Train it further in its own trainer.")
        forward_pass = ForwardPass(activations=Buffer[float].of(self.network.units))
        if mode is Mode.GREEDY and self.sets_controls:
            return Procedure(set_controls, (self._policy, forward_pass, seat))
        exploration = exploration_for(ExplorationSettings(), mode)
        return Procedure(play if mode is Mode.GREEDY else guess, (self._policy, exploration, forward_pass, seat))

    def explain(self, decision: Procedure) -> dict[str, Any]:
        if decision.function is set_controls:
            return bare_choice(self.space, decision, "The imported policy sets these controls.")
        return super().explain(decision) | {"values_are": "The imported policy's score for each action"}

    def as_network(self) -> Network:
        return self.network
