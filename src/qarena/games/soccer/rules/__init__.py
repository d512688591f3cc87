"""The four soccer games: how their rounds start and end, and what counts in them."""
