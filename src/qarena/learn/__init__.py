"""Learners. They turn a seat's decisions into values, and know nothing of games."""
