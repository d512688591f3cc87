"""The guns and the movements that a sparring partner may have."""

HEAD_ON, LINEAR, CIRCULAR, PATTERN, GUESS_FACTOR, QUICK_GUESS_FACTOR = range(6)
ORBIT, RANDOM, STOP_AND_GO, SURF, RAM = range(5)
LIKELY_GUNS = (HEAD_ON, LINEAR, CIRCULAR, *[PATTERN] * 2, *[GUESS_FACTOR] * 4, *[QUICK_GUESS_FACTOR] * 2)
LIKELY_MOVEMENTS = (ORBIT, STOP_AND_GO, *[RANDOM] * 4, *[SURF] * 4)
"""A varied partner draws from these, so it is most often what good robots are."""
