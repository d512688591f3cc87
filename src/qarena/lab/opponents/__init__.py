"""From the names that users give to the players that they mean."""
