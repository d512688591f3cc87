"""The record through which the loop, a player and its learner talk. It is the same for every game."""

from typing import Annotated

from qarena.core.links import Link
from qarena.core.random import Rng
from qarena.core.records import Record

MAX_AXES = 64
MAX_ACTIONS = 256
MAX_CONTROLS = 16


class Seat(Record):
    """One robot's place in one world. Its player runs at time 0 and then once after every step."""

    # From the loop to the player.
    new_battle: bool  # this is the first turn of a battle
    new_round: bool  # this is the first turn of a round
    last: bool  # this is the robot's last turn of the round: it is out, or the round is over
    truncated: bool  # ... and only because of a time limit
    rounds_done: int  # rounds finished before this one, which schedules go by
    rng: Rng  # for the player
    learner_rng: Rng  # apart, so that the choice of learner never changes the player's draws

    # From a task to its learner, at each decision.
    decide: Link  # the learner; it sets `action`, or else `waiting`
    first: bool  # there is no earlier decision to learn from
    terminated: bool  # nothing that follows is the last action's doing, so do not bootstrap
    reward: float  # summed since the last decision
    duration: int  # turns since the last decision
    masked: bool  # whether `forbidden` is in use
    action: int  # the last choice, until the learner makes the next
    waiting: bool  # an outside trainer has yet to choose; the player's next call goes on from there
    paid: float  # all rewards of this round
    observation: Annotated[list[float], MAX_AXES]  # one number per axis, in the task's own units
    forbidden: Annotated[list[bool], MAX_ACTIONS]
    bins: Annotated[list[int], MAX_AXES]  # of the last observation that was binned, as most stay the same

    # From a learner that sets the numbers of a continuous action itself, and does not choose among their levels.
    continuous: bool
    controls: Annotated[list[float], MAX_CONTROLS]  # each from -1 to 1
