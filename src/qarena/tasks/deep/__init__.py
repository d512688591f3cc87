"""A duellist whose every move, aim and power is the best action of a learned Q function.

Read `deep` first, which is the task. It asks three `questions` in turn. `moves`, `aims` and `powers` list the options
of each, and describe every option by its senses. None of them says which option is good: `learner` finds that out.
"""
