"""Keeping what a robot sensed in its battles, and running tasks over that later."""
