"""Starts each process of a run, and runs the user's program in it."""
