"""From an ONNX file to a run that plays its policy."""

import itertools
import math
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import numpy as np
import onnxruntime

from qarena.core.axes import Angle, Axis, Range
from qarena.core.records import as_array
from qarena.core.settings import validated
from qarena.envs.actions import form_for
from qarena.envs.arguments import Arguments
from qarena.envs.ids import arguments_of
from qarena.errors import InputError
from qarena.lab.runs.contents import digest_of
from qarena.lab.runs.folders import check_free
from qarena.lab.runs.run import Run
from qarena.lab.task.task import Task
from qarena.lab.training.setup import Setup
from qarena.learn.learner import Agent, Mode
from qarena.learn.network.layers import ForwardPass
from qarena.learn.policy.learner import PolicyLearner
from qarena.learn.policy.observing import observer_for
from qarena.learn.policy.settings import PolicyLearnerSettings
from qarena.policies.affine import Affine
from qarena.policies.graph import Array, Graph, blaming, shown
from qarena.policies.tracing import Picks, Tracer

CHECKS = 500
TOLERANCE = 1e-3
"""Of a control, or of the largest score. onnxruntime adds up in 32 bits, and in another order."""


def import_policy(
    path: Path, out: Path, recipe: str, task: Any, settings: Mapping[str, Any], given: Mapping[str, Any]
) -> tuple[Run, Setup]:
    """Make a run of the policy in a file. `given` has those of the environment's arguments that were changed."""
    check_free(out)
    arguments = Arguments.of(arguments_of(recipe) | dict(given))
    setup = Setup.of(arguments.recipe, {**settings, "rounds": 0}, task)
    learner = read_policy(path, setup.task, arguments)
    changes = {
        "name": path.stem,
        "summary": f"Imported from {path.name}",
        "learner": learner.settings,
        "share_learner": True,
    }
    setup = replace(setup, recipe=setup.recipe.model_copy(update=changes), learners_code=None)
    return setup.create(out, learner, digest_of(learner)), setup


def read_policy(path: Path, task: Task, arguments: Arguments) -> PolicyLearner:
    """Return a learner that chooses as a file does in the environment with these arguments."""
    graph = Graph(path)
    try:
        with blaming("It cannot be read"):
            return _learner_of(graph, task, arguments.observations, arguments.actions, arguments.info_features)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _learner_of(graph: Graph, task: Task, observations: str, actions: str | None, noted: int) -> PolicyLearner:
    width, is_state = observer_for(task.space, observations, noted).width, observations == "discrete"
    _check_input(graph, task, observations, noted)
    tracer = Tracer(graph, width, is_state)
    output, form = _output_and_form(tracer, task, actions)
    tracer.layers.add("identity", _outputs(tracer, output, form, task))
    own = {"observations": observations, "info_features": noted, "continuous": form == "continuous"}
    settings = validated(
        PolicyLearnerSettings, {"values": "policy", "policy": own | {"layers": tracer.layers.settings}}
    )
    learner = PolicyLearner(task.space, settings, 0)
    learner.arrays["parameters"][:] = np.concatenate(tracer.layers.parameters)
    if not np.isfinite(learner.arrays["parameters"]).all():
        raise InputError("Some of its weights are not finite numbers.")
    _check_against_onnxruntime(graph, output, learner, _part_sizes(task, form))
    return learner


def _check_input(graph: Graph, task: Task, observations: str, noted: int) -> None:
    widths = {form: observer_for(task.space, form, noted).width for form in ("scaled", "raw")} | {"discrete": 1}
    width, shape = widths[observations], list(graph.input_shape)
    if (size := math.prod(shape)) == width:
        return
    if fitting := [form for form in widths if widths[form] == size]:
        cure = f"If it was trained on those that are {fitting[0]}, add --observations {fitting[0]}."
    elif shape and shape[-1] == width:
        cure = "Export it for a batch of one."
    elif size > width and size % width == 0:
        cure = 'A policy plays one robot, with no memory. Train a team\'s with team="apart".'
    else:
        cure = "Give the recipe and the settings of the environment that it was trained in."
    raise InputError(
        f"Its input has the shape {shape}, but the task's {observations} observations have {width}. {cure}"
    )


def _part_sizes(task: Task, form: str) -> list[int]:
    return task.part_sizes if form == "factored" else [len(task.space.actions)]


def _fits(example: Array, task: Task, form: str) -> bool:
    if form == "continuous":
        return example.dtype.kind == "f" and example.size == len(task.space.controls)
    sizes = _part_sizes(task, form)
    return example.size == (sum(sizes) if example.dtype.kind == "f" else len(sizes))


def _output_and_form(tracer: Tracer, task: Task, asked: str | None) -> tuple[str, str]:
    """Return the first output that has the size of an action, and the form of that action."""
    forms = {form_for(task, asked)}
    if not asked:
        forms |= {"discrete", "factored"} if len(task.part_sizes) > 1 else {"discrete"}
    shapes: list[str] = []
    for output in sorted(tracer.graph.outputs, key=lambda name: not str(name).startswith("action")):
        try:
            example = tracer.example(output)
        except InputError:
            if not shapes:  # a later output, such as the chance of the action, may well be beyond us
                raise
            break
        fitting = sorted(form for form in forms if _fits(example, task, form))
        if len(fitting) > 1:
            raise InputError(f"Its actions may be {' or '.join(fitting)}. Say which, with --actions.")
        if fitting:
            return output, fitting[0]
        shapes.append(str(list(example.shape)))
        if example.size > 1 or example.dtype.kind != "f":  # only the value of the state may come before the action
            break
    parts = f" in parts of {task.part_sizes}" if len(task.part_sizes) > 1 else ""
    controls = f"{len(task.space.controls)} controls, or " if task.space.controls else ""
    wanted = f"{controls}{len(task.space.actions)} actions{parts}"
    raise InputError(f"Its output has the shape {' or '.join(shapes)}, but the task has {wanted}.")


def _outputs(tracer: Tracer, output: str, form: str, task: Task) -> Affine:
    """Return the controls, or a score for each action. A factored action scores the sum of its parts."""
    value, sizes = tracer.trace(output), _part_sizes(task, form)
    if isinstance(value, Picks):
        scores = [tracer.scores[number] for number in value.numbers.ravel()]
        if (counts := [each.points[0].size for each in scores]) != sizes:
            raise InputError(f"It chooses among {counts} actions, but the task has {sizes}.")
    elif not isinstance(value, Affine) or tracer.example(output).dtype.kind != "f":
        raise InputError(f"Its output {shown(output)} is no action that depends on the observation.")
    elif form == "continuous":
        if value.rank_only:
            raise InputError(f"It uses the operator {value.rank_only} for its controls, which qarena lacks.")
        return value
    else:
        scores = [value]
    firsts = np.cumsum([0, *sizes[:-1]])
    chosen = np.array(list(itertools.product(*map(range, sizes)))) + firsts
    return tracer.layers.combine(lambda *parts: np.concatenate(parts, axis=None)[chosen].sum(axis=1), *scores)


def _any_value(axis: Axis, rng: np.random.Generator) -> float:
    if isinstance(axis, Range):
        return rng.uniform(axis.low, axis.high)
    return rng.uniform(-math.pi, math.pi) if isinstance(axis, Angle) else int(rng.integers(axis.size))


def _check_against_onnxruntime(graph: Graph, output: str, learner: PolicyLearner, sizes: list[int]) -> None:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 4
    # Its rewriting of graphs can crash the process, as at a LayerNormalization whose bias has an empty name.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    with blaming("onnxruntime cannot run it"):
        session = onnxruntime.InferenceSession(
            graph.part_behind(output).SerializeToString(), options, ["CPUExecutionProvider"]
        )
    agent, rng, own = Agent(learner, Mode.GREEDY), np.random.default_rng(0), learner.settings.policy
    forward_pass = cast(ForwardPass, agent.decision.records[-2])
    inputs = as_array(forward_pass.activations)[: learner.network.encoder.width]
    outputs = as_array(forward_pass.activations)[-learner.network.actions :]
    for _ in range(CHECKS):
        agent.start([_any_value(axis, rng) for axis in learner.space.axes.values()])
        observation = graph.input_of(inputs.argmax() if own.observations == "discrete" else inputs)
        theirs = session.run(None, {graph.input.name: observation})[0].ravel()
        if own.continuous:
            gap = np.abs(theirs.clip(-1, 1) - outputs.clip(-1, 1)).max()
        else:
            picks = (
                [p.argmax() for p in np.split(theirs, np.cumsum(sizes[:-1], dtype=int))]
                if theirs.dtype.kind == "f"
                else theirs
            )
            gap = (outputs.max() - outputs[np.ravel_multi_index(tuple(picks), sizes)]) / max(
                np.abs(outputs).max(), 1e-9
            )
        if not gap <= TOLERANCE:
            raise InputError(
                f"As qarena reads it, it does not act as it does in onnxruntime: the two differ by {gap:.2g}."
            )
