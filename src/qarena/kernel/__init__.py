"""Records, random numbers, geometry, and the machinery that checks and compiles plain Python."""
