"""The simulator of classic Robocode. A turn starts in `rounds.py`."""
