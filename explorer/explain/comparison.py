"""What a comparison of trees found, in sentences."""

from explorer.data.division import Division


def division_note(division: Division) -> str:
    """How repeats and folds divide the rows; empty if at random."""
    if division.method == "groups":
        return f"Rows with the same “{division.column}” stayed together."
    if division.method == "time":
        return f"Each learned from earlier rows and was tested on later ones, by “{division.column}”."
    return ""
