"""The update rules, as in Sutton and Barto's "Reinforcement Learning", chapter 6.

Each moves Q(state, action) towards reward + discount * (the worth of the next state). They differ only in that
worth. The discount is 0 when the episode has terminated, so no rule has a case for it.
"""

from qarena.learn.exploration import FORBIDDEN, Options

RULES = ("q-learning", "sarsa", "expected-sarsa", "double-q")
Q_LEARNING, SARSA, EXPECTED_SARSA, DOUBLE_Q = range(4)


def q_learning(next_options: Options) -> float:
    """The value of the best next action."""
    return next_options.best


def sarsa(next_options: Options, next_action: int) -> float:
    """The value of the next action that is really taken."""
    return next_options.values[next_action]


def expected_sarsa(next_options: Options) -> float:
    """The mean value of the next actions, by their chances."""
    worth = 0.0
    for action in range(next_options.count):
        if next_options.weights[action] > 0.0:
            worth += next_options.weights[action] * next_options.values[action]
    return worth / next_options.total


def double_q(chooser: Options, judge: Options) -> float:
    """What one estimate makes of the action that another finds best, so that their errors do not add up."""
    best, worth = FORBIDDEN, 0.0
    for action in range(chooser.count):
        if chooser.values[action] > best:
            best, worth = chooser.values[action], judge.values[action]
    return worth


def next_worth(rule: int, next_options: Options, next_action: int) -> float:
    """The worth of the next state by any rule that needs only one estimate."""
    if rule == SARSA:
        return sarsa(next_options, next_action)
    if rule == EXPECTED_SARSA:
        return expected_sarsa(next_options)
    return q_learning(next_options)


def is_off_policy(rule: int) -> bool:
    return rule in (Q_LEARNING, DOUBLE_Q)
