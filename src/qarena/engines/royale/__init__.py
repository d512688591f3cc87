"""The real Tank Royale: exporting bots to it, playing on its server, and recording it."""
