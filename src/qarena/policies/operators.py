"""ONNX's operators, by what each does to a tensor that depends on the observation."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from qarena.policies.affine import Affine, Layers

MOVING = {"Concat", "Expand", "Flatten", "Gather", "Reshape", "Slice", "Split", "Squeeze", "Transpose", "Unsqueeze"}
PASSING = {"Cast", "CastLike", "Dropout", "Identity"}
ADDING = {"Add", "Concat", "Sub", "Sum"}
"""These are linear in all their inputs together."""
LINEAR_IN_FIRST = MOVING | {"BatchNormalization", "Div", "Gemm", "MatMul", "Mul", "Neg", "ReduceMean", "ReduceSum"}
RISING = {"Exp", "Log", "LogSoftmax", "Softmax"}
"""These keep the order of the actions, which is all that a greedy choice needs."""
SAME_FOR_ALL = {"ReduceLogSumExp", "ReduceMax"}
"""These give one number for all the actions, so taking it away keeps their order too."""
KEEPING_RANKS = MOVING | PASSING | ADDING
OF_CONSTANTS = {"Constant", "ConstantOfShape", "Equal", "OneHot", "Range", "Reciprocal", "Shape", "Sqrt", "Where"}
"""These serve only for constants, and for a state's number."""
RANDOM = {"Bernoulli", "Multinomial", "RandomNormal", "RandomNormalLike", "RandomUniform", "RandomUniformLike"}
LARGEST = 1e30
"""Exporters write the largest float for a bound that is missing."""


def _clip(layers: Layers, x: Affine, own: Mapping[str, Any], low: Any = None, high: Any = None) -> Affine:
    low, high = (
        own.get("min", -math.inf) if low is None else low.item(),
        own.get("max", math.inf) if high is None else high.item(),
    )
    return layers.clip(x, low if low > -LARGEST else -math.inf, high if high < LARGEST else math.inf)


def _elu(layers: Layers, x: Affine, alpha: float) -> Affine:
    bent = layers.add("elu", x)
    return bent if alpha == 1 else layers.leaky(bent, alpha)


def _gelu(layers: Layers, x: Affine, own: Mapping[str, Any]) -> Affine:
    if own.get("approximate") != b"tanh":
        return layers.product(x, layers.add("erf", x.scaled(0.5**0.5)).scaled(0.5, 0.5))
    inner = layers.product(x, layers.add("square", x).scaled(0.044715, 1.0)).scaled(math.sqrt(2 / math.pi))
    return layers.product(x, layers.add("tanh", inner).scaled(0.5, 0.5))


def _layer_normalisation(layers: Layers, x: Affine, own: Mapping[str, Any], gains: Any, shifts: Any = None) -> Affine:
    if math.prod(x.points[0].shape[own.get("axis", -1) :]) != x.points[0].size:
        raise ValueError("it has several rows. Export the policy for a batch of one observation")
    return layers.normalise(x, own.get("epsilon", 1e-5)).scaled(gains, 0.0 if shifts is None else shifts)


def _power(layers: Layers, x: Affine, own: Mapping[str, Any], exponent: Any) -> Affine:
    if not np.isin(exponent, (2, 3)).all() or exponent.size != 1:
        raise ValueError("qarena has only the powers 2 and 3")
    square = layers.add("square", x)
    return square if exponent == 2 else layers.product(x, square)


BENDING: dict[str, Callable[..., Affine]] = {
    "Abs": lambda layers, x, own: layers.leaky(x, -1.0),
    "Clip": _clip,
    "Elu": lambda layers, x, own: _elu(layers, x, own.get("alpha", 1.0)),
    "Erf": lambda layers, x, own: layers.add("erf", x),
    "Gelu": _gelu,
    "LayerNormalization": _layer_normalisation,
    "LeakyRelu": lambda layers, x, own: layers.leaky(x, own.get("alpha", 0.01)),
    "Mish": lambda layers, x, own: layers.product(x, layers.add("tanh", layers.add("softplus", x))),
    "Pow": _power,
    "PRelu": lambda layers, x, own, slopes: layers.leaky(x, slopes),
    "Relu": lambda layers, x, own: layers.add("relu", x),
    "Selu": lambda layers, x, own: _elu(layers, x, own.get("alpha", 1.67326319)).scaled(own.get("gamma", 1.05070102)),
    "Sigmoid": lambda layers, x, own: layers.add("sigmoid", x),
    "Softplus": lambda layers, x, own: layers.add("softplus", x),
    "Tanh": lambda layers, x, own: layers.add("tanh", x),
}
"""Each is given the layers so far, its first input, its attributes, and its other inputs, which are constant."""

KNOWN = {*PASSING, *ADDING, *LINEAR_IN_FIRST, *RISING, *SAME_FOR_ALL, *OF_CONSTANTS, *BENDING, "ArgMax"}
