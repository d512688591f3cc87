"""Classic Robocode, the real engine."""
