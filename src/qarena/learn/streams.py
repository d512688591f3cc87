"""The streams of random numbers that are derived from a run's seed. Its worlds have those from 0 upwards."""

EVALUATION_STREAM = -1
EXAMPLES_STREAM = -2  # a learner's draws from its replay memory, or while it is fitted
SHUFFLE_STREAM = -3
CHECK_STREAM = -4
POOL_STREAM = -5
LEG_STREAM = -6
