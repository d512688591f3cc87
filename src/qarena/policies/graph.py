"""An ONNX file, read as untrusted input. Each node is worked out alone, once the size of its result is known."""

import contextlib
import math
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper
from onnx.reference import ReferenceEvaluator

from qarena.errors import InputError
from qarena.files.disk import read_limited

MAX_BYTES = 32_000_000
MAX_NODES = 5000
MAX_NUMBERS = 50_000_000
"""So many numbers may be worked out while a file is read, which bounds both the time and the memory."""
CALL_NUMBERS = 250
"""Working out a node counts as at least so many."""
LONGEST_SHAPE = 64
STANDARD = ("", "ai.onnx")

Array = NDArray[Any]


def shown(text: str | bytes) -> str:
    """Return a name from the file, fit for a message."""
    return repr(text[:60]) if not (isinstance(text, str) and text.isidentifier() and len(text) < 60) else text


@contextlib.contextmanager
def blaming(what: str) -> Iterator[None]:
    """The libraries raise errors of many kinds at a damaged file."""
    try:
        with np.errstate(all="ignore"):
            yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(f"{what} ({' '.join(str(error).split())[:200] or type(error).__name__}).") from None


def widened(numbers: Any) -> Array:
    """Return an array with its floats in 64 bits, so that nothing is lost while layers are merged."""
    array = np.asarray(numbers)
    if array.dtype.kind not in "fiub":
        raise InputError(f"It has numbers of the type {array.dtype}. Export the policy in float32.")
    return array.astype(np.float64, copy=False) if array.dtype.kind == "f" else array


def attributes(node: NodeProto) -> dict[str, Any]:
    """Return the attributes of a node by their names."""
    return {attribute.name: helper.get_attribute_value(attribute) for attribute in node.attribute}


def _stored(tensor: TensorProto) -> Array:
    if tensor.data_location == TensorProto.EXTERNAL or tensor.external_data:
        raise InputError(
            "Its weights are in a second file. Export it as one, with torch.onnx.export(..., external_data=False)."
        )
    return widened(numpy_helper.to_array(tensor))


class Graph:
    """The nodes of a model that has one input."""

    def __init__(self, path: Path) -> None:
        content = read_limited(path, MAX_BYTES)
        with blaming(f"{path}: it is damaged, or it is no ONNX model"):
            self.model = onnx.load_model_from_string(content)
            self.opset = max(each.version for each in self.model.opset_import if each.domain in STANDARD)
        graph, self._spent = self.model.graph, 0
        if len(graph.node) > MAX_NODES:
            raise InputError(f"{path}: it has {len(graph.node):,} nodes, and the limit is {MAX_NODES:,}.")
        self.weights = {tensor.name: tensor for tensor in graph.initializer}
        inputs = [each for each in graph.input if each.name not in self.weights]
        if len(inputs) != 1 or not graph.output:
            names = ", ".join(shown(each.name) for each in inputs[:8]) or "none"
            raise InputError(
                f"{path}: a policy has one input, the observation, and an output. Its inputs are: {names}."
            )
        (self.input,) = inputs
        self.outputs = [each.name for each in graph.output]

    @property
    def input_shape(self) -> tuple[int, ...]:
        """The shape of its input, with 1 for each size that it leaves open."""
        return tuple(size.dim_value or 1 for size in self.input.type.tensor_type.shape.dim)

    def input_of(self, numbers: Any) -> Array:
        """Return an observation in the shape and the type of its input. A whole batch gets copies of it."""
        kind = helper.tensor_dtype_to_np_dtype(self.input.type.tensor_type.elem_type)
        return np.resize(numbers, self.input_shape).astype(kind)

    def weight(self, name: str) -> Array:
        """Return a stored tensor."""
        if name not in self.weights:
            raise InputError(f"It is damaged: nothing gives {shown(name)}.")
        return _stored(self.weights[name])

    def nodes_behind(self, output: str, apart_from: str = "") -> list[NodeProto]:
        """Return the nodes that an output depends on, in their order, without looking behind one operator."""
        wanted, found = {output}, []
        for node in reversed(self.model.graph.node):
            if wanted.intersection(node.output):
                found.append(node)
                wanted.update(filter(None, node.input) if node.op_type != apart_from else ())
        return found[::-1]

    def part_behind(self, output: str) -> onnx.ModelProto:
        """Return the model without all that this output does not need."""
        nodes = self.nodes_behind(output)
        used = {name for node in nodes for name in node.input}
        weights = [tensor for name, tensor in self.weights.items() if name in used]
        graph = helper.make_graph(nodes, "policy", [self.input], [helper.make_empty_tensor_value_info(output)], weights)
        return helper.make_model(graph, opset_imports=self._opsets(), ir_version=self.model.ir_version)

    def _opsets(self) -> list[onnx.OperatorSetIdProto]:
        return [helper.make_opsetid("", self.opset)]

    def spend(self, numbers: int) -> None:
        """Count work that is about to be done, and refuse too much."""
        self._spent += max(numbers, CALL_NUMBERS)
        if self._spent > MAX_NUMBERS:
            raise InputError(f"The network is too large: reading it takes over the limit of {MAX_NUMBERS:,} numbers.")

    def runner(self, node: NodeProto, examples: Sequence[Array | None]) -> Callable[..., list[Array]]:
        """Return a function that works out a node, for inputs of the same shapes as these."""
        for attribute in node.attribute:
            if attribute.HasField("t"):
                _stored(attribute.t)
        given = {name: each for name, each in zip(node.input, examples, strict=True) if each is not None}
        kinds = {
            n: helper.make_tensor_type_proto(helper.np_dtype_to_tensor_dtype(a.dtype), a.shape)
            for n, a in given.items()
        }
        sizes = {name: numpy_helper.from_array(each) for name, each in given.items() if each.size <= LONGEST_SHAPE}
        schema = onnx.defs.get_schema(node.op_type, self.opset)
        results = onnx.shape_inference.infer_node_outputs(schema, node, kinds, sizes, opset_imports=self._opsets())
        tensors = [results[name].tensor_type for name in node.output if name]
        if not all(t.HasField("shape") and all(size.HasField("dim_value") for size in t.shape.dim) for t in tensors):
            raise ValueError("the shape of its result is not fixed")
        cost = sum(math.prod(max(size.dim_value, 1) for size in tensor.shape.dim) for tensor in tensors)
        cost += sum(each.size for each in given.values())
        self.spend(cost)
        evaluator = ReferenceEvaluator(helper.make_graph([node], "", [], []), opsets={"": self.opset})

        def run(*inputs: Array | None) -> list[Array]:
            self.spend(cost)
            feeds = {name: each for name, each in zip(node.input, inputs, strict=True) if each is not None}
            return [widened(each) for each in evaluator.run(list(filter(None, node.output)), feeds)]

        return run
