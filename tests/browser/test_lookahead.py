"""The lookahead search and round cuts, on the Tree page."""


def test_xor_its_greedy_alternative_and_round_cuts(visit):
    visitor = visit()
    visitor.choose("Table", "Exclusive or")
    assert "humming" in visitor.cards()
    visitor.click("Lookahead", visitor.sidebar)
    searched = visitor.cards()
    assert "humming" not in searched and "≤ 5.05" in searched
    assert "Lookahead beats CART" in visitor.text() and "gains less now than “humming”" in visitor.text()

    visitor.main.get_by_role("button", name="Try the greedy split").click()
    visitor.settle()
    assert any("humming" in text for text in visitor.cards())
    visitor.undo()
    assert visitor.cards() == searched

    visitor.click("Edit")
    visitor.click("Round the cuts")
    assert "≤ 5" in visitor.cards() and "Rounded 3 cuts. The training error stays" in visitor.text()
    assert "Automatic:" not in visitor.text()
    visitor.undo()
    assert visitor.cards() == searched
