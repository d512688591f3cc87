"""Tanks. This folder has the body that every tank game shares, and a simulator of each game below it."""
