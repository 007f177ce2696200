"""What is in the window, measured in the browser."""

import re


def in_window(visitor, locator):
    """Whether all of it can be seen without scrolling."""
    box, window = locator.bounding_box(), visitor.page.viewport_size
    right, bottom = box["x"] + box["width"], box["y"] + box["height"]
    return min(box["x"], box["y"]) >= 0 and right <= window["width"] and bottom <= window["height"]


def chart(visitor, view):
    visitor.cards(view)
    return visitor.page.locator(f".st-key-scroll-{view} .main-svg").first


def smallest_text(visitor, view):
    """In pixels on the screen, so a chart that was scaled down counts as such."""
    return chart(visitor, view).evaluate(
        """svg => Math.min(...[...svg.querySelectorAll(".textpoint text")].map(
            text => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a))"""
    )


def folded(visitor, view):
    """The tags that stand for hidden leaves."""
    return [text for text in visitor.cards(view) if re.fullmatch(r"\+.* (leaves|kept of .*)|\S+ cut", text)]
