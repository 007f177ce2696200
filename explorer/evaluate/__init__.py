"""Test rows, metrics, comparison, search and stability."""
