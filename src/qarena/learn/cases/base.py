"""Learned cases: situations that were met, and what each action tried there has returned.

Cases wrap another learner's decision. They apply the rules, advise it, let it choose and learn, and then learn too.
"""

from typing import Annotated

from qarena.core.links import Link, call
from qarena.core.records import Buffer, Record, Single
from qarena.core.seat import MAX_ACTIONS, Seat
from qarena.learn.cases.neighbours import Neighbours, find_within, put
from qarena.learn.cases.rule_cases import AppliedRules, Rule, apply_rules
from qarena.learn.cases.tree import Situations
from qarena.learn.exploration import NO_ORDER, Advice, Options, Schedule, find_best, scheduled
from qarena.learn.inputs import Encoder, encode
from qarena.learn.learner import Progress
from qarena.learn.returns import MAX_STEPS, ReturnQueue, add_reward, enqueue, has_complete_return, take_oldest
from qarena.learn.targets import next_state_value

SOFTENING = 0.1
"""A case counts by 1 / (distance + this), so that one at distance 0 does not silence the rest."""
EVICTION_CANDIDATES = 8


class CaseBase(Record):
    """This holds the rule cases and the learned cases, which all seats share."""

    actions: int
    rules: Buffer[Rule]
    # Retrieval.
    encoder: Encoder
    weights: Buffer[float]
    neighbours: int
    radius: float
    follow: bool
    situations: Situations
    first_actions: Buffer[int]
    returns: Buffer[Single]  # by case * actions + action
    visits: Buffer[Single]
    # Learning.
    merge: float
    update_rule: int
    gamma: float
    alpha: float
    bootstrap: bool
    clock: int  # counts decisions
    observations: Buffer[float]  # a row for each case, as the task gave it
    born: Buffer[int]  # by the clock, so 0 marks a place that is still empty
    used: Buffer[int]
    next_eviction: int  # where the search for a case to evict goes on


class Recall(Record):
    """This holds what one seat has recalled, and its decisions whose returns are not yet complete."""

    decide: Link  # the learner inside
    consults: bool
    trust: Schedule
    rules: AppliedRules
    point: Buffer[float]
    found: Neighbours
    evidence: Annotated[list[float], MAX_ACTIONS]
    # Learning.
    queue: ReturnQueue
    cases: Annotated[list[int], MAX_STEPS]  # by the queue's slots
    times: Annotated[list[int], MAX_STEPS]
    blended: Options


class InnerReport(Record):
    report: Link  # of the learner inside


def blend(base: CaseBase, recall: Recall, advice: Advice, trust: float) -> None:
    """Advise each action's mean return over the cases found, by their visits and their nearness."""
    actions, evidence = base.actions, recall.evidence
    for action in range(actions):
        evidence[action], advice.values[action] = 0.0, 0.0
    for rank in range(recall.found.count):
        row, nearness = recall.found.cases[rank] * actions, 1.0 / (recall.found.distances[rank] + SOFTENING)
        for action in range(actions):
            weight = nearness * base.visits[row + action]
            evidence[action] += weight
            advice.values[action] += weight * base.returns[row + action]
    for action in range(actions):
        is_tried = evidence[action] > 0.0
        advice.values[action] = advice.values[action] / evidence[action] if is_tried else 0.0
        advice.shares[action] = trust if is_tried else 0.0


def consult(base: CaseBase, recall: Recall, advice: Advice, seat: Seat) -> None:
    """Find the nearest cases, and turn them into advice for the inner learner."""
    encode(base.encoder, seat, recall.point)
    find_within(base.situations, recall.point, base.weights, base.neighbours, base.radius, recall.found)
    advice.given, advice.order = True, NO_ORDER
    if not base.follow:
        blend(base, recall, advice, scheduled(recall.trust, seat.rounds_done))
    elif recall.found.count > 0:
        action = base.first_actions[recall.found.cases[0]]
        if not (seat.masked and seat.forbidden[action]):
            advice.order = action


def play(base: CaseBase, recall: Recall, options: Options, seat: Seat) -> None:
    """Apply the rules, recall cases, and let the inner learner choose. `options` are the inner learner's."""
    was_masked = seat.masked
    if len(base.rules) > 0:
        apply_rules(base.rules, base.actions, recall.rules, seat)
    if recall.consults:
        consult(base, recall, options.advice, seat)
    call(recall.decide)
    seat.masked = was_masked


def train(base: CaseBase, recall: Recall, options: Options, seat: Seat) -> None:
    """Choose, and learn at once."""
    play(base, recall, options, seat)
    learn(base, recall, blended_value(base, recall.blended, options, seat) if base.bootstrap else 0.0, seat)


def is_known(base: CaseBase, recall: Recall) -> bool:
    """Say whether the nearest case is close enough to stand for the present situation."""
    return recall.found.count > 0 and recall.found.distances[0] <= base.merge


def learn(base: CaseBase, recall: Recall, next_value: float, seat: Seat) -> None:
    """Revise the cases whose returns are now known, and keep the present situation, whose value is `next_value`."""
    queue = recall.queue
    add_reward(queue, base.gamma, seat)
    while has_complete_return(queue, seat):
        slot = take_oldest(queue)
        case, decision = recall.cases[slot], queue.slots[slot]
        if base.born[case] <= recall.times[slot]:  # or else it has been evicted meanwhile
            revise(base, case * base.actions + decision.action, decision.rewards + decision.discount * next_value)
    if not seat.last:
        base.clock += 1
        case = recall.found.cases[0] if is_known(base, recall) else retain(base, recall, seat)
        slot = enqueue(queue, seat.action)
        recall.cases[slot], recall.times[slot], base.used[case] = case, base.clock, base.clock


def blended_value(base: CaseBase, blended: Options, options: Options, seat: Seat) -> float:
    """Return the present state's value, by the values that the choice was made on."""
    blended.count, blended.total = options.count, options.total
    for action in range(options.count):
        blended.values[action], blended.weights[action] = options.advice.blended[action], options.weights[action]
    find_best(blended)
    return next_state_value(base.update_rule, blended, seat.action)


def revise(base: CaseBase, cell: int, outcome: float) -> None:
    """Move a case's mean return for one action towards a new outcome."""
    base.visits[cell] += 1.0
    base.returns[cell] += max(base.alpha, 1.0 / base.visits[cell]) * (outcome - base.returns[cell])


def retain(base: CaseBase, recall: Recall, seat: Seat) -> int:
    """Store the present situation as a new case, and return its number."""
    capacity = len(base.born)
    case, axes = base.situations.count, len(base.observations) // capacity
    if case == capacity:
        case = base.next_eviction
        for _ in range(EVICTION_CANDIDATES):
            case = base.next_eviction if base.used[base.next_eviction] < base.used[case] else case
            base.next_eviction = (base.next_eviction + 1) % capacity
    put(base.situations, case, recall.point, base.weights)
    base.first_actions[case], base.born[case] = seat.action, base.clock
    for axis in range(axes):
        base.observations[case * axes + axis] = seat.observation[axis]
    for cell in range(case * base.actions, (case + 1) * base.actions):
        base.returns[cell], base.visits[cell] = 0.0, 0.0
    return case


def reindex(base: CaseBase, recall: Recall, seat: Seat) -> None:
    """Build the search tree from stored cases."""
    capacity = len(base.born)
    axes = len(base.observations) // capacity
    while base.situations.count < capacity and base.born[base.situations.count] > 0:
        case = base.situations.count
        for axis in range(axes):
            seat.observation[axis] = base.observations[case * axes + axis]
        encode(base.encoder, seat, recall.point)
        put(base.situations, case, recall.point, base.weights)
        base.clock = max(base.clock, base.used[case])


def end_round(base: CaseBase, inner: InnerReport, progress: Progress) -> None:
    call(inner.report)
    progress.cases = base.situations.count
