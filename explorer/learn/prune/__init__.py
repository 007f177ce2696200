"""The pruning rules."""
