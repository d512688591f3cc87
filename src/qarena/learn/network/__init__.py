"""The neural Q function: features in, a value for each action out."""
