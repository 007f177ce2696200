"""What exported code expects of its input, where reading the table changed the values."""

from explorer.export.rules import one_line
from explorer.model import FittedTree


def expectations(model: FittedTree) -> list[str]:
    """A line for each column that the tree tests and that holds dates, or that reading changed."""
    dates = "Give dates as date values, or as text like 2024-04-23."
    notes = {c.name: f"{c.format.changes()} {dates * (c.kind == 'date')}".strip() for c in model.used_columns}
    return [one_line(f"“{name}”: {note}") for name, note in notes.items() if note]


def preamble(model: FittedTree, missing: str) -> list[str]:
    """The lines of an opening comment. `missing` is the language's word for a missing value."""
    lines = [
        one_line(f"Predicts “{model.schema.target.name}”. Made with Tree Explorer."),
        f"Missing values must be {missing}. Categories must be spelled as in training.",
    ]
    if changes := expectations(model):
        lines += ["Values are expected as they were read, not as the file wrote them:"]
    return lines + [f"  {change}" for change in changes]
