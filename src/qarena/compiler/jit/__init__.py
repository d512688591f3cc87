"""The only code that talks to Numba. It is imported only when something must be compiled."""
