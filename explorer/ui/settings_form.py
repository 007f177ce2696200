"""The controls for a dictionary of settings: the sidebar's, or a contender's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from explorer.base.wording import joined
from explorer.data.schema import Schema
from explorer.settings import ALGORITHMS, NO_LIMIT, Settings, choices, make_settings
from explorer.ui.state.work import Options
from explorer.ui.state.workspace import Workspace
from explorer.ui.text import plain
from explorer.ui.vocabulary import HELP, LABELS, NAMES, setting_words
from explorer.ui.widgets import bound

_PRESET_SETTINGS = (
    "criterion",
    "categories",
    "max_grouped",
    "discretize",
    "missing",
    "pruning",
    "min_samples_leaf",
    "alpha",
    "min_gain",
)
_GROUPS = {
    "pruning": (
        *("pruning", "alpha", "prefer_smaller", "confidence", "subtree_raising", "validation_size"),
        *("max_leaves", "max_depth", "min_samples_leaf", "min_samples_split", "min_gain"),
    ),
    "discretization": ("discretize", "bins"),
    "more": ("criterion", "categories", "max_grouped", "missing", "class_weight", "cutoff", "costs"),
}
# Settings that act only under certain methods: {setting: (the setting that picks the method, those methods)}
_ONLY_WITH = {
    "alpha": ("pruning", ("cost_complexity", "entropy_loss")),
    "prefer_smaller": ("pruning", ("cost_complexity", "entropy_loss")),
    "confidence": ("pruning", ("pessimistic",)),
    "subtree_raising": ("pruning", ("pessimistic",)),
    "validation_size": ("pruning", ("validation_stop", "reduced_error")),
    "bins": ("discretize", ("equal_width", "equal_frequency")),
    "max_grouped": ("categories", ("subsets",)),
}
_MOST_WEIGHED_CLASSES = 12


@dataclass(frozen=True, eq=False)
class SettingsForm:
    """`schema` needs only the target; `key` keeps several forms apart."""

    options: Options
    change: Callable[..., None]  # as `Workspace.set_options`
    schema: Schema
    n_rows: int
    key: str = "settings"

    @classmethod
    def of(cls, workspace: Workspace, key: str = "settings") -> "SettingsForm":
        return cls(workspace.options, workspace.set_options, workspace.described(), workspace.n_rows, key)

    @property
    def settings(self) -> Settings:
        return make_settings(self.schema, self.n_rows, self.options)

    def in_force(self) -> dict[str, list[str]]:
        """For each group of controls, in words: its method, and whatever departs from the algorithm."""
        settings = self.settings
        preset = make_settings(self.schema, self.n_rows, {"algorithm": settings.algorithm})

        def words(name: str) -> str | None:
            value = getattr(settings, name)
            if (name, value) == ("pruning", "none") and (settings.max_leaves or settings.searches):
                return None if settings.max_leaves else "automatic size"  # it is not the whole tree
            is_notable = name in ("pruning", "discretize") or value != getattr(preset, name)
            return setting_words(name, value) if is_notable and self._acts(name) else None

        return {group: list(filter(None, map(words, names))) for group, names in _GROUPS.items()}

    def _acts(self, name: str) -> bool:
        method, values = _ONLY_WITH.get(name, ("", ()))
        return not method or getattr(self.settings, method) in values

    def _change(self, label: str, forget: Sequence[str], **changes: Any) -> None:
        """Says which of the visitor's settings had to go."""
        lost = [setting_words(name, self.options[name]) for name in forget if name in self.options]
        self.change(label, **dict.fromkeys(forget), **changes)
        if words := list(filter(None, lost)):
            st.toast(plain(f"This reset {joined(words)}. Undo goes back."))

    def algorithm(self) -> None:
        def choose(algorithm: str) -> None:
            # So that "C4.5" is C4.5, whatever was tried before.
            self._change(f"Use {ALGORITHMS[algorithm]}", _PRESET_SETTINGS, algorithm=algorithm)

        bound(
            st.segmented_control,
            "Algorithm",
            self.options.get("algorithm", "cart"),
            choose,
            f"{self.key} algorithm",
            options=choices("algorithm", self.schema.regression),
            format_func=ALGORITHMS.get,
            required=True,
            width="stretch",
            help=HELP["algorithm"],
        )

    def pruning(self) -> None:
        settings = self.settings
        self._choice("pruning", forget=("alpha",))
        if self._acts("alpha"):
            self._control(
                st.number_input,
                "alpha",
                min_value=0.0,
                step=0.001 if settings.pruning == "cost_complexity" else 1.0,
                format="%g",
                placeholder="automatic",
                optional=True,
            )
            if settings.alpha is None:
                self._control(st.checkbox, "prefer_smaller")
        elif self._acts("confidence"):
            self._control(
                st.number_input, "confidence", min_value=1e-6, max_value=0.5, step=0.05, format="%g"
            )
            self._control(st.checkbox, "subtree_raising")
        elif self._acts("validation_size"):
            self._control(
                st.slider, "validation_size", min_value=0.05, max_value=0.5, step=0.05, format="percent"
            )
        unset = "automatic" if settings.pruning == "merge_leaves" else "none"
        self._control(
            st.number_input,
            "max_leaves",
            min_value=1,
            max_value=NO_LIMIT,
            placeholder="no limit",
            optional=True,
        )
        self._control(
            st.number_input, "max_depth", min_value=0, max_value=10**6, placeholder="no limit", optional=True
        )
        self._control(st.number_input, "min_samples_leaf", min_value=1, max_value=10**8)
        self._control(st.number_input, "min_samples_split", min_value=2, max_value=10**8)
        self._control(
            st.number_input,
            "min_gain",
            min_value=0.0,
            step=0.01,
            format="%g",
            placeholder=unset,
            optional=True,
        )

    def discretization(self) -> None:
        self._choice("discretize")
        if self._acts("bins"):
            self._control(st.number_input, "bins", min_value=2, max_value=1_000)

    def more(self) -> None:
        if not self.schema.regression:
            self._choice("criterion", forget=("alpha",))
        self._choice("categories")
        if self._acts("max_grouped"):
            unset = "no limit" if self.settings.pruning == "none" else "automatic"
            self._control(
                st.number_input, "max_grouped", min_value=1, max_value=2**30, placeholder=unset, optional=True
            )
        self._choice("missing")
        if not self.schema.regression:
            self._class_weights()

    def _class_weights(self) -> None:
        weights = self.settings.class_weight
        labels = self.schema.labels
        ways: dict[str, Any] = {"Equal for every row": None, "Balanced": "balanced"}
        if len(labels) <= _MOST_WEIGHED_CLASSES or isinstance(weights, tuple):
            ways["Set for each class"] = tuple((label, 1.0) for label in labels)
        current = list(ways)[2 if isinstance(weights, tuple) else weights is not None]
        store = partial(self.change, LABELS["class_weight"])
        bound(
            st.selectbox,
            LABELS["class_weight"],
            current,
            lambda way: store(class_weight=ways[way]),
            f"{self.key} class_weight",
            options=list(ways),
            help=HELP["class_weight"],
        )
        if isinstance(weights, tuple):
            given = dict(weights)
            for code, label in enumerate(labels):

                def weigh(weight: float, label: str = label) -> None:
                    store(class_weight=tuple((given | {label: weight}).items()))

                bound(
                    st.number_input,
                    f"Weight of {plain(label)}",
                    given.get(label, 1.0),
                    weigh,
                    f"{self.key} weight {code}",
                    min_value=1e-6,
                    max_value=1e6,
                    step=1.0,
                    format="%g",
                )

    def _choice(self, name: str, forget: tuple[str, ...] = ()) -> None:
        values = choices(name, self.schema.regression, self.settings.algorithm)
        self._control(st.selectbox, name, forget=forget, options=values, format_func=NAMES[name].get)
        if explanation := HELP.get(f"{name} {getattr(self.settings, name)}"):
            st.caption(explanation)

    def _control(
        self,
        widget: Callable[..., Any],
        name: str,
        forget: tuple[str, ...] = (),
        optional: bool = False,
        **arguments: Any,
    ) -> None:
        def store(value: Any) -> None:
            self._change(_step_label(name, value), forget, **{name: value})

        if optional:  # a number box can be emptied only if its default is empty
            widget = _emptiable(widget)
        bound(
            widget,
            LABELS[name],
            getattr(self.settings, name),
            store,
            f"{self.key} {name}",
            help=HELP[name],
            **arguments,
        )


def _step_label(name: str, value: Any) -> str:
    if name in NAMES:
        return f"Use “{NAMES[name][value]}”"
    if value is None:
        return f"Clear “{LABELS[name]}”"
    return LABELS[name] if isinstance(value, bool) else f"{LABELS[name]} {value:g}"


def _emptiable(widget: Callable[..., Any]) -> Callable[..., Any]:
    return lambda label, **arguments: widget(label, value=None, **arguments)
