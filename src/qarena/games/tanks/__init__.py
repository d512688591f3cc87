"""Classic Robocode 1.9.3.9. Tasks import from `robot`, `rules` and `senses`; the rest is the simulator."""
