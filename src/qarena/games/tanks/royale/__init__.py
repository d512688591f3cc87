"""The simulator of Robocode Tank Royale. Its rules work in the server's own degrees, and `edge` converts them."""
