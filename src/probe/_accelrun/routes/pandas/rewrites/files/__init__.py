"""Reads and writes CSV files with the very values and bytes of pandas."""
