"""Many battles of one robot, or of two versions of it, against a list of opponents."""
