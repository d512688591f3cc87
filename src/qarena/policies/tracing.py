"""Following an observation through a graph, node by node, to the layers of one of our networks."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from onnx import NodeProto, TensorProto

from qarena.errors import InputError
from qarena.policies import operators
from qarena.policies.affine import Affine, Layers, pointwise
from qarena.policies.graph import STANDARD, Array, Graph, attributes, blaming, shown, widened

FLOATS = (TensorProto.FLOAT, TensorProto.DOUBLE)


class Picks(NamedTuple):
    """Results of ArgMax. Each number says which of the tracer's `scores` was searched."""

    numbers: Array


Value = Affine | Picks | Array


def _lacking(operator: str | bytes, use: str = "") -> InputError:
    if operator in operators.RANDOM:
        return InputError(
            f"It draws its action at random, with {operator!s}. Export the deterministic action, or the logits."
        )
    return InputError(f"It uses the operator {shown(operator)}{use}, which qarena lacks.")


class Tracer:
    """This works out one example of every tensor, for its shape, and then how the output follows from the input."""

    def __init__(self, graph: Graph, width: int, is_state: bool) -> None:
        """The input is `width` numbers. If it `is_state`, then it is the number of one of `width` states instead."""
        self.graph, self.layers, self._width, self._is_state = graph, Layers(width, graph.spend), width, is_state
        self.scores: list[Affine] = []
        graph.spend(math.prod(map(abs, graph.input_shape)) * width)
        self._examples = {graph.input.name: widened(graph.input_of(0))}
        self._runners: dict[str, Callable[..., list[Array]]] = {}  # by a node's first output

    def _example(self, name: str) -> Any:
        if name and name not in self._examples:
            self._examples[name] = self.graph.weight(name)
        return self._examples.get(name) if name else None

    def example(self, output: str) -> Array:
        """Return what an output is for one observation."""
        for node in (node for node in self.graph.nodes_behind(output) if node.output[0] not in self._runners):
            if node.op_type not in operators.KNOWN or node.domain not in STANDARD:
                raise _lacking(node.op_type)
            with blaming(f"Its {node.op_type} {shown(node.output[0])} cannot be worked out"):
                inputs = list(map(self._example, node.input))
                run = self._runners[node.output[0]] = self.graph.runner(node, inputs)
                self._examples.update(zip(filter(None, node.output), run(*inputs), strict=True))
        return np.asarray(self._example(output))

    def trace(self, output: str) -> Value:
        """Return how an output follows from the activations of `layers`, which grow by all that it needs."""
        self.example(output)
        values: dict[str, Value] = {self.graph.input.name: self._input()}
        for node in self.graph.nodes_behind(output, apart_from="Shape"):
            if node.op_type != "Shape" and values.keys() & set(node.input[: 1 if node.op_type == "CastLike" else None]):
                inputs = [values[name] if name in values else self._example(name) for name in node.input]
                with blaming(f"Its {node.op_type} {shown(node.output[0])} cannot be imported"):
                    values.update(zip(node.output, self._apply(node, inputs), strict=False))
        return values.get(output, self.example(output))

    def _input(self) -> Affine:
        if self._is_state:  # one activation is 1 at a time, so the first state can stand for "none"
            return Affine(1, np.stack([widened(self.graph.input_of(state)) for state in range(self._width)]))
        return self.layers.outputs(self.graph.input_shape)

    def _apply(self, node: NodeProto, inputs: list[Any]) -> Sequence[Value]:
        operator, first, run = node.op_type, inputs[0], self._runners[node.output[0]]
        varying = [each for each in inputs if isinstance(each, Affine)]
        if any(isinstance(each, Picks) for each in inputs):
            if varying or operator not in operators.MOVING | operators.PASSING:
                raise _lacking(operator, " on a chosen action")
            moved = [each.numbers if isinstance(each, Picks) else each for each in inputs]
            return [first] if operator in operators.PASSING else [Picks(each) for each in run(*moved)]
        if operator == "ArgMax":  # it may have a row for each part of the action
            rows = np.moveaxis(first.points, attributes(node).get("axis", 0) % first.points[0].ndim + 1, -1)
            count, example = len(self.scores), self._example(node.output[0])
            self.scores += [Affine(first.start, rows[(slice(None), *row)]) for row in np.ndindex(rows.shape[1:-1])]
            return [Picks(np.arange(count, len(self.scores)).reshape(example.shape))]
        if operator in operators.RISING:
            return [replace(first, rank_only=operator)]
        if operator in operators.SAME_FOR_ALL:
            return [Affine(first.start, np.zeros_like(self._example(node.output[0]))[None], operator)]
        if (ranked := max(each.rank_only for each in varying)) and operator not in operators.KEEPING_RANKS:
            raise _lacking(ranked, f" before {operator}")
        if self._is_state:  # a function of a state is a table, whatever the operator
            return pointwise(run, inputs)
        return self._apply_to_numbers(node, inputs, len(varying))

    def _apply_to_numbers(self, node: NodeProto, inputs: list[Any], varying: int) -> Sequence[Value]:
        operator, (first, *others), own = node.op_type, inputs, attributes(node)
        only_first = varying == 1 and isinstance(first, Affine)
        if operator in operators.PASSING and (operator != "Cast" or own["to"] in FLOATS):
            return [first]
        if operator in ("Gemm", "MatMul") and only_first and first.points[0].shape[:-1] == (1,) and others[0].ndim == 2:
            batch = first.points[:, 0]  # all points at once, which is far faster
            return [Affine(first.start, self.graph.runner(node, [batch, *others])(batch, *others)[0][:, None])]
        is_linear = only_first and operator in operators.LINEAR_IN_FIRST
        if is_linear or operator in operators.ADDING or (operator in ("Mul", "MatMul") and varying == 1):
            return pointwise(self._runners[node.output[0]], inputs)
        if operator == "Mul":
            return [self.layers.product(first, others[0])]
        if operator in operators.BENDING and only_first:
            return [operators.BENDING[operator](self.layers, first, own, *others)]
        raise _lacking(operator, " on numbers that depend on the observation")
