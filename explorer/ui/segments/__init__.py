"""Segments, for the Tree, Predict and Export pages."""
