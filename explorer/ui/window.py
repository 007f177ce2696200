"""What only the browser can do: keep a cookie, give the window's size, notice a new theme or connection."""

import streamlit as st

USUAL_WIDTH = 1_026  # of the page beside the sidebar, in a window 1,366 pixels wide
USUAL_HEIGHT = 768

# Small changes of size are not reported, since each one costs a run of the page and the trees' folding.
# Streamlit sends its theme with every run but starts none when the theme changes, so that is reported too.
# Nor does it start one on reconnecting, so after a restart the page would go on showing work that is gone.
_SCRIPT = """
export default function ({ data, setStateValue }) {
    document.cookie = data.cookie
    const main = document.querySelector('[data-testid="stMain"]')
    const app = document.querySelector(".stApp")
    let timer
    const report = () => {
        clearTimeout(timer)
        timer = setTimeout(() => {
            const now = {
                width: main.offsetWidth - 60,
                height: window.innerHeight,
                scheme: getComputedStyle(app).colorScheme,
            }
            const resized = Math.abs(now.width - data.width) > 10 || Math.abs(now.height - data.height) > 40
            if (resized || now.scheme !== data.scheme) setStateValue("seen", now)
        }, 150)
    }
    const sizes = new ResizeObserver(report), themes = new MutationObserver(report)
    const connections = new MutationObserver(() => {
        if (app.dataset.testConnectionState === "CONNECTED") setStateValue("reconnected", Date.now())
    })
    sizes.observe(main)
    themes.observe(app, { attributeFilter: ["class"] })
    connections.observe(app, { attributeFilter: ["data-test-connection-state"] })
    return () => { [sizes, themes, connections].forEach(one => one.disconnect()); clearTimeout(timer) }
}
"""


def watch_window(cookie: str) -> None:
    """Call once in each run."""
    component = st.components.v2.component("window", js=_SCRIPT)
    known = {"width": USUAL_WIDTH, "height": USUAL_HEIGHT, "scheme": "dark" if is_dark() else "light"}
    with st.container(key="unseen"):
        component(
            key="window",
            data=known | _seen() | {"cookie": cookie},
            on_seen_change=lambda: None,
            on_reconnected_change=lambda: None,
        )


def page_width() -> int:
    """In pixels, without the sidebar and the margins."""
    width = _seen().get("width")
    return min(max(width, 300), 2_400) if isinstance(width, int) else USUAL_WIDTH


def is_narrow() -> bool:
    """As on a tablet beside the sidebar, or on a phone."""
    return page_width() < 640


def window_height() -> int:
    height = _seen().get("height")
    return min(max(height, 400), 1_600) if isinstance(height, int) else USUAL_HEIGHT


def is_dark() -> bool:
    return _seen().get("scheme", st.context.theme.type) == "dark"


def _seen() -> dict[str, object]:
    seen = st.session_state.get("window", {}).get("seen")
    return seen if isinstance(seen, dict) else {}
