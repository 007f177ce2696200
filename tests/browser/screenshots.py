"""Retake the manual's pictures: python -m tests.browser.screenshots"""

from tests.browser.driver import ROOT, Visitor, chromium, running_app

PICTURES = {
    "Data": "Churn",
    "Pruning": "Noisy rectangle",
    "Accuracy": "Churn",
    "Compare": "Titanic",
    "Predict": "Titanic",
    "Tree": "Churn",  # last, since it changes the size
}

if __name__ == "__main__":
    with running_app() as server, chromium() as browser:
        visitor = Visitor(browser, server.url)
        for page, table in PICTURES.items():
            visitor.choose("Table", table)
            visitor.go(page)
            if page == "Tree":  # at a size that is whole
                for key in ["Home"] + ["ArrowRight"] * 11:
                    visitor.main.get_by_role("slider").press(key)
                    visitor.settle()
                visitor.page.locator(".headline").click()
            visitor.page.mouse.move(0, 0)
            visitor.settle()
            visitor.page.screenshot(path=ROOT / "docs" / "images" / f"{page.lower()}.png")
