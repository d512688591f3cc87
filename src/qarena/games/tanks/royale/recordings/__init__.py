"""Checking the simulator against rounds that were recorded on the real server."""
