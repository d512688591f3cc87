"""PQN (Gallici et al., "Simplifying deep temporal difference learning"): Q(lambda) on the rollouts of many worlds.

Many worlds vary the examples as a replay memory would, and layer normalisation steadies the values as a target
network would. So each rollout is learned from a few times, and then dropped.

Each shard works out the gradient of its own part of a minibatch. The parts are added in the order of the shards.
"""

import collections
import itertools
import math

from qarena.compiler.kernels import library_kernel
from qarena.core.links import Link, call
from qarena.core.random import derive
from qarena.core.records import Buffer, Record, Single, as_array
from qarena.core.seat import Seat
from qarena.learn.crew import Crew
from qarena.learn.exploration import Schedule, scheduled
from qarena.learn.learner import Mode, exploration_for
from qarena.learn.network import rollouts
from qarena.learn.network.batches import add_gradient, new_batch
from qarena.learn.network.layers import Network
from qarena.learn.network.monitor import Monitor, note_errors, note_transition
from qarena.learn.network.optimisers import Optimiser, descend_part
from qarena.learn.network.rollouts import Questions, Rollout, Trail, set_returns, shuffle
from qarena.learn.network.settings import NetworkLearnerSettings
from qarena.learn.procedures import Procedure
from qarena.learn.shards import Merger
from qarena.learn.streams import SHUFFLE_STREAM
from qarena.learn.targets import UPDATE_RULES

LARGEST_BATCH = 144
"""A larger part of a minibatch is taken in pieces, so that its activations stay in the processor's cache."""
LONGEST_PASS = 64
LONE_ROLLOUTS = 16
"""Seats that are in no shard gather as many transitions as so many worlds would."""


class Lesson(Record):
    """This holds the rollouts of all shards, and says how far the learning from them has come."""

    network: Network
    rollouts: Buffer[Rollout]
    trace_decay: float
    grows_scale: bool
    reuse: int
    minibatches: int
    schedule: Schedule  # of the rate
    add_gradients: Link  # runs `add_shards_gradient` for each shard
    descend: Link  # runs `descend_slice` for each slice
    # Of the present step.
    examples: float  # in a minibatch, from all shards
    rate: float
    minibatch: int


class Slice(Record):
    """These are some of the parameters, from `first` up to but not including `last`."""

    first: int
    last: int


def add_shards_gradient(lesson: Lesson, rollout: Rollout) -> None:
    """Work out the gradient of one shard's part of the present minibatch."""
    network, batch = lesson.network, rollout.batch
    if lesson.minibatch == 0:
        shuffle(rollout)
    last = rollout.count * (lesson.minibatch + 1) // lesson.minibatches
    for first in range(rollout.count * lesson.minibatch // lesson.minibatches, last, batch.room):
        batch.size = min(batch.room, last - first)
        for example in range(batch.size):
            row = rollout.order[first + example]
            batch.rows[example], batch.actions[example] = row, rollout.actions[row]
            batch.targets[example] = rollout.returns[row] / network.scale[0]
        rollout.squares += add_gradient(network, batch, rollout.inputs, lesson.examples)


def descend_slice(lesson: Lesson, optimiser: Optimiser, part: Slice) -> None:
    """Add up the shards' gradients for a slice of the parameters, and move those."""
    total = as_array(lesson.rollouts[0].batch.gradient)[part.first : part.last]
    for shard in range(1, len(lesson.rollouts)):
        gradient = as_array(lesson.rollouts[shard].batch.gradient)[part.first : part.last]
        for place in range(len(total)):
            total[place], gradient[place] = total[place] + gradient[place], 0.0
    parameters = as_array(lesson.network.parameters)[part.first : part.last]
    descend_part(optimiser, lesson.rate, parameters, total, part.first)


def grow_scale(network: Network, scale: float) -> None:
    """Raise the scale of the values, and shrink the last weights that learn to match, as PopArt does."""
    depth, shrinking = network.depth, network.scale[0] / scale
    level = depth - 2 if network.layers[depth - 1].is_fixed else depth - 1
    done = 0  # stacks may share their parameters
    for stack in range(network.stacks):
        layer = network.layers[stack * depth + level]
        for place in range(max(done, layer.weights), layer.biases + layer.outputs):
            network.parameters[place] *= shrinking
        done = layer.biases + layer.outputs
    network.scale[0] = scale


def prepare(lesson: Lesson, monitor: Monitor) -> int:
    """Work out the returns, and the rate and scale at which to learn them. Return the count of transitions."""
    network, transitions, rounds_done, squares = lesson.network, 0, 0, 0.0
    for rollout in lesson.rollouts:
        set_returns(rollout, lesson.trace_decay)
        transitions, rounds_done = transitions + rollout.count, max(rounds_done, rollout.rounds_done)
        for row in range(rollout.count):
            note_transition(monitor, network, rollout.rewards[row], rollout.inputs, row)
            squares += rollout.returns[row] ** 2
    lesson.examples, lesson.rate = transitions / lesson.minibatches, scheduled(lesson.schedule, rounds_done)
    typical = min(math.sqrt(squares / max(transitions, 1)), monitor.horizon * monitor.largest_return)
    if lesson.grows_scale and typical > network.scale[0]:
        grow_scale(network, typical)
    return transitions


def learn(lesson: Lesson, optimiser: Optimiser, monitor: Monitor) -> None:
    """Learn from the rollouts, and empty them."""
    transitions, squares = prepare(lesson, monitor), 0.0
    if transitions == 0:
        return
    for step in range(lesson.reuse * lesson.minibatches):
        lesson.minibatch = step % lesson.minibatches
        call(lesson.add_gradients)
        optimiser.steps += 1
        call(lesson.descend)
    for rollout in lesson.rollouts:
        squares += rollout.squares
        rollout.earlier_transitions += rollout.count
        rollout.count, rollout.squares = 0, 0.0
    note_errors(monitor, lesson.network, squares, lesson.reuse * transitions)


class Pqn(Merger):
    """This makes the records with which a network learns by PQN, and the procedures that work on them."""

    ticks = LONGEST_PASS

    def __init__(
        self,
        network: Network,
        optimiser: Optimiser,
        monitor: Monitor,
        settings: NetworkLearnerSettings,
        seed: int,
        shards: int,
    ) -> None:
        own = settings.network
        self.network, self.optimiser, self.monitor, self.settings = network, optimiser, monitor, settings
        self.passes, self.exploration = own.rollout, exploration_for(settings, Mode.LEARN)
        self.lesson = Lesson(
            network=network,
            rollouts=Buffer[Rollout].of(shards),
            trace_decay=own.trace_decay,
            grows_scale=own.value_scale is None,
            reuse=own.reuse,
            minibatches=own.minibatches,
            schedule=own.rate_schedule(),
        )
        for shard, rollout in enumerate(self.lesson.rollouts):
            rollout.network, rollout.gamma = network, settings.gamma
            rollout.update_rule = UPDATE_RULES.index(settings.rule)
            rollout.rng.state = derive(derive(seed, SHUFFLE_STREAM), shard)
        self._seats: collections.Counter[int] = collections.Counter()  # by shard

    @property
    def most_decisions(self) -> int:
        return self.passes

    def _new_trail(self) -> Trail:
        return Trail(inputs=Buffer[Single].of(self.network.encoder.width))

    def decision(self, shard: int, seat: Seat) -> Procedure:
        self._trail = self._new_trail()
        self._seats[shard] += 1
        return Procedure(rollouts.answer, (self.lesson.rollouts[shard], self.exploration, self._trail, seat))

    def question(self, shard: int, seat: Seat) -> Procedure:
        return Procedure(rollouts.ask, (self.lesson.rollouts[shard], self._trail, seat))

    def between_passes(self, shard: int) -> Procedure:
        return Procedure(rollouts.evaluate_questions, (self.lesson.rollouts[shard],))

    def merge(self, crew: Crew) -> Procedure:
        lesson, shards = self.lesson, len(self.lesson.rollouts)
        for shard, rollout in enumerate(lesson.rollouts):
            self._make_room(rollout, max(self._seats[shard], 1))
        gradients = [library_kernel(add_shards_gradient).bind(lesson, rollout) for rollout in lesson.rollouts]
        edges = [len(self.network.parameters) * shard // shards for shard in range(shards + 1)]
        slices = [Slice(first=first, last=last) for first, last in itertools.pairwise(edges)]
        lesson.add_gradients = crew.together(gradients)
        lesson.descend = crew.together([library_kernel(descend_slice).bind(lesson, self.optimiser, s) for s in slices])
        return Procedure(learn, (lesson, self.optimiser, self.monitor))

    def lone_decision(self, seat: Seat) -> Procedure:
        """Return the decision of a seat that is in no shard, such as one in a real game."""
        rollout = self.lesson.rollouts[0]
        if not len(rollout.actions):
            self._seats[0] = LONE_ROLLOUTS
            rollout.learn = self.merge(Crew()).link()
        return Procedure(rollouts.decide_alone, (rollout, self.exploration, self._new_trail(), seat))

    def _make_room(self, rollout: Rollout, seats: int) -> None:
        network, rows, width = self.network, seats * self.passes, self.network.encoder.width
        rollout.questions = Questions(
            encoded=Buffer[float].of(width),
            inputs=Buffer[Single].of(seats * width),
            batch=new_batch(network, seats),
            values=Buffer[float].of(seats * network.actions),
        )
        rollout.inputs = Buffer[Single].of(rows * width)
        for name in ("rewards", "discounts", "next_values", "returns"):
            setattr(rollout, name, Buffer[float].of(rows))
        for name in ("actions", "rows_before", "order"):
            setattr(rollout, name, Buffer[int].of(rows))
        rollout.batch = new_batch(network, LARGEST_BATCH, self.settings.network.huber)
