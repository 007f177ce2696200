"""One case on the Predict page, in a real browser."""

import re

import numpy as np
import pandas as pd

from tests.browser.measures import chart, in_window, smallest_text

PLANS = ["Month to month, paid by electronic check", "Two years, paid by automatic bank transfer"]


def test_a_deep_path_is_in_view_from_its_root_to_its_leaf(visit):
    visitor = visit("/predict")
    visitor.choose("Table", "Churn")
    visitor.click("C4.5", visitor.sidebar)
    for row in (1, 11, 16):
        visitor.type("Fill from row", row)
        assert in_window(visitor, chart(visitor, "case")) and smallest_text(visitor, "case") >= 11
        cards = visitor.cards("case")
        assert "14%" in cards  # the root's rate
        assert "→ " + re.search(r"churn is “(\w+)”", visitor.text())[1] in cards


def test_fields_show_long_labels_and_times_whole(visit, tmp_path):
    random = np.random.default_rng(0)
    minutes, plans = random.integers(6 * 60, 20 * 60, 200), random.choice(PLANS, 200)
    minutes[0], plans[0] = 9 * 60 + 30, PLANS[0]
    times = [f"{minute // 60:02}:{minute % 60:02}" for minute in minutes]
    late = np.where((minutes > 12 * 60) & (plans == PLANS[0]), "yes", "no")
    pd.DataFrame({"start": times, "plan": plans, "late": late}).to_csv(tmp_path / "shifts.csv", index=False)
    visitor = visit("/predict")
    visitor.upload(tmp_path / "shifts.csv")
    fields = visitor.main.locator(".st-key-fields input")
    assert set(fields.evaluate_all("boxes => boxes.map(box => box.value)")) == {"09:30", PLANS[0]}
    assert fields.evaluate_all("boxes => boxes.every(box => box.scrollWidth <= box.clientWidth)")
    assert "late is “no”" in visitor.text()
    visitor.type("start", "17:45")
    assert "late is “yes”" in visitor.text() and "start is 17:45" in visitor.text()
    visitor.type("start", "teatime")
    assert "teatime" in visitor.main.get_by_test_id("stAlert").inner_text()
    visitor.page.locator('input[aria-label="start"]').fill("18:00")
    visitor.click("Clear all")
    assert set(fields.evaluate_all("boxes => boxes.map(box => box.value)")) == {""}
