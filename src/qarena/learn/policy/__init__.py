"""Policies that were trained elsewhere. They play here, and never learn."""
