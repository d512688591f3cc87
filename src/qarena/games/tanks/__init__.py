"""Tanks. This folder has the body that every tank game shares; `classic` is the simulator of classic Robocode."""
