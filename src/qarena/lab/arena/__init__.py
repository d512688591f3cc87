"""The one loop, and the players that sit in it."""
