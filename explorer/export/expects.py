"""What exported code says about itself, and what a query for typed columns expects of them."""

from dataclasses import replace

from explorer.export.rules import one_line
from explorer.model import FittedTree


def title_line(model: FittedTree) -> str:
    return one_line(f"Predicts “{model.schema.target.name}”. Made with Tree Explorer.")


def expectations(model: FittedTree) -> list[str]:
    """A line for each column that the tree tests and whose typed values differ from the file's text."""
    # Every query knows the spellings that were joined.
    inputs = model.schema.inputs(model.used_columns)
    changes = {column.name: replace(column.format, merged={}).changes() for column in inputs}
    return [one_line(f"“{name}”: {change}") for name, change in changes.items() if change]
