"""The verbs of qarena. Each command is one call of a function here, and imports only the file that it needs."""
