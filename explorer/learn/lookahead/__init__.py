"""The lookahead learner, which searches for the best small tree."""
