"""Checking the simulator against rounds that were recorded in Robocode."""
