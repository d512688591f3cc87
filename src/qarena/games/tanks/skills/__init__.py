"""A library for tank tasks, which they import from `qarena.tanks`."""
