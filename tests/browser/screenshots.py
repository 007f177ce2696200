"""Retake the manual's pictures: python -m tests.browser.screenshots"""

from tests.browser.driver import ROOT, Visitor, chromium, running_app

PICTURES = {
    "Tree": "Churn",
    "Data": "Churn",
    "Pruning": "Noisy rectangle",
    "Accuracy": "Churn",
    "Compare": "Titanic",
    "Predict": "Titanic",
}

if __name__ == "__main__":
    with running_app() as server, chromium() as browser:
        visitor = Visitor(browser, server.url)
        for page, table in PICTURES.items():
            visitor.choose("Table", table)
            visitor.go(page)
            visitor.page.mouse.move(0, 0)
            visitor.settle()
            visitor.page.screenshot(path=ROOT / "docs" / "images" / f"{page.lower()}.png")
