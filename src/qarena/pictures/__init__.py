"""Plain shapes in which each game draws itself. Rendering, GIFs and the replay page all draw from these."""
