"""A task: its files, its declarations, and the turn that calls its functions."""
