"""Case-based learning: rule cases that forbid actions, and learned cases that recall what actions returned."""
