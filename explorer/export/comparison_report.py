"""The report on several trees, for a reader who does not program. It holds no rows."""

from collections.abc import Mapping

import pandas as pd

from explorer.base.arrays import Array
from explorer.base.wording import count
from explorer.data.values import display_name
from explorer.evaluate.metrics import beyond_noise
from explorer.evaluate.paired import verdict
from explorer.evaluate.study import Study
from explorer.explain.briefing import error_table, shared_costs
from explorer.explain.divergence import divergence
from explorer.explain.headline import headline
from explorer.explain.settings import method_sentences, rows_sentences
from explorer.export.drawing import export_picture
from explorer.export.page import bullets, figure, page, paragraph, section, table
from explorer.export.report import PAGE
from explorer.learn.learned import LearnedTree


def comparison_html(
    models: Mapping[str, LearnedTree], study: Study, scores: pd.DataFrame | None = None
) -> str:
    """`scores` are those of repeated tests of the same contenders, as `compare` gives them."""
    costs = shared_costs(models.values())

    def loss(name: str) -> tuple[float, int]:
        tested = study.test_outcome(models[name])
        return tested.error if costs is None else tested.cost(costs), models[name].n_leaves

    ranked = sorted(models, key=loss)
    best_two = {name: models[name] for name in ranked[:2]}
    first = models[ranked[0]]
    parts = [
        paragraph(_finding(best_two, study, scores, costs), "lead"),
        section("How well each holds", table(error_table({name: models[name] for name in ranked}, study))),
        _parting(best_two),
        section("The rows", bullets(rows_sentences(study.baseline, study))),
        *(_contender(name, models[name]) for name in ranked),
    ]
    return page(first.names.title or f"Trees for {display_name(first.schema.target)}, compared", parts)


def _finding(
    best_two: dict[str, LearnedTree], study: Study, scores: pd.DataFrame | None, costs: Array | None
) -> str:
    if scores is not None and min(scores.shape) > 1:
        return f"Over {count(len(scores), 'repeated test')}: {verdict(scores)}"
    if len(best_two) < 2:
        return "There is only one tree, so it is compared with guessing."
    leader, other = best_two
    first, second = map(study.test_outcome, best_two.values())
    if beyond_noise(first, second, costs):
        return (
            f"{leader} does best on unseen rows, and its lead over {other} is more than chance on these rows."
        )
    smaller = min(best_two, key=lambda name: best_two[name].n_leaves)
    same_size = best_two[leader].n_leaves == best_two[other].n_leaves
    advice = "" if same_size else f" {smaller} is the smaller, and so the easier to read."
    return f"{leader} and {other} do best on unseen rows, and are too close to call.{advice}"


def _parting(best_two: dict[str, LearnedTree]) -> str:
    if len(best_two) < 2:
        return ""
    heading = f"Where {' and '.join(best_two)} differ"
    if (found := divergence(*best_two.values())) is None:
        return section(heading, paragraph("They split the training rows in the same way."))
    reasons = [f"{name} {reason}" for name, reason in zip(best_two, found.reasons, strict=True)]
    return section(heading, paragraph(f"They first part {found.where}."), bullets(reasons))


def _contender(name: str, model: LearnedTree) -> str:
    picture = figure(export_picture(model, PAGE, title=""))
    method = paragraph(" ".join(method_sentences(model)), "note")
    return section(name, paragraph(headline(model, None).finding), picture, method)
