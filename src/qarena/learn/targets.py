"""The update rules, as in Sutton and Barto's "Reinforcement Learning", chapter 6.

Each moves Q(state, action) towards a target, reward + discount * (the next state's value). They differ only in that
value. The discount is 0 when the episode has terminated, so no rule has a case for it.
"""

from qarena.learn.exploration import FORBIDDEN, Options

UPDATE_RULES = ("q-learning", "sarsa", "expected-sarsa", "double-q")
Q_LEARNING, SARSA, EXPECTED_SARSA, DOUBLE_Q = range(4)


def q_learning(next_options: Options) -> float:
    """Return the value of the best next action."""
    return next_options.best


def sarsa(next_options: Options, next_action: int) -> float:
    """Return the value of the next action that is really taken."""
    return next_options.values[next_action]


def expected_sarsa(next_options: Options) -> float:
    """Return the mean value of the next actions, weighted by their chances."""
    next_value = 0.0
    for action in range(next_options.count):
        if next_options.weights[action] > 0.0:
            next_value += next_options.weights[action] * next_options.values[action]
    return next_value / next_options.total


def double_q(selector: Options, evaluator: Options) -> float:
    """Select the best action by one estimate and evaluate it by the other, so that their errors do not add up."""
    best, next_value = FORBIDDEN, 0.0
    for action in range(selector.count):
        if selector.values[action] > best:
            best, next_value = selector.values[action], evaluator.values[action]
    return next_value


def next_state_value(rule: int, next_options: Options, next_action: int) -> float:
    """Return the value of the next state by any rule that needs only one estimate."""
    if rule == SARSA:
        return sarsa(next_options, next_action)
    if rule == EXPECTED_SARSA:
        return expected_sarsa(next_options)
    return q_learning(next_options)


def is_off_policy(rule: int) -> bool:
    """Say whether a rule learns the greedy policy, whatever the robot really does."""
    return rule in (Q_LEARNING, DOUBLE_Q)
