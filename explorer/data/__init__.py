"""A table encoded for the engine, and how its rows are divided."""
