"""Rule cases and learned cases, alone and round a table or a network."""

import json
import math

import numpy as np
import pytest

from qarena import Angle, Choice, Flag, InputError, Range
from qarena.core.axes import Space
from qarena.learn.kinds import new_learner
from qarena.learn.learner import Agent, Mode
from qarena.learn.network.shapes import matrices
from qarena.learn.settings import LearnerSettings

LINE = Space({"x": Range(0, 10, bins=5)}, ("left", "right", "wait"))
TANK = Space(
    {"room": Range(0, 300, bins=[50, 150]), "bearing": Angle(4), "grade": Choice(["near", "mid", "far"]), "hit": Flag},
    ("ahead, soft", "ahead, hard", "back, soft", "back, hard"),
)


def learner_for(space=LINE, cases=None, **settings):
    return new_learner(space, LearnerSettings(cases=cases or {}, **settings))


def explained(learner, observation):
    agent = Agent(learner, Mode.GREEDY)
    agent.start(observation)
    return learner.explain(agent.decision)


def forbidden(learner, observation):
    return [option["action"] for option in explained(learner, observation)["options"] if not option["allowed"]]


def teach(agent, x, action, reward):
    """An episode of one decision, in which only `action` is allowed."""
    agent.seat.masked = True
    agent.seat.forbidden[:3] = [other != action for other in range(3)]
    agent.start([x])
    agent.seat.masked = False
    agent.step([x], reward, True, False)


@pytest.mark.parametrize(
    ("when", "inside", "outside"),
    [
        ({"room": 0}, [49, 0, 0, 0], [50, 0, 0, 0]),
        ({"room": ["under 50", 2]}, [150, 0, 0, 0], [149, 0, 0, 0]),
        ({"room": {"at_least": 10, "below": 20}}, [10, 0, 0, 0], [20, 0, 0, 0]),
        ({"bearing": {"at_least": -30, "below": 30}}, [0, math.tau - 0.5, 0, 0], [0, 0.6, 0, 0]),
        ({"grade": "mid", "hit": True}, [0, 0, 1, 1], [0, 0, 1, 0]),
    ],
)
def test_a_rule_applies_when_all_its_conditions_hold(when, inside, outside):
    learner = learner_for(TANK, {"rules": [{"name": "careful", "when": when, "forbid": "ahead"}]})
    assert forbidden(learner, inside) == ["ahead, soft", "ahead, hard"]
    assert explained(learner, inside)["rules"] == [{"name": "careful", "forbid": ["ahead, soft", "ahead, hard"]}]
    assert forbidden(learner, outside) == explained(learner, outside)["rules"] == []


def test_a_rule_names_whole_actions_or_the_choices_that_they_share():
    rules = [{"forbid": ["hard", "soft, back"]}]
    assert forbidden(learner_for(TANK, {"rules": rules}), [0] * 4) == ["ahead, hard", "back, soft", "back, hard"]
    assert forbidden(learner_for(TANK, {"rules": rules, "use_rules": False}), [0] * 4) == []


def test_a_rule_lets_go_when_its_situation_has_passed():
    agent = Agent(learner_for(cases={"rules": [{"when": {"x": 0}, "forbid": ["left", "wait"]}]}, epsilon=1))
    assert {agent.start([1]) for _ in range(50)} == {1}
    assert {agent.start([5]) for _ in range(50)} == {0, 1, 2}


@pytest.mark.parametrize("values", ["table", "network"])
def test_rules_bind_in_the_target_of_the_update(values):
    network = {"hidden": [], "inputs": "bins", "replay": 1, "target_every": 0, "optimiser": "sgd", "rate": 0.5}
    own = {"alpha": 1} if values == "table" else {"network": network}
    rules = [{"when": {"x": 4}, "forbid": "right"}]
    learner = learner_for(cases={"rules": rules}, values=values, gamma=0.5, **own)
    table = learner.arrays["values"] if values == "table" else next(matrices(learner.inner.network))[0]
    table[4] = [2, 100, 1]
    agent = Agent(learner)
    action = agent.start([0])
    agent.step([9], 0, False, False)
    assert explained(learner, [0])["options"][action]["value"] == pytest.approx(1)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ({"when": {"rom": 0}, "forbid": "ahead"}, "rule 1: Unknown feature 'rom'. Did you mean 'room'"),
        ({"forbid": "ahed"}, "Did you mean 'ahead'"),
        ({"when": {"grade": "neer"}, "forbid": "ahead"}, "Did you mean 'near'"),
        ({"when": {"room": 40}, "forbid": "ahead"}, "room has bins 0 to 2, not 40"),
        ({"when": {"room": {"under": 3}}, "forbid": "ahead"}, "Unknown bound 'under'"),
        ({"when": {"room": {"below": "3"}}, "forbid": "ahead"}, "must be numbers"),
        ({"when": {"bearing": {"below": 3}}, "forbid": "ahead"}, "needs both"),
        ({"forbid": ["ahead", "back"]}, r"no action is left by rule 1\."),
    ],
)
def test_a_bad_rule_is_refused_by_name(rule, message):
    with pytest.raises(InputError, match=message):
        learner_for(TANK, {"rules": [rule]})


def test_rules_that_together_leave_no_action_are_refused_with_the_state():
    def rules(start):
        return [
            {"name": "wall", "when": {"room": {"below": 40}}, "forbid": "ahead"},
            {"name": "hurt", "when": {"room": {"at_least": start}, "hit": True}, "forbid": "back"},
        ]

    assert forbidden(learner_for(TANK, {"rules": rules(40)}), [40, 0, 0, 1]) == ["back, soft", "back, hard"]
    with pytest.raises(InputError, match="no action is left by wall and hurt when room = 39, hit = 1"):
        learner_for(TANK, {"rules": rules(39)})


def test_rules_that_forbid_all_that_the_task_allows_are_reported():
    agent = Agent(learner_for(cases={"rules": [{"forbid": ["left", "right"]}]}))
    agent.seat.masked = agent.seat.forbidden[2] = True
    with pytest.raises(InputError, match=r"Rule 1 of learner\.cases\.rules forbids the last action"):
        agent.start([0])


def test_the_papers_cases_repeat_the_first_action_of_a_state_even_if_it_was_punished():
    cases = {"learn": True, "match": "exact", "reuse": "follow", "steps": 1, "bootstrap": False}
    learner = learner_for(cases=cases, exploration="boltzmann")
    agent = Agent(learner)
    first = agent.start([4.1])
    assert {agent.step([x], -1, False, False) for x in np.linspace(4, 5.9, 30)} == {first}
    assert learner.explain(agent.decision)["followed_case"]
    [case] = learner.cases()
    assert (case["situation"], case["returns"]) == ({"x": 4.1}, {LINE.actions[first]: -1})
    assert learner.arrays["values"][2, first] < 0
    agent.seat.masked = agent.seat.forbidden[first] = True
    assert agent.step([5], -1, False, False) != first
    agent.step([6], -1, False, False)
    assert len(learner.cases()) == 2


def test_a_case_keeps_a_count_and_a_running_return_for_each_action():
    learner = learner_for(cases={"alpha": 0.5}, values="cases")
    agent = Agent(learner)
    for x, action, reward in [(5, 0, 2), (5.5, 0, 4), (5, 0, 11), (5, 1, -1)]:
        teach(agent, x, action, reward)
    [case] = learner.cases()
    assert (case["visits"], case["returns"]) == ({"left": 3, "right": 1}, {"left": 7, "right": -1})


def test_recalled_returns_are_weighed_by_nearness_and_blended_into_the_choice_only():
    learner = learner_for(cases={"learn": True, "trust": 0.25, "radius": 0.5}, alpha=0, initial_value=4)
    agent = Agent(learner)
    for x, reward in [(0, -1000), (4.5, 8), (6.5, 20)]:
        teach(agent, x, 1, reward)
    why = explained(learner, [5])
    assert [case["distance"] for case in why["cases"]] == pytest.approx([0.1, 0.3])
    right = {"action": "right", "allowed": True, "value": 4, "chance": 1, "recalled": 12, "blended": 6}
    assert why["options"][1] == pytest.approx(right)
    assert json.loads(json.dumps(why))["action"] == "right"


def test_advice_does_not_enter_the_target_of_the_update():
    learner = learner_for(cases={"learn": True, "trust": 1}, alpha=0.5, gamma=1, epsilon=0)
    agent = Agent(learner)
    teach(agent, 9, 1, 8)
    action = agent.start([0])
    agent.step([9], 0, False, False)
    assert learner.arrays["values"][0, action] == 0.5 * 4


def test_trust_fades_and_a_frozen_robot_keeps_what_is_left():
    learner = learner_for(cases={"learn": True, "trust": 1, "decay_rounds": 4, "decay_to": 0.5}, alpha=0)
    agent = Agent(learner)
    teach(agent, 5, 1, 8)
    agent.start([5])
    assert learner.explain(agent.decision)["options"][1]["blended"] == 7
    assert explained(learner, [5])["options"][1]["blended"] == 4


def test_weights_stretch_or_drop_features():
    learner = learner_for(TANK, {"weights": {"room": 3, "bearing": 0}, "radius": 9}, values="cases")
    Agent(learner).start([0, 0, 0, 0])
    assert explained(learner, [150, 2, 0, 0])["cases"][0]["distance"] == pytest.approx(3)
    with pytest.raises(InputError, match=r"learner\.cases\.weights: Unknown feature 'rom'"):
        learner_for(TANK, {"weights": {"rom": 3}}, values="cases")


def test_a_full_case_base_evicts_the_case_that_was_used_longest_ago():
    learner = learner_for(cases={"capacity": 3, "match": "exact"}, values="cases")
    agent = Agent(learner)
    for x in (1, 3, 5, 1, 7):
        teach(agent, x, 0, x)
    assert [(case["situation"]["x"], case["returns"]["left"]) for case in learner.cases()] == [(1, 1), (7, 7), (5, 5)]


def test_a_return_is_dropped_if_its_case_was_evicted_while_it_waited():
    learner = learner_for(cases={"capacity": 1, "match": "exact", "steps": 3}, values="cases")
    agent = Agent(learner)
    agent.start([1])
    agent.step([9], 100, False, False)
    agent.step([9], 1, True, False)
    assert [list(case["returns"].values()) for case in learner.cases()] == [[1]]


def test_stored_cases_are_found_again_and_damaged_ones_are_refused():
    learner, twin = (learner_for(cases={"merge": 0}, values="cases") for _ in range(2))
    agent = Agent(learner)
    for number, x in enumerate(np.random.default_rng(0).uniform(0, 10, 200)):
        teach(agent, x, number % 3, x)
    twin.restore(learner.arrays)
    assert explained(twin, [3]) == explained(learner, [3])
    with pytest.raises(InputError, match="actions or choices"):
        twin.restore(learner.arrays | {"case_first_actions": learner.arrays["case_first_actions"] + 3})
