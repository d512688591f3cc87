"""A run's network as an ONNX file."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from qarena.core.axes import Space
from qarena.errors import InputError
from qarena.files.disk import write_for_user
from qarena.lab.opponents.robot_file import RobotFile
from qarena.lab.runs.run import Run
from qarena.learn.network import layers
from qarena.learn.network.layers import Layer, Network
from qarena.learn.network.shapes import matrices

OPSET, IR_VERSION = 17, 8
"""The first with LayerNormalization, so that old runtimes can read the file."""
INPUT = "observation"
OPERATORS = {
    layers.RELU: "Relu",
    layers.TANH: "Tanh",
    layers.SIGMOID: "Sigmoid",
    layers.ELU: "Elu",
    layers.SOFTPLUS: "Softplus",
    layers.ERF: "Erf",
}


class _Writer:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.weights: list[TensorProto] = []

    def node(self, operator: str, *inputs: Any, output: str = "", **attributes: Any) -> str:
        """Add a node, and return the name of its output. An input is a name, or numbers to store."""
        names = [each if isinstance(each, str) else self._stored(each) for each in inputs]
        output = output or f"{operator.lower()}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _stored(self, numbers: Any) -> str:
        self.weights.append(numpy_helper.from_array(np.asarray(numbers, np.float32), f"weights_{len(self.weights)}"))
        return self.weights[-1].name

    def joined(self, names: list[str]) -> str:
        return self.node("Concat", *names, axis=1) if len(names) > 1 else names[0]

    def layer(self, layer: Layer, weights: Any, biases: Any, earlier: dict[int, str]) -> str:
        """Add a layer. `earlier` has the outputs of the layers before it, by where they start among the activations."""
        first = max(start for start in earlier if start <= layer.start)
        inputs = self.joined([name for start, name in earlier.items() if start >= first])
        if layer.kind == layers.NORMALISE:
            sums = self.node("LayerNormalization", inputs, weights[0], biases, epsilon=layer.epsilon)
        else:
            sums = self.node("Gemm", inputs, np.pad(weights, [(layer.start - first, 0), (0, 0)]), biases)
        if layer.activation_function == layers.CLAMP:
            return self.node("Clip", sums, -1, 1)
        if layer.activation_function == layers.SQUARE:
            return self.node("Mul", sums, sums)
        return self.node(OPERATORS[layer.activation_function], sums) if layer.activation_function in OPERATORS else sums


def model_of(network: Network, space: Space, is_continuous: bool) -> onnx.ModelProto:
    """Return a model from a batch of the network's inputs to `action`, and for discrete actions also to `values`."""
    writer, ends, earlier = _Writer(), list[str](), {0: INPUT}
    for number, (layer, (weights, biases)) in enumerate(zip(network.layers, matrices(network), strict=True)):
        outputs = earlier[layer.start + layer.inputs] = writer.layer(layer, weights, biases, earlier)
        if (number + 1) % network.depth == 0:
            ends, earlier = [*ends, outputs], {0: INPUT}
    shape: list[int | str] = ["batch", network.actions]
    if is_continuous:
        writer.node("Clip", writer.joined(ends), -1, 1, output="action")
        results = [helper.make_tensor_value_info("action", TensorProto.FLOAT, shape)]
    else:
        writer.node("Mul", writer.joined(ends), network.scale[0], output="values")
        writer.node("ArgMax", "values", output="action", axis=1, keepdims=0)
        results = [helper.make_tensor_value_info("values", TensorProto.FLOAT, shape)]
        results.append(helper.make_tensor_value_info("action", TensorProto.INT64, ["batch"]))
    given = helper.make_tensor_value_info(INPUT, TensorProto.FLOAT, ["batch", network.encoder.width])
    graph = helper.make_graph(writer.nodes, "policy", [given], results, writer.weights)
    opsets = [helper.make_opsetid("", OPSET)]
    model = helper.make_model(graph, producer_name="qarena", opset_imports=opsets, ir_version=IR_VERSION)
    helper.set_model_props(model, {"qarena.space": json.dumps(space.to_json())})
    return model


def export_onnx(run: Run | RobotFile, path: Path) -> Path:
    """Write the network of a run."""
    if not isinstance(run, Run) or (network := run.learner.as_network()) is None:
        raise InputError(
            f"{run.name} is not a single network of qarena's, or an imported policy, so it cannot be written as ONNX."
        )
    with write_for_user(path) as file:
        file.write(model_of(network, run.space, run.learner.sets_controls).SerializeToString())
    return path
