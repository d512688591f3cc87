"""Checks a robot's plain Python, and turns it into machine code or Java."""
