"""Policies come in from ONNX files, and networks go out to them."""

import json
import math
from pathlib import Path

import gymnasium
import numpy as np
import onnx
import onnxruntime
import pytest
from command import qarena as command
from fuzz.fuzzing import dice, mangled, read_or_refused
from onnx import helper, numpy_helper
from robocode.agreement import log_battle, replay
from robocode.real_game import needs_robocode

import qarena
from qarena.envs.arguments import Arguments
from qarena.envs.ids import arguments_of
from qarena.errors import InputError
from qarena.lab.training.setup import Setup
from qarena.learn import Agent, LearnerSettings, Mode, new_learner
from qarena.learn.policy.observing import observer_for
from qarena.policies import importing, operators
from qarena.policies.exporting import model_of
from qarena.policies.graph import MAX_BYTES

MODELS = Path(__file__).parents[1] / "data/onnx"
TANK, CONTINUOUS = "qarena/Tank-v0", "qarena/TankContinuous-v0"
FITS = {
    **dict.fromkeys(["sb3-ppo", "sb3-dqn", "actor-critic", "dueling"], (TANK, None)),
    **dict.fromkeys(["sb3-sac", "squashed-actor"], ("qarena/VSS-v0", None)),
    "sb3-ppo-factored": (CONTINUOUS, "factored"),
    "sb3-ppo-normalised": (CONTINUOUS, None),
    "sb3-ppo-grid": ("qarena/GridWorld-v0", None),
}
UNJUDGED = {"evaluation_rounds": 0}

pytestmark = pytest.mark.usefixtures("here")


def session_of(path):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(path, options)


def in_onnxruntime(path):
    """The file as a function from an observation to an action."""
    session = session_of(path)
    (given,) = session.get_inputs()

    def policy(observation):
        outputs = session.run(None, {given.name: observation[None]})
        return outputs[-1].argmax() if path.name.startswith(("actor-critic", "dueling")) else outputs[0][0]

    return policy


@pytest.fixture(scope="module")
def tank():
    return Setup.of("tank-classic", {}).task


def read(path, task):
    return importing.read_policy(path, task, Arguments(TANK))


@pytest.mark.parametrize("exporter", ["script", "dynamo"])
@pytest.mark.parametrize("name", FITS)
def test_an_imported_policy_acts_as_its_file_does_on_the_environments_observations(name, exporter):
    (env_id, actions), path = FITS[name], MODELS / f"{name}.{exporter}.onnx"
    given = Arguments.of(arguments_of(env_id))
    theirs = gymnasium.make_vec(env_id, 4, actions=actions)
    task, policy = theirs.worlds.setup.task, in_onnxruntime(path)
    agent = Agent(importing.read_policy(path, task, given), Mode.GREEDY)
    seats = [stage.world.occupants[0].seat for stage in theirs.worlds.arena.stages]
    observations, chosen = theirs.reset(seed=0)[0], set()
    theirs.action_space.seed(0)
    for _ in range(40):
        for observation, seat in zip(observations, seats, strict=True):
            action, expected = agent.start(seat.observation[: len(task.space.axes)]), policy(observation)
            if agent.seat.continuous:
                assert agent.seat.controls[: len(expected)] == pytest.approx(expected.clip(-1, 1), abs=2e-4)
            else:
                assert action == (np.ravel_multi_index(expected, task.part_sizes) if actions else expected)
            chosen.add(expected.tobytes())
        observations = theirs.step(theirs.action_space.sample())[0]
    assert len(chosen) > 1


@pytest.mark.parametrize(("name", "env_id"), [("sb3-dqn", TANK), ("sb3-ppo-normalised", CONTINUOUS)])
def test_an_imported_run_is_judged_and_plays_the_rounds_of_its_environment(name, env_id):
    path = MODELS / f"{name}.dynamo.onnx"
    run = qarena.import_policy(path, "run", recipe=env_id, settings={"evaluation_rounds": 5})
    assert run.evaluations[0]["control"]["rounds"] == 5
    played = qarena.play("run", "SittingDuck", rounds=1, seed=3)
    env, policy = gymnasium.make(env_id, opponent="SittingDuck"), in_onnxruntime(path)
    (observation, info), actions = env.reset(seed=3), []
    while "score" not in info:
        actions.append(policy(observation))
        observation, *_, info = env.step(actions[-1])
    assert info["score"] == pytest.approx(played["players"][0]["score"], rel=0.01)
    gymnasium.make(env_id, opponent=run).reset(seed=0)
    assert len(qarena.watch(run, "SittingDuck", seed=3).recording.logs[0].decisions) == len(actions) + 1
    with pytest.raises(InputError, match="cannot learn here"):
        qarena.train(resume=run, rounds=1)


def test_the_command_imports_and_a_run_gives_its_controls():
    path = MODELS / "sb3-ppo-normalised.script.onnx"
    command("import", path, "--recipe", "tankcontinuous-v0", "--out", "run", "--set", "evaluation_rounds=0")
    run, middle = qarena.load("run"), [400, 0, 0, 200, 200, 0, 50, 0.8, 50, 0, 0, 0]
    expected = in_onnxruntime(path)(np.float32([0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0])).clip(-1, 1)
    assert run.act(middle) == pytest.approx(expected, abs=1e-4)
    assert run.explain(middle)["controls"]["power"] == pytest.approx(1.5 * (expected[3] + 1), abs=1e-3)


@needs_robocode
def test_the_exported_robot_sets_the_same_controls():
    nodes, last = [], "x"
    for number, operator in enumerate(["Elu", "Gelu", "Mish", "Sigmoid"]):
        nodes.append(helper.make_node(operator, [last], [last := f"h{number}"]))
    nodes += [helper.make_node("Clip", [last, "low", "high"], ["c"]), helper.make_node("MatMul", ["c", "w"], ["y"])]
    weights = np.random.default_rng(0).normal(0, 0.5, (14, 4))
    path = written(nodes, 14, low=0.5, high=0.6, w=weights)
    player = qarena.import_policy(path, "run", recipe=CONTINUOUS, settings=UNJUDGED).player()
    comparison = replay(player, log_battle([player], ["sample.SpinBot"], rounds=1, seed=0)[0])
    assert comparison.decisions > 50
    assert comparison.first_difference is None


def written(nodes, width=7, **weights):
    """A model from x to y."""
    stored = [
        numpy_helper.from_array(np.float32(w) if np.asarray(w).dtype.kind == "f" else np.asarray(w), name)
        for name, w in weights.items()
    ]
    given = helper.make_tensor_value_info("x", onnx.TensorProto.FLOAT, ["batch", width])
    graph = helper.make_graph(nodes, "test", [given], [helper.make_empty_tensor_value_info("y")], stored)
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9), "model.onnx")
    return Path("model.onnx")


def around(operator, *constants, **attributes):
    """A model with one operator between two layers."""
    rng, names = (
        np.random.default_rng(0),
        [f"c{number}" if each is not None else "" for number, each in enumerate(constants)],
    )
    nodes = [
        helper.make_node("MatMul", ["x", "first"], ["a"]),
        helper.make_node(operator, ["a", *names], ["b"], **attributes),
        helper.make_node("MatMul", ["b", "second"], ["y"]),
    ]
    own = {name: each for name, each in zip(names, constants, strict=True) if name}
    return written(nodes, first=rng.normal(size=(7, 5)), second=rng.normal(size=(5, 6)), **own)


@pytest.mark.parametrize(
    ("operator", "constants", "attributes"),
    [
        ("Abs", [], {}),
        ("Clip", [-0.5], {}),
        ("Clip", [None, 0.5], {}),
        ("Elu", [], {"alpha": 0.3}),
        ("Gelu", [], {"approximate": "tanh"}),
        ("Neg", [], {}),
        ("Pow", [3.0], {}),
        ("PRelu", [[0.1, 0.2, 0.3, 0.4, 0.5]], {}),
        ("Selu", [], {}),
    ],
)
def test_an_operator_gives_the_values_that_onnxruntime_does(tank, operator, constants, attributes):
    path = around(operator, *constants, **attributes)
    agent, session = Agent(read(path, tank), Mode.GREEDY), session_of(path)
    for heading in np.linspace(-3, 3, 9):
        agent.start([heading, 450, -heading, 0, 1])
        inputs = [math.sin(heading), math.cos(heading), 0.5, -math.sin(heading), math.cos(heading), -1, 1]
        values = [option["value"] for option in agent.learner.explain(agent.decision)["options"]]
        assert values == pytest.approx(session.run(None, {"x": np.float32([inputs])})[0][0], rel=1e-4, abs=1e-3)


def test_the_check_against_onnxruntime_can_fail(tank, monkeypatch):
    monkeypatch.setitem(operators.BENDING, "Abs", lambda layers, x, own: x)
    with pytest.raises(InputError, match="does not act as it does in onnxruntime"):
        read(around("Abs"), tank)


def external():
    onnx.save(onnx.load(around("Relu")), "model.onnx", save_as_external_data=True, size_threshold=0)
    return Path("model.onnx")


def too_large():
    Path("model.onnx").write_bytes(bytes(MAX_BYTES + 1))
    return Path("model.onnx")


def bomb():
    nodes = [helper.make_node("ConstantOfShape", ["shape"], ["big"]), helper.make_node("Add", ["x", "big"], ["y"])]
    return written(nodes, shape=[10**6, 10**6, 7])


@pytest.mark.parametrize(
    ("path", "recipe", "message"),
    [
        (MODELS / "recurrent.script.onnx", TANK, "the operator GRU, which qarena lacks"),
        (MODELS / "sampling.script.onnx", TANK, "at random, with Multinomial"),
        (MODELS / "sb3-sac.script.onnx", TANK, r"shape \[1, 40\], but the task's scaled observations have 7"),
        (MODELS / "sb3-ppo-grid.script.onnx", TANK, "add --observations discrete"),
        (MODELS / "README.md", TANK, "no ONNX model"),
        (lambda: around("Sin"), TANK, "the operator Sin"),
        (lambda: around("Sqrt"), TANK, "Sqrt on numbers that depend on the observation"),
        (lambda: around("Softmax"), TANK, "Softmax before MatMul"),
        (lambda: around("Mul", math.nan), TANK, "not finite"),
        (
            lambda: written([helper.make_node("Relu", ["x"], ["y"])]),
            TANK,
            r"shape \[1, 7\], but the task has 6 actions",
        ),
        (lambda: written([helper.make_node("ArgMax", ["x"], ["y"], axis=1)]), TANK, r"among \[7\] actions"),
        (external, TANK, "external_data=False"),
        (too_large, TANK, "larger than the limit"),
        (bomb, TANK, "too large"),
    ],
)
def test_what_does_not_fit_is_refused_by_name(path, recipe, message):
    path = path() if callable(path) else path
    with pytest.raises(InputError, match=f"{path.name}: .*{message}"):
        qarena.import_policy(path, "run", recipe=recipe)
    assert not Path("run").exists()


def test_four_outputs_for_two_parts_of_two_are_ambiguous():
    task = Setup.of(
        "tank-samples", {"task.actions": {"move": ["stop", "ahead"], "aim": ["linear", "mean"], "power": ["1"]}}
    ).task
    task.part_sizes, width = [2, 2], observer_for(task.space, "scaled", 0).width
    path = written([helper.make_node("MatMul", ["x", "w"], ["y"])], width, w=np.eye(width, 4))
    with pytest.raises(InputError, match="may be discrete or factored"):
        read(path, task)
    assert importing.read_policy(path, task, Arguments(TANK, actions="factored")).network.actions == 4


@pytest.mark.parametrize("change", [{"reach": 99}, {"outputs": 5}, {"function": "normalise"}])
def test_a_run_whose_layers_were_edited_does_not_play(change):
    qarena.import_policy(MODELS / "sb3-dqn.script.onnx", "run", settings=UNJUDGED)
    description = json.loads(Path("run/run.json").read_text())
    description["recipe"]["learner"]["policy"]["layers"][-1] |= change
    Path("run/run.json").write_text(json.dumps(description))
    with pytest.raises(InputError, match="layers do not fit"):
        qarena.play("run", "Fire", rounds=1)


def altered(content, draws):
    """The model with one node changed, as a damaged file seldom is."""
    model = onnx.load_model_from_string(content)
    node, other = draws.choice(model.graph.node), draws.choice(model.graph.node)
    if (kind := draws.randrange(3)) == 0:
        node.op_type = other.op_type
    elif kind == 1 and node.input:
        node.input[draws.randrange(len(node.input))] = draws.choice([*other.output, *other.input, ""])
    else:
        node.attribute.append(
            helper.make_attribute(draws.choice(["axis", "transA", "to"]), draws.choice([-9, 1, 2**62]))
        )
    return model.SerializeToString()


@pytest.mark.parametrize("name", ["dueling.dynamo", "sb3-ppo.script"])
def test_a_damaged_model_is_read_or_refused(tank, name, monkeypatch):
    monkeypatch.setattr(importing, "CHECKS", 3)
    content, path, outcomes = (MODELS / f"{name}.onnx").read_bytes(), Path("model.onnx"), set()
    read(MODELS / f"{name}.onnx", tank)  # compiling is outside the caps
    for draws in dice(60):
        path.write_bytes(draws.choice([mangled, altered])(content, draws))
        outcomes.add(read_or_refused(read, path, tank, naming="model.onnx") is None)
    assert outcomes == {True, False}


@pytest.mark.parametrize(
    "network",
    [{}, {"layout": "action-in", "activation": "sigmoid", "head": "plain"}, {"normalise": True, "head": "dueling"}],
)
def test_an_exported_network_gives_our_values_and_comes_back(tank, network):
    settings = {"hidden": [9, 4], "value_scale": 3.0} | network
    learner = new_learner(tank.space, LearnerSettings(values="network", network=settings))
    learner.arrays["parameters"][:] = np.random.default_rng(0).normal(size=len(learner.arrays["parameters"]))
    model = model_of(learner.as_network(), tank.space, is_continuous=False)
    onnx.checker.check_model(model, full_check=True)
    onnx.save(model, "model.onnx")
    values, action = session_of("model.onnx").run(None, {"observation": np.float32([[0, 1, 0.5, 1, 0, -1, 1]] * 2)})
    for agent in (Agent(each, Mode.GREEDY) for each in (learner, read(Path("model.onnx"), tank))):
        assert agent.start([0, 450, math.pi / 2, 0, 1]) == action[1]
        options = agent.learner.explain(agent.decision)["options"]
        assert [option["value"] for option in options] == pytest.approx(values[1], abs=1e-3)


@pytest.mark.parametrize("name", ["dueling", "sb3-ppo-normalised"])
def test_an_imported_policy_goes_out_again(name):
    path, (env_id, _) = MODELS / f"{name}.script.onnx", FITS[name]
    qarena.export(qarena.import_policy(path, "run", recipe=env_id, settings=UNJUDGED), "again.onnx")
    first, again = session_of(path), session_of("again.onnx")
    (given,) = first.get_inputs()
    for observation in np.random.default_rng(0).uniform(-1, 1, (20, 1, given.shape[1])).astype(np.float32):
        expected = first.run(None, {given.name: observation})[0]
        expected = expected if name == "dueling" else expected.clip(-1, 1)
        assert again.run(None, {"observation": observation})[0] == pytest.approx(expected, abs=1e-3)


def test_a_table_is_no_network():
    with pytest.raises(InputError, match="cannot be written as ONNX"):
        qarena.export(qarena.train("gridworld", rounds=1, settings=UNJUDGED), "table.onnx")
