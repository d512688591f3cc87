"""A learner that a user writes in one file, which a recipe names as `learner.source`.

`code` reads and checks that file, `decisions` calls its functions, and `learner` makes a `Learner` of it.
"""
