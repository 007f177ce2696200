"""Keys that act on a page."""

from collections.abc import Callable, Mapping

import streamlit as st

# Each report repeats the latest presses, since Streamlit drops a value that a newer one overtakes.
_SCRIPT = """
export default function ({ data, setStateValue }) {
    const log = ((window.keyLogs ??= {})[data.name] ??= { count: 0, latest: [] })
    const within = event => data.within && event.target.closest?.(data.within)
    const controls = "input, textarea, [role=slider], [role=tab]"
    const isControl = event => event.target.closest?.(controls)
    const press = event => {
        const isWanted = data.keys.includes(event.key) && !(event.altKey || event.ctrlKey || event.metaKey)
        if (!isWanted || (data.within ? !within(event) : isControl(event))) return
        event.preventDefault()
        log.count += 1
        log.latest = [...log.latest.slice(-49), event.key]
        setStateValue("pressed", { ...log })
    }
    const point = event => within(event)?.focus({ preventScroll: true, focusVisible: false })
    const offer = () => {
        const frame = data.within && document.querySelector(`${data.within}:not([tabindex])`)
        if (frame) Object.assign(frame, { tabIndex: 0, role: "application", ariaLabel: data.label })
    }
    const changes = new MutationObserver(offer)
    offer()
    changes.observe(document.body, { childList: true, subtree: true })
    document.addEventListener("keydown", press)
    document.addEventListener("pointerdown", point, true)
    return () => {
        changes.disconnect()
        document.removeEventListener("keydown", press)
        document.removeEventListener("pointerdown", point, true)
    }
}
"""


def on_keys(name: str, actions: Mapping[str, Callable[[], None]], within: str = "", label: str = "") -> None:
    """`actions` are by the browser's names of keys. With `within`, the key of a container, they act only
    while that has the focus, which it takes by a click or by Tab; `label` then names it to screen readers.
    """
    key = f"keys-{name}"

    def act() -> None:
        pressed = st.session_state[key]["pressed"]
        n_new = pressed["count"] - st.session_state.get(f"{key} handled", 0)
        st.session_state[f"{key} handled"] = pressed["count"]
        for pressed_key in pressed["latest"][::-1][: max(n_new, 0)][::-1]:
            if pressed_key in actions:
                actions[pressed_key]()

    component = st.components.v2.component("keys", js=_SCRIPT)
    data = {"name": name, "keys": list(actions), "within": within and f".st-key-{within}", "label": label}
    component(key=key, data=data, on_pressed_change=act)
