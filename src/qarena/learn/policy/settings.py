"""The `[learner.policy]` section of an imported run. `qarena import` writes it."""

from typing import Literal

from pydantic import Field

from qarena.core.settings import Settings
from qarena.learn.network import layers
from qarena.learn.network.shapes import MAX_PARAMETERS, Shape
from qarena.learn.policy.observing import Form
from qarena.learn.settings import LearnerSettings

MAX_LAYERS = 256
FUNCTIONS = {name: number for number, name in enumerate(layers.ACTIVATIONS)} | {
    "clamp": layers.CLAMP,
    "elu": layers.ELU,
    "softplus": layers.SOFTPLUS,
    "erf": layers.ERF,
    "square": layers.SQUARE,
}
NORMALISE = "normalise"
Function = Literal["identity", "relu", "tanh", "sigmoid", "clamp", "elu", "softplus", "erf", "square", "normalise"]


class LayerSettings(Settings):
    """A layer weighs its inputs and applies a function, or else it normalises them."""

    function: Function
    outputs: int = Field(ge=1, le=MAX_PARAMETERS)
    reach: int = Field(0, ge=0, le=MAX_PARAMETERS)
    epsilon: float = Field(1e-5, gt=0)

    def shape(self) -> Shape:
        """Return the layer as a network takes it."""
        if self.function == NORMALISE:
            return Shape(layers.NORMALISE, self.outputs, epsilon=self.epsilon)
        return Shape(layers.DENSE, self.outputs, FUNCTIONS[self.function], reach=self.reach)


class PolicySettings(Settings):
    """These settings say what an imported policy sees, and what its outputs mean."""

    observations: Form = Field("scaled", description="Imported policy: the form of its observations.")
    info_features: int = Field(0, ge=0, description="Imported policy: how many of the last features it does not see.")
    continuous: bool = Field(False, description="Imported policy: whether it sets continuous controls.")
    layers: list[LayerSettings] = Field([], max_length=MAX_LAYERS, description="Imported policy: its layers.")


class PolicyLearnerSettings(LearnerSettings):
    """These are the settings of a policy that was trained elsewhere."""

    policy: PolicySettings = Field({}, validate_default=True)
