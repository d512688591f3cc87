"""The replay's answer to "why did it do that?"."""

import math
import re
from collections import deque
from typing import Annotated

import pytest
from views.reading import boxes, column, number, watched

import qarena
from qarena import Record
from qarena.views.replay import notes, reasons

pytestmark = pytest.mark.usefixtures("here")


def walker(**settings):
    return qarena.train("gridworld", rounds=50, settings={"evaluation_rounds": 0} | settings)


def test_the_panel_shows_the_runs_own_values(visit, tank, duel):
    page, decision = watched(visit, duel), duel.recording.logs[0].decisions[5]
    page.fill("#scrub", str(decision.step + 3))
    values, words = column(page, "state", 2), column(page, "state", 3)
    state = [axis.labels.index(b or a) for axis, a, b in zip(tank.space.axes.values(), values, words, strict=True)]
    expected = tank.arrays["values"][tuple(state)]
    assert list(map(number, column(page, "values", 3))) == pytest.approx(expected, abs=0.01)
    assert page.inner_text("#choice") == page.inner_text("#values .chosen th") == decision.choice
    assert expected[tank.space.actions.index(decision.choice)] == expected.max()
    assert page.inner_text("#when") == "Chosen at step 40, and in force until step 48."
    assert number(values[1]) == pytest.approx(decision.observation[1], abs=1)


def test_a_hit_is_paid_at_its_step_to_the_action_that_earned_it(visit, duel):
    page, frames, decisions = watched(visit, duel), duel.recording.frames, duel.recording.logs[0].decisions
    step = next(n for n, frame in enumerate(frames) for each in frame.moments if "no. 1 with power 1" in each.text)
    earner = (step - 1) // 8
    page.fill("#scrub", str(step))
    assert number(page.inner_text("#reward")) == -4
    assert page.inner_text("#earner") == f", for “{decisions[earner].choice}” of step {8 * earner}"
    assert "memory.hit_by_bullet" in page.locator("#notes .chosen th").all_inner_texts() or step % 8 == 0
    page.fill("#scrub", str(8 * earner))
    later = [decision.reward for decision in decisions[earner + 1 :]]
    assert number(page.inner_text("#earned")) == pytest.approx(later[0], abs=0.01)
    assert number(page.inner_text("#return")) == pytest.approx(sum(r * 0.9**n for n, r in enumerate(later)), abs=0.1)
    page.keyboard.press("End")
    assert number(page.inner_text("#total")) == pytest.approx(sum(each.reward for each in decisions), abs=0.1)


def test_a_learner_with_its_own_way_of_crediting_is_not_said_to_pay_the_choice_in_force(visit):
    replay = qarena.watch("deep", "SpinBot")
    page = watched(visit, replay)
    page.get_by_label("No. 1 hits no. 2").first.dispatch_event("click")
    assert page.inner_text("#earner").startswith(", during “")


def test_the_enemy_is_not_seen_at_first_and_is_then_marked(visit, tank):
    replay = qarena.watch(tank, "SittingDuck", "Fire", settings={"game.starts": [[100, 100, 0], [300, 100, 0]]})
    page, log = watched(visit, replay), replay.recording.logs[0]
    assert column(page, "state", 2)[:3] == ["0.0°", "not seen yet", "not seen yet"]
    assert (log.enemy[0], log.enemy[8]) == (None, pytest.approx((300, 100)))
    page.evaluate("window.rings = 0; CanvasRenderingContext2D.prototype.setLineDash = () => rings++; 0")
    page.fill("#scrub", "8")
    assert number(column(page, "state", 2)[1]) == pytest.approx(200, abs=40)
    assert page.evaluate("rings") == 1


def test_an_action_says_whether_the_task_or_a_rule_forbade_it(visit):
    rules = [{"name": "never down", "when": {}, "forbid": "down"}]
    page = watched(visit, qarena.watch(walker(**{"learner.cases.rules": rules}), seed=1))
    bans = dict(zip(column(page, "values", 1), column(page, "values", 2), strict=True))
    assert bans["down"] == "forbidden by the rule “never down”"
    assert "forbidden by the task's allowed()" in bans.values()
    assert page.inner_text("#reasons") == "The rule “never down” forbids down."
    assert "never down" in page.inner_text("#cause")


def test_a_case_that_is_followed_is_named_with_its_situation_and_distance(visit):
    run = walker(**{"learner.cases.learn": True, "learner.cases.reuse": "follow", "learner.cases.match": "exact"})
    replay = qarena.watch(run)
    row, place = map(int, replay.recording.logs[0].decisions[0].observation)
    page, case = watched(visit, replay), run.explain([row, place])["cases"][0]
    assert page.inner_text("#cause").startswith(f"It follows case {case['number']},")
    assert page.inner_text("#choice") == case["first_action"]
    assert page.inner_text("#reasons summary").startswith(f"Case {case['number']}, at distance 0, recalls")
    assert page.inner_text("#reasons p") == f"row {row} · column {place}"


def test_a_team_says_why_its_cases_do_not_show_and_its_rows_are_whole(visit, match):
    page = watched(visit, match, 360)
    assert page.locator("#robot option").all_inner_texts() == [f"team, robot {n}" for n in (1, 2, 3)]
    assert "cases only guided training" in page.inner_text("#reasons")
    assert page.locator("aside :is(th, td)").evaluate_all("all => all.every(e => e.scrollWidth <= e.clientWidth + 1)")
    assert max(box["right"] for box in boxes(page, "aside td")) <= 360


def explanation(chosen, *options):
    named = [
        {"action": name, "allowed": True, "chance": 0.25} | each for name, each in zip("abc", options, strict=False)
    ]
    return {"action": chosen, "options": named, "rules": [], "cases": [], "followed_case": False}


@pytest.mark.parametrize(
    ("why", "words"),
    [
        (explanation("a", {"value": 2}, {"value": 1}), "has the highest value"),
        (explanation("b", {"value": 2}, {"value": 1}), "explores: another action had a higher value, .* 25%"),
        (explanation("b", {"value": 2}, {"value": 2}, {"value": 0}), "at random from 2 actions"),
        (explanation("b", {"value": 2}, {"value": 1, "blended": 3}), "Without them it would have chosen “a”"),
        (explanation("a", {"value": 2}, {"value": None, "allowed": False}), "no choice: .* the task's allowed"),
    ],
)
def test_what_decided_a_choice(why, words):
    assert re.search(words, reasons.cause(why, reasons.bans(why), is_trained=True))


def test_an_untrained_robot_explores():
    run = qarena.train("gridworld", rounds=0, settings={"evaluation_rounds": 0})
    assert qarena.watch(run).recording.logs[0].decisions[0].cause.startswith("It is untrained, so it explores")


def test_memory_is_read_whatever_its_fields_are():
    class Spot(Record):
        x: float = math.pi

    class Memory(Record):
        spot: Spot
        spots: Annotated[list[Spot], 3]
        mood: str = "calm"
        last: float | None = None
        counts: Annotated[list[int], 20]
        trail: Annotated[deque[float], 4]

    class Mind(Record):
        memory: Memory

    taken = notes.Notes(mind := Mind(), "memory")
    taken.take()
    mind.memory.last, mind.memory.counts[0] = 2.0, 7
    mind.memory.trail.append(0.5)
    taken.take()
    assert (taken.columns, taken.left_out) == (
        {
            "memory.mood": ["calm"] * 2,
            "memory.last": ["None", 2.0],
            "memory.counts": ["[0, 0, 0, 0, 0, 0, 0, 0, …]", "[7, 0, 0, 0, 0, 0, 0, 0, …]"],
            "memory.trail": ["[]", "[0.5]"],
            "memory.spot.x": [math.pi] * 2,
        },
        1,
    )
