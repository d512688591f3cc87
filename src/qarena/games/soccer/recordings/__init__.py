"""Checking the physics against recordings of rSim."""
