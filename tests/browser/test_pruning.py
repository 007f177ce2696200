"""The Pruning page in a real browser."""

import re
from itertools import pairwise

from playwright.sync_api import expect

from tests.browser.measures import chart, folded, in_window, smallest_text


def headline(visitor):
    return visitor.main.get_by_role("heading").first


def errors(visitor):
    """Training before and after, then test before and after."""
    labels = visitor.main.locator(".error-bars .label").all_text_contents()
    return [label.split()[-1] for label in labels]


def regions(visitor):
    """How many times the map's colour changes from one cell to the next."""
    cells = visitor.main.locator(".st-key-pruning-map .js-plotly-plot").evaluate(
        "plot => plot._fullData[0].z.map(row => [...row])"
    )
    return sum(left != right for row in cells for left, right in pairwise(row))


def slide(visitor, key, words):
    visitor.main.get_by_role("slider", name="Tree size").press(key)
    expect(headline(visitor)).to_contain_text(re.compile(words))
    visitor.settle()


def test_errors_slider_map_and_the_kept_tree_share_one_screen(visit):
    visitor = visit("/pruning")
    for table in ("Titanic", "Noisy rectangle"):
        visitor.choose("Table", table)
        grown, kept = map(int, re.search(r"cut (\d+) leaves to (\d+)", visitor.text()).groups())
        for part in ("size-curve", "pruning-map"):
            assert in_window(visitor, visitor.main.locator(f".st-key-{part}")), part
        assert in_window(visitor, visitor.main.get_by_test_id("stSlider"))
        assert in_window(visitor, chart(visitor, "cuts")) and smallest_text(visitor, "cuts") >= 11
        # Each tag is a cut, which makes one leaf of many, so together they hold all that was removed.
        assert sum(int(tag.split()[0]) - 1 for tag in folded(visitor, "cuts")) == grown - kept


def test_the_regions_break_up_and_heal_with_the_slider(visit):
    visitor = visit("/pruning")
    visitor.choose("Table", "Noisy rectangle")
    healed = regions(visitor)
    slide(visitor, "End", "Preview")
    assert regions(visitor) > 5 * healed > 0
    slide(visitor, "Home", "leaves to 1;")
    assert regions(visitor) == 0


def test_the_slider_moves_tree_and_figures_and_its_size_can_be_adopted(visit):
    visitor = visit("/pruning")
    expect(headline(visitor)).to_have_text(re.compile(r"Pruning cut \d+ leaves to \d+; test error fell from"))
    assert "never the test rows" in visitor.text()
    automatic = errors(visitor)

    slide(visitor, "Home", r"Preview.* to 1; test error rose .* so pruning hurt")
    assert f"guessing {errors(visitor)[-1]}" in visitor.text()
    assert len(folded(visitor, "cuts")) == 1

    slide(visitor, "ArrowRight", "leaves to 2;")
    previewed = errors(visitor)
    assert previewed != automatic and len(folded(visitor, "cuts")) == 2
    visitor.click_card("19%", "cuts")
    assert re.search("Cut here.*With each leaf priced at", visitor.text())

    visitor.click("Use this size")
    expect(headline(visitor)).not_to_contain_text("Preview")
    assert errors(visitor) == previewed
    visitor.undo()
    assert errors(visitor) == automatic


def test_a_size_is_adopted_by_a_click_straight_after_the_slider_moved(visit):
    visitor = visit("/pruning")
    slide(visitor, "Home", "leaves to 1;")
    visitor.main.get_by_role("slider", name="Tree size").press("ArrowRight")
    visitor.click("Use this size")
    expect(headline(visitor)).to_have_text(re.compile(r"^Pruning cut \d+ leaves to 2;"))


def test_a_method_is_adopted_with_a_click(visit):
    visitor = visit("/pruning")
    visitor.click("Methods")
    row = visitor.main.locator(".st-key-method-Pessimistic")
    _, leaves, _, training, test, *_ = row.inner_text().split()
    visitor.click("Use", within=row)
    expect(row).to_contain_text("In use")
    expect(headline(visitor)).to_contain_text(f"leaves to {leaves};")
    visitor.click("Tree and size")
    assert errors(visitor)[1::2] == [training, test]


def test_on_a_phone_every_figure_of_a_method_is_named(visit):
    visitor = visit("/pruning")
    visitor.click("Methods")
    visitor.page.set_viewport_size({"width": 390, "height": 800})
    visitor.settle()
    text = " ".join(visitor.main.locator(".st-key-method-Pessimistic").inner_text().split())
    assert re.search(r"Leaves: \d+ Depth: \d+ Training error: [\d.]+% Test error \(95% interval\): ", text)
