"""Searching ranges of settings for the best values, and judging the winner afresh."""
