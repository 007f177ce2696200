"""People's own words for their work: a title, labels for columns and names for segments."""

import json
from dataclasses import dataclass, replace

from explorer.data.schema import Column, Schema
from explorer.tree.conditions import Condition, path_conditions, walk
from explorer.tree.tree import Tree

Pairs = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Names:
    """For display only. A segment's name belongs to its rule, as node numbers change with every edit."""

    title: str = ""
    columns: Pairs = ()  # (the column's real name, its label)
    segments: Pairs = ()  # (a rule's key, the segment's name)

    def with_title(self, title: str) -> "Names":
        return replace(self, title=_tidy(title))

    def with_column(self, column: str, label: str) -> "Names":
        """An empty label restores the default."""
        return replace(self, columns=_updated(self.columns, column, label))

    def with_segment(self, tree: Tree, node: int, name: str) -> "Names":
        """An empty name removes it."""
        key = _rule_key(path_conditions(tree, tree.check_node(node)))
        return replace(self, segments=_updated(self.segments, key, name))

    def by_node(self, tree: Tree) -> dict[int, str]:
        """The names of those of the tree's nodes whose rules have one."""
        if not (names := dict(self.segments)):
            return {}
        keys = ((node, _rule_key(conditions)) for node, _, conditions in walk(tree))
        return {node: names[key] for node, key in keys if key in names}

    def relabel(self, schema: Schema) -> Schema:
        """The schema with these labels as its columns' titles."""
        labels = dict(self.columns)

        def titled(column: Column) -> Column:
            title = labels.get(column.name, column.format.title)
            return replace(column, format=replace(column.format, title=title or None))

        return replace(schema, columns=tuple(map(titled, schema.columns)), target=titled(schema.target))


def _tidy(text: object) -> str:
    return " ".join(str(text).split())


def _updated(pairs: Pairs, key: str, text: str) -> Pairs:
    texts = dict(pairs) | {key: _tidy(text)}
    return tuple(sorted(pair for pair in texts.items() if pair[1]))


def _rule_key(conditions: list[Condition]) -> str:
    """Equal for rules that take the same known values, in whatever order they ask."""
    tests = {
        condition.column.name: sorted(condition.labels)
        or [str(float(condition.low)), str(float(condition.high))]
        for condition in conditions
    }
    return json.dumps(tests, sort_keys=True, ensure_ascii=False)
