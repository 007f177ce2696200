"""The Rules, Text and Python tabs."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from explorer.export.python import to_python
from explorer.export.report import heading
from explorer.export.rules import dict_as_json, to_rules, to_text
from explorer.export.sheets import to_csv
from explorer.ui.export.downloads import download, file_name, show_code
from explorer.ui.shell import Page
from explorer.ui.text import plain
from explorer.ui.widgets import remembered

_MOST_RULES = 5_000
_HELP = {
    "rows": "The rows that the rule applies to. A row with a missing value can count in part.",
    "coverage": "The share of the rows that the rule applies to.",
    "accuracy": "The share of the rule's rows that it predicts rightly.",
    "rate": "The share of the rule's rows that are of the class of interest.",
    "rmse": "Root mean squared error: how far the rule's rows typically lie from its prediction.",
}
_FORMATS = {"rows": "%,.0f", "coverage": "%.1f%%", "accuracy": "%.1f%%", "rate": "%.1f%%", "rmse": "%.4g"}


def rules_tab(page: Page) -> None:
    model, study = page.model, page.study
    rules = page.prepare(
        "Writing the rules",
        None,
        lambda: to_rules(model, study.test_tally(model) if study else None),
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        download("Download the rules (CSV)", lambda: to_csv(rules), file_name(page, "-rules.csv"), True)
        shown = f"These are the {_MOST_RULES:,} largest. " * (len(rules) > _MOST_RULES)
        rate = (
            f"A rate is the share of “{model.schema.labels[model.positive]}”. "
            if "training_rate" in rules
            else ""
        )
        st.caption(plain(f"One rule a leaf, largest first. {shown}{rate}Double-click a rule to read it all."))
    table = rules.nlargest(_MOST_RULES, "training_rows")
    table[[name for name in table if name.endswith(("coverage", "accuracy", "rate"))]] *= 100
    longest = table["rule"].str.len().max()
    config: dict[str, Any] = {name: _figure_column(name) for name in rules.columns[2:]}
    config["rule"] = st.column_config.TextColumn("Rule", width=min(40 + 7 * int(longest), 380))
    config["prediction"] = (
        st.column_config.NumberColumn("Prediction", format="localized")
        if model.schema.regression
        else st.column_config.TextColumn("Prediction")
    )
    if not model.schema.regression:
        table["prediction"] = table["prediction"].astype("str")
    row_height = 35 if longest < 55 else 64
    height = min(38 + row_height * len(table), 560)
    st.dataframe(
        table, height=height, hide_index=True, column_config=config, row_height=row_height, placeholder="–"
    )


def _figure_column(name: str) -> Any:
    measure = name.split("_")[1]
    title = heading(name.removeprefix("training_"))
    return st.column_config.NumberColumn(
        title, format=_FORMATS[measure], help=f"{heading(name)}. {_HELP[measure]}"
    )


@dataclass
class TextState:
    form: str = "Indented text"


def text_tab(page: Page) -> None:
    forms = {"Indented text": (to_text, ".txt", None), "Nested dictionary": (dict_as_json, ".json", "json")}
    bar = st.container(horizontal=True, vertical_alignment="center")
    with bar:
        options = {"options": list(forms), "required": True, "label_visibility": "collapsed"}
        form = remembered(st.segmented_control, "Form", page.state(TextState), "form", **options)
    write, ending, language = forms[form]
    text = page.prepare("Writing the tree", form, lambda: write(page.model))
    with bar:
        download("Download the text", text, file_name(page, ending), True)
    show_code(text, language)


def python_tab(page: Page) -> None:
    source = page.prepare("Writing the Python", None, lambda: to_python(page.model))
    with st.container(horizontal=True, vertical_alignment="center"):
        download("Download the Python", source, "tree_model.py", True)
        st.markdown(
            "It needs nothing installed: `from tree_model import predict`, then "
            "`predict(row)`, with typed values or a row of your file from `csv.DictReader`."
        )
    show_code(source, "python")
