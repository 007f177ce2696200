"""The Accuracy page in a real browser."""

from playwright.sync_api import expect

from tests.browser.measures import in_window


def test_predictions_follow_the_cutoff(visit):
    visitor = visit("/accuracy")
    usual = visitor.main.get_by_text("The tree flags").inner_text()
    for part in ("matrix-The-tree", "roc", "lift", "cutoff"):
        assert in_window(visitor, visitor.main.locator(f".st-key-{part}")), part
    visitor.main.get_by_role("slider", name="Cutoff").press("Home")
    expect(visitor.main).to_contain_text("a recall of 100.0%")
    visitor.go("Tree")
    assert "→ survived" in visitor.cards() and "→ died" not in visitor.cards()
    visitor.go("Accuracy")
    visitor.click("Reset")
    expect(visitor.main).to_contain_text(usual)


def test_a_small_cutoff_is_typed_and_reset_wins_over_what_is_still_being_typed(visit):
    visitor = visit("/accuracy")
    box = visitor.page.locator('input[aria-label="Cutoff, %"]')
    visitor.type("Cutoff, %", 0.25)
    visitor.page.reload()
    expect(box).to_have_value("0.25")
    visitor.settle()
    box.fill("30")
    visitor.click("Reset")
    expect(box).to_have_value("50")


def test_costs_typed_one_after_the_other_are_both_kept_until_they_are_cleared(visit):
    visitor = visit("/accuracy")
    visitor.page.locator('input[aria-label="Cost of survived predicted as died"]').fill("8")
    visitor.type("Cost of died predicted as survived", 2)
    expect(visitor.page.locator('input[aria-label="Cutoff, %"]')).to_have_value("20")
    assert "for always guessing “survived”" in visitor.text()
    assert in_window(visitor, visitor.main.locator(".st-key-cost-curve"))
    visitor.page.locator('input[aria-label="Cost of survived predicted as died"]').fill("5")
    visitor.click("Clear the costs")
    expect(visitor.main).to_contain_text("for always guessing “died”")
