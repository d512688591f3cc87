"""How the robots and the ball move. A step starts in `step.py`."""
