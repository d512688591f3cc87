"""Tensors that follow from a network's activations by weights and biases alone, and the layers that are made of them.

Whatever is linear merges into such a tensor, however a file spells it. Only a function that bends makes a layer.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from qarena.errors import InputError
from qarena.learn.policy.settings import MAX_LAYERS, Function, LayerSettings
from qarena.policies.graph import Array


@dataclass(frozen=True)
class Affine:
    """`points[0]` is the tensor when all activations are 0, and `points[1 + n]` when only activation `start + n` is 1.

    So a linear operator is applied by applying it to each point.
    """

    start: int
    points: Array
    rank_only: str = ""
    """The operator, such as Softmax, after which only the order of its numbers is right."""

    @property
    def end(self) -> int:
        return self.start + len(self.points) - 1

    def at(self, activation: int) -> Array:
        """Return the tensor when only this activation is 1."""
        return np.asarray(self.points[1 + activation - self.start if self.start <= activation < self.end else 0])

    def scaled(self, factor: Array | float, shift: Array | float = 0.0) -> "Affine":
        """Return `self * factor + shift`."""
        return Affine(self.start, self.points * factor + shift, self.rank_only)


def pointwise(function: Callable[..., Sequence[Array]], inputs: Sequence[Affine | Array | None]) -> list[Affine]:
    """Apply a function that is linear in those of its inputs that vary, and that has a list of results."""
    varying = [each for each in inputs if isinstance(each, Affine)]
    start, end = min(each.start for each in varying), max(each.end for each in varying)
    points = [function(*(e.at(n) if isinstance(e, Affine) else e for e in inputs)) for n in (-1, *range(start, end))]
    rank_only = max(each.rank_only for each in varying)
    return [Affine(start, np.stack(result), rank_only) for result in zip(*points, strict=True)]


class Layers:
    """The layers of a network as it is being made."""

    def __init__(self, inputs: int, spend: Callable[[int], None]) -> None:
        self.settings: list[LayerSettings] = []
        self.parameters: list[Array] = []
        self._spend, self._last, self._end = spend, 0, inputs  # where the last layer's outputs start and end

    def outputs(self, shape: tuple[int, ...]) -> Affine:
        """Return the last layer's outputs, or at first the network's inputs."""
        count = self._end - self._last
        self._spend(count * count)
        return Affine(self._last, np.eye(count + 1, count, -1).reshape(-1, *shape))

    def _append(self, layer: LayerSettings, *parameters: Array) -> None:
        if len(self.settings) == MAX_LAYERS:
            raise InputError(f"The network has over the limit of {MAX_LAYERS} layers.")
        self.settings.append(layer)
        self.parameters += [each.ravel() for each in parameters]
        self._last, self._end = self._end, self._end + layer.outputs

    def add(self, function: Function, tensor: Affine) -> Affine:
        """Add a layer that applies a function to each number of a tensor, and return its outputs."""
        points, first = tensor.points.reshape(len(tensor.points), -1), min(tensor.start, self._last)
        self._spend((self._end - first) * points.shape[1])
        weights = np.zeros((self._end - first, points.shape[1]))
        weights[tensor.start - first : tensor.end - first] = points[1:] - points[0]
        self._append(
            LayerSettings(function=function, outputs=points.shape[1], reach=self._last - first), weights, points[0]
        )
        return self.outputs(tensor.points.shape[1:])

    def normalise(self, tensor: Affine, epsilon: float) -> Affine:
        """Add layers that give a tensor the mean 0 and the variance 1."""
        count = self.add("identity", tensor).points[0].size
        self._append(
            LayerSettings(function="normalise", outputs=count, epsilon=epsilon), np.ones(count), np.zeros(count)
        )
        return self.outputs(tensor.points.shape[1:])

    def combine(self, function: Callable[..., Array], *tensors: Affine) -> Affine:
        """Return a linear function of tensors."""

        def counted(*points: Array) -> list[Array]:
            result = function(*points)
            self._spend(result.size)
            return [result]

        return pointwise(counted, tensors)[0]

    def product(self, left: Affine, right: Affine) -> Affine:
        """Multiply two tensors that both vary, since xy is ((x + y)² - (x - y)²) / 4."""
        squares = self.add("square", self.combine(lambda x, y: np.stack([x + y, x - y]), left, right))
        return self.combine(lambda both: (both[0] - both[1]) / 4, squares)

    def leaky(self, tensor: Affine, slope: Array | float) -> Affine:
        """Keep the numbers above 0, and multiply the others by `slope`."""
        sides = self.add("relu", self.combine(lambda x: np.stack([x, -x]), tensor))
        return self.combine(lambda both: both[0] - slope * both[1], sides)

    def clip(self, tensor: Affine, low: float, high: float) -> Affine:
        """Keep each number between two bounds, which may be infinite."""
        if np.isfinite([low, high]).all() and low < high:
            middle, half = (low + high) / 2, (high - low) / 2
            return self.add("clamp", tensor.scaled(1 / half, -middle / half)).scaled(half, middle)
        if low > -np.inf:
            tensor = self.add("relu", tensor.scaled(1.0, -low)).scaled(1.0, low)
        return self.add("relu", tensor.scaled(-1.0, high)).scaled(-1.0, high) if high < np.inf else tensor
