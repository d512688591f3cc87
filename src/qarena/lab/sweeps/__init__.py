"""Many runs of one recipe, and their ranking."""
