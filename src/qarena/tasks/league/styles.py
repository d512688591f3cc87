"""The guns and the movements that a sparring partner may have."""

HEAD_ON, LINEAR, CIRCULAR, PATTERN, GUESS_FACTOR, QUICK_GUESS_FACTOR = range(6)
ORBIT, RANDOM, STOP_AND_GO, SURF, RAM = range(5)
