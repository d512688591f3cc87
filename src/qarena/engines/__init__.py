"""The real games: playing in them, exporting to them and recording them."""
