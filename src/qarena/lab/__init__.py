"""Recipes, tasks, players, the one loop, runs on disk and sweeps."""
