"""What the lookahead search found, and what rounding the cuts cost, in words."""

from dataclasses import replace

from explorer.base.wording import count, error_name, error_text, number, percent
from explorer.data.values import display_name, display_names
from explorer.evaluate.metrics import beyond_noise
from explorer.evaluate.study import Study
from explorer.learn.learned import LearnedTree
from explorer.learn.lookahead.learner import LookedAhead


def reason_sentence(model: LearnedTree, node: int) -> str:
    """Why the search passed over the tallest bar; empty if it did not."""
    reason = model.reason_at(node)
    if not isinstance(reason, LookedAhead):
        return ""
    own = display_name(model.tree.node(node).column)
    rival = display_names(model.schema)[reason.greedy.column]
    start = f"“{own}” gains less now than “{rival}”"
    if own == rival:
        start = f"This split on “{own}” gains less now than that column's best"
    when = " after the next splits" if reason.leaves > 2 else ""
    saved = reason.greedy_errors - reason.errors
    if abs(saved) <= 1e-9 * reason.greedy_errors:
        return f"{start}, and does as well on the training rows{when}."
    if model.schema.regression:
        gain = f"leaves {percent(abs(saved) / max(reason.errors, reason.greedy_errors))} less squared error"
    elif model.costs is not None:
        gain = f"lowers the cost of the training errors by {number(abs(saved))}"
    else:
        is_weighted = model.tree.is_weighted or model.settings.class_weight is not None
        noun = "fewer weighted training error" if is_weighted else "fewer training error"
        gain = f"makes {count(abs(saved), noun)}"
    if saved > 0:
        return f"{start}, but {gain}{when}."
    return f"{start}. On a closer look, the greedy split {gain}{when}."


def against_cart(study: Study, model: LearnedTree) -> str:
    """How a searched tree does beside CART's of the same size, with the same limits and no edits."""
    cart = study.trainer.fit(
        replace(model.settings, algorithm="cart", pruning="none", max_leaves=model.n_leaves)
    )
    ours = study.test_outcome(model)
    theirs = study.test_outcome(cart)
    values = [each.error if model.costs is None else each.cost(model.costs) for each in (ours, theirs)]
    if model.costs is None:
        measure = error_name(study.schema.regression, study.test_name)
        texts = [error_text(value, study.schema.regression) for value in values]
    else:
        measure = f"{study.test_name} cost per row"
        texts = [number(value) for value in values]
    size = count(model.n_leaves, "leaf", "leaves")
    figures = f"at {size}, its {measure} is {texts[0]} and CART's is {texts[1]}"
    if values[0] >= values[1]:
        return f"Lookahead is no better than CART on this table: {figures}."
    if not beyond_noise(theirs, ours, model.costs):
        return f"Lookahead is not clearly better than CART on this table: {figures}, which could be chance."
    return f"Lookahead beats CART on this table: {figures}."


def rounding_sentence(study: Study, before: LearnedTree, after: LearnedTree) -> str:
    """`after` is `before.round_cuts()`."""
    n_moved = sum(
        int((before.tree.node(node).cuts != after.tree.node(node).cuts).sum())
        for node in range(len(after.tree))
    )
    if n_moved == 0:
        return "No cut can move to a rounder number without a cost."
    changes = [
        _change(
            error_name(study.schema.regression, rows),
            *(error_text(found(model).error, study.schema.regression) for model in (before, after)),
        )
        for rows, found in (("training", study.train_outcome), (study.test_name, study.test_outcome))
    ]
    return f"Rounded {count(n_moved, 'cut')}. The {changes[0]}, and the {changes[1]}."


def _change(measure: str, old: str, new: str) -> str:
    return f"{measure} stays at {old}" if old == new else f"{measure} goes from {old} to {new}"
