"""The report on one tree, for a reader who does not program. It holds no rows."""

from explorer.base.wording import count
from explorer.draw.folding import Folding
from explorer.draw.gains import gains_picture
from explorer.draw.look import Look
from explorer.evaluate.pruning_effect import effect_of
from explorer.evaluate.segments import Segments, segments_of
from explorer.evaluate.study import Study
from explorer.explain import briefing
from explorer.explain.pruning import before_note, sentence
from explorer.explain.settings import method_sentences, reading_sentences, rows_sentences
from explorer.export.drawing import export_picture
from explorer.export.page import bars, beside, bullets, figure, page, paragraph, section, table
from explorer.learn.learned import LearnedTree
from explorer.model import FittedTree

MOST_SEGMENTS = 100
_ROWS_A_PAGE = 12
PAGE = Look(width=1_000, height=480)  # fits a printed page under the finding


def to_html(
    model: FittedTree,
    study: Study | None = None,
    look: Look | None = None,
    folding: Folding | None = None,
    segments: Segments | None = None,
) -> str:
    """With the model's `study`, its errors on unseen rows are reported too."""
    segments = segments or segments_of(model, study)
    gains = figure(gains_picture(segments)) if segments.has_gains and len(model.tree) > 1 else ""
    is_tested = (
        segments.test_figures is not None
    )  # without a test curve, the chart says nothing of unseen rows
    verdicts = map(paragraph, briefing.holding(segments, study))
    holding = section("How well it holds on unseen rows", *verdicts, gains if is_tested else "")
    how_made = rows_sentences(model, study) + method_sentences(model) + reading_sentences(model)
    parts = [
        paragraph(" ".join(briefing.finding(segments)), "lead"),
        section("The tree", figure(export_picture(model, look or PAGE, folding, title=""))),
        section(
            "The segments",
            table(briefing.segment_table(segments, MOST_SEGMENTS)),
            "" if is_tested else gains,
            long=len(segments.leaves) > _ROWS_A_PAGE,
        ),
        beside(_columns(model), holding) if model.used_columns else holding,
        _pruning(model, study),
        section("How it was made", bullets(how_made)),
    ]
    return page(model.title, parts)


def _columns(model: FittedTree) -> str:
    return section(
        "Which columns matter", paragraph(briefing.columns_note(model)), bars(briefing.main_columns(model))
    )


def _pruning(model: FittedTree, study: Study | None) -> str:
    if not isinstance(model, LearnedTree) or model.unpruned.n_leaves == model.n_leaves:
        return ""
    heading = "Before and after pruning"
    why = paragraph("A tree that is left to grow learns its rows by heart. Pruning cuts it back.")
    if study is None:
        size = count(model.unpruned.n_leaves, "leaf", "leaves")
        return section(
            heading, why, paragraph(f"This one grew to {size}, and was cut to {model.n_leaves:,}.")
        )
    effect = sentence(effect_of(study, model), study, model.settings.pruning, model.settings.max_leaves)
    errors = briefing.error_table({"Before pruning": model.unpruned, "After pruning": model}, study)
    return section(
        heading, why, paragraph(effect), table(errors), paragraph(before_note(model, study), "note")
    )
