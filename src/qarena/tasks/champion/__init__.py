"""The parts of the champion, a duellist that aims and dodges by the cases that it gathers in a battle."""
