"""The champion is a duellist that aims and dodges by the cases that it gathers in a battle.

A *wave* is the circle on which a bullet must lie, as it grows from where it was fired. A *guess factor* names a place
on it: 0 is straight at the target, and 1 and -1 are as far as the target can get ahead and in reverse.

Read `champion` first, which is the task, with its `settings` and `memory`. Its waves and cases come from `qarena.duel`.
From those, `gun` and `shooting` aim, and `danger` and `surfing` dodge. `prospects` works out the reward for
Q-learning. Last, `shield` takes the place of all that against a gun whose aim can be foreseen exactly.
"""
