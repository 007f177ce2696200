"""One HTML page that opens offline: the tree, its errors, its rules and its settings. It holds no rows."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import Any

import pandas as pd

from explorer.base.wording import count, error_text, number, percent
from explorer.evaluate.study import Study, outcome
from explorer.explain.conditions import prediction_text
from explorer.export.drawing import MOST_CARDS, fits_a_page
from explorer.export.expects import expectations
from explorer.export.rules import to_rules
from explorer.export.svg import escaped, to_svg
from explorer.learn.learned import LearnedTree
from explorer.model import FittedTree
from explorer.settings import ALGORITHMS
from explorer.tree.edit import in_force

MOST_RULES = 2_000
_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #1C2733; background: #FFF; max-width: 1400px;
  margin: 2rem auto; padding: 0 1.5rem; overflow-wrap: break-word; }
h2 { margin-top: 2rem; }
figure { margin: 0; overflow-x: auto; }
.top svg { max-width: 100%; height: auto; }
table { border-collapse: collapse; }
th, td { padding: 0.3rem 0.7rem; border-bottom: 1px solid #DDE2E8; text-align: right; vertical-align: top; }
th:first-child, td:first-child { text-align: left; padding-left: 0; }
@media print { svg { max-width: 100%; height: auto; } }
</style>"""


def to_html(model: FittedTree, study: Study | None = None) -> str:
    """With the model's `study`, the test rows are reported too."""
    title = escaped(f"A decision tree for {model.schema.target.name}")
    summary = (
        f"{ALGORITHMS[model.settings.algorithm]} learned {count(model.n_leaves, 'leaf', 'leaves')} "
        f"from {count(model.tree.rows[0], 'row')}."
    )
    if study is not None and len(study.test):
        summary += f" It was tested on {count(len(study.test), 'other row')}."
    parts = [
        f"{_HEAD}\n<title>{title}</title>\n<h1>{title}</h1>\n<p>{summary}</p>",
        _pictures(model),
        f"<h2>Errors</h2>\n{_errors(model, study)}",
        f"<h2>Rules</h2>\n{_rules(model, study)}",
        f"<h2>Settings</h2>\n{_table(['Setting', 'Value'], _settings(model, study))}",
    ]
    if changes := expectations(model):
        parts += ["<h2>How the table was read</h2>", *(f"<p>{escaped(change)}</p>" for change in changes)]
    return "\n".join(parts) + "\n</html>\n"


def _pictures(model: FittedTree) -> str:
    top = f'<figure class="top">{to_svg(model, top=True)}</figure>'
    if fits_a_page(model):
        return top
    title = "The whole tree" if len(model.tree) <= MOST_CARDS else f"About {MOST_CARDS} of the largest nodes"
    return (
        f"{top}\n<details><summary>{title}</summary><figure>{to_svg(model, sideways=True)}</figure></details>"
    )


def _table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    def line(cells: Sequence[Any], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escaped(cell)}</{tag}>" for cell in cells) + "</tr>"

    return "\n".join(["<table>", line(header, "th"), *(line(row, "td") for row in rows), "</table>"])


def _errors(model: FittedTree, study: Study | None) -> str:
    if not isinstance(model, LearnedTree):
        return "<p>This tree was opened without its table, so its errors could not be measured.</p>"
    plan, regression = model.training.plan, model.schema.regression
    models: dict[str, FittedTree] = {"Before pruning": model.unpruned, "After pruning": model}
    if model.settings.pruning == "none":
        models = {"This tree (not pruned)": model}
    if study is not None:
        models["Always guessing the " + ("mean" if regression else "commonest class")] = study.baseline

    def errors(one: FittedTree) -> list[float]:
        if study is None:
            return [outcome(one, plan.data.values, plan.data.target, plan.rows).error]
        return [study.train_outcome(one).error, study.test_outcome(one).error]

    header = ["", "Leaves", "Training error", *([f"{study.test_name.capitalize()} error"] if study else [])]
    rows = [
        [name, f"{one.n_leaves:,}", *(error_text(error, regression) for error in errors(one))]
        for name, one in models.items()
    ]
    meaning = "the root mean squared error (RMSE)" if regression else "the share of rows predicted wrongly"
    return f"<p>The error is {meaning}.</p>\n{_table(header, rows)}"


def _rules(model: FittedTree, study: Study | None) -> str:
    rules = to_rules(model, study.test_tally(model) if study else None)
    note = "Coverage is the share of rows that a rule applies to."
    if len(rules) > MOST_RULES:
        note += f" These are the {MOST_RULES:,} largest of {len(rules):,} rules."
        rules = rules.nlargest(MOST_RULES, "training_rows")
    regression = model.schema.regression
    rows = (
        [rule, prediction_text(prediction, regression), *map(_figure, rules.columns[2:], figures)]
        for rule, prediction, *figures in rules.itertuples(index=False)
    )
    return f"<p>{note}</p>\n{_table(list(map(heading, rules.columns)), rows)}"


def heading(column: str) -> str:
    """The title of a column of `to_rules`."""
    words = column.replace("_", " ").replace("rmse", "RMSE")
    return words[0].upper() + words[1:]


def _figure(column: str, value: float) -> str:
    if pd.isna(value):
        return "–"
    return percent(value, 1) if column.endswith(("coverage", "accuracy", "rate")) else number(value)


def _settings(model: FittedTree, study: Study | None) -> list[tuple[str, Any]]:
    settings = asdict(model.settings)
    if isinstance(weights := model.settings.class_weight, tuple):
        settings["class_weight"] = ", ".join(f"{label}: {weight:g}" for label, weight in weights)
    settings["pruning strength used"] = None if model.strength is None else number(model.strength)
    settings["hand edits"] = len(in_force(model.edits)) or None
    if study is not None:
        settings["columns left out"] = ", ".join(study.ignore) or None
        settings |= {f"test rows: {name}": value for name, value in asdict(study.holdout).items()}
    return [(name, value) for name, value in settings.items() if value is not None]
