"""What a map shows, and what it leaves out."""

from explorer.base.wording import count, joined
from explorer.data.values import display_name
from explorer.evaluate.regions import MOST_LABELS, RegionMap


def map_caption(regions: RegionMap) -> str:
    n_sampled = len(regions.target)
    n_placed = regions.placed.sum()
    n_shown = regions.shown.sum()
    rows = count(n_sampled, "training row") + " drawn at random" * (n_sampled < regions.n_rows)
    part = f"{n_shown:,} of " if n_shown < n_sampled else "all " * (n_sampled >= regions.n_rows)
    sentences = [f"The dots are {part}{rows}, each on the tree's answer for it."]
    if n_shown < n_placed:
        others = [display_name(column) for column in regions.other_columns]
        cause = joined(others, 4, "or") if others else "cuts too fine to draw"
        sentences.append(f"Left out: {count(n_placed - n_shown, 'row')} whose answer turns on {cause}.")
    if n_placed < n_sampled:
        is_crowded = any(len(axis.column.labels) > MOST_LABELS for axis in regions.axes)
        rare = f" or a category outside the {MOST_LABELS} commonest" * is_crowded
        sentences.append(
            f"There is no place for {count(n_sampled - n_placed, 'row')} with a missing value{rare}."
        )
    return " ".join(sentences)
