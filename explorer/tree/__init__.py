"""The tree type, routing of rows, conditions and the decision rule."""
