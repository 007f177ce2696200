"""Growing, editing and pruning trees."""
