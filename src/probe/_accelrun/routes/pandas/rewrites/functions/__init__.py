"""Rewrites the calls that are given a Python function."""
