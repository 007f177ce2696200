"""Saved work: one JSON file with a format version and no data rows. docs/saved-work.md describes it."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Annotated, Any

import msgspec

from explorer.base.errors import InputError
from explorer.data.partitions import SMALL_TABLE
from explorer.data.schema import Column, Schema
from explorer.evaluate.outcome import design_effect
from explorer.explain.short_cuts import worded_tree
from explorer.model import FittedTree
from explorer.settings import Settings, make_settings
from explorer.storage import version_1
from explorer.storage.damage import Damaged, entry
from explorer.storage.exploration import Exploration, with_grown_on
from explorer.storage.saved_tree import (
    INFINITY,
    check_split,
    short_cuts_to_plain,
    short_keys_from_plain,
    tree_from_plain,
    tree_to_plain,
)
from explorer.table.options import given_options
from explorer.table.source import Source, load_bytes
from explorer.tree.edit import Edit
from explorer.tree.names import Names
from explorer.tree.split import Split

FORMAT = "tree-explorer"
VERSION = 2


@dataclass(frozen=True, eq=False)
class Saved:
    model: FittedTree
    exploration: Exploration


def to_json(model: FittedTree, exploration: Exploration) -> str:
    described = {
        "format": FORMAT,
        "version": VERSION,
        "schema": _without_unused_labels(model),
        "settings": model.settings,
        "max_grouped": model.max_grouped,
        "strength": model.strength,
        "edits": model.edits,
        "names": model.names,
        "recounted": model.is_recounted,
        "design_effect": design_effect(model),
        "exploration": with_grown_on(exploration, model),
    }
    plain = json.dumps(msgspec.to_builtins(described, enc_hook=lambda number: number.item()))
    content = json.loads(plain, parse_constant=lambda _: INFINITY) | {"tree": tree_to_plain(model.tree)}
    content["short_cuts"] = short_cuts_to_plain(model.tree, worded_tree(model))
    content["checksum"] = checksum(content)
    entries = (
        f'"{name}": {json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))}'
        for name, value in content.items()
    )
    return "{\n" + ",\n".join(entries) + "\n}\n"


def checksum(content: Mapping[str, Any]) -> str:
    """Of the values and not the bytes, so that changed line ends or indentation do no harm."""
    checked = {name: value for name, value in content.items() if name != "checksum"}
    return hashlib.sha256(json.dumps(checked, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def _without_unused_labels(model: FittedTree) -> Schema:
    """Labels come from the user's cells, so only those that predicting needs are kept."""
    used = set(model.tree.used_columns)
    columns = [
        column
        if column_index in used or column.part
        else replace(
            column, labels=(), size_ranks=(), format=replace(column.format, labels=(), merged={}, missing=())
        )
        for column_index, column in enumerate(model.schema.columns)
    ]
    return replace(model.schema, columns=tuple(columns))


def read_saved(source: Source) -> Saved:
    """From a path, bytes or an open file."""
    content = _content(bytes(load_bytes(source)[0]))
    schema = _checked_schema(entry(content, "schema", Schema))
    model = FittedTree(
        tree_from_plain(content.get("tree"), schema),
        _checked_settings(entry(content, "settings", Settings), schema),
        _checked_edits(entry(content, "edits", tuple[Edit, ...], strict=False), schema),  # a cut can be "inf"
        entry(content, "strength", Annotated[float, msgspec.Meta(ge=0)] | None),
        entry(content, "max_grouped", Annotated[int, msgspec.Meta(ge=1)] | None),
    )
    model = replace(model, settings=model.with_cutoff_class(model.settings))
    if content["version"] == 1:
        model, exploration = version_1.migrate(model, entry(content, "exploration", Exploration | None))
    else:
        effect = entry(content, "design_effect", Annotated[float, msgspec.Meta(ge=1)] | None) or 1.0
        model = replace(model, is_recounted=entry(content, "recounted", bool), design_effect=effect)
        short_cuts = entry(content, "short_cuts", list[tuple[int, float]] | None) or []
        model = replace(model, short_keys=short_keys_from_plain(short_cuts, model.tree))
        model = model.named(entry(content, "names", Names))
        exploration = entry(content, "exploration", Exploration)
    if not 0 <= exploration.holdout.seed < 2**32:
        raise Damaged("its choice of test rows is not valid")
    try:
        for reading in (exploration.reading, *(file.reading for file in exploration.second_files.values())):
            given_options(reading)
    except InputError as error:
        raise Damaged(f"its reading options are not valid ({str(error).rstrip('.')})") from None
    return Saved(model, exploration)


def _content(data: bytes) -> dict[str, Any]:
    foreign = InputError("This is not a tree saved by Tree Explorer. Choose a file that ends in .tree.json.")
    try:
        content = json.loads(data)
        json.dumps(content, ensure_ascii=False, allow_nan=False).encode()  # no NaN, and no half characters
    except (ValueError, RecursionError):
        if FORMAT.encode() not in data:
            raise foreign from None
        raise Damaged("it is cut short, or is no longer valid JSON") from None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise foreign
    version = content.get("version")
    if type(version) is not int or version < 1:
        raise Damaged("it has no format version")
    if version > VERSION:
        raise InputError(
            f"The file was saved by a newer Tree Explorer (format version {version}; this one reads up to "
            f"{VERSION}). Upgrade to open it."
        )
    if content.get("checksum") != checksum(content):
        raise Damaged("its content has changed since it was saved")
    return content


def _checked_schema(schema: Schema) -> Schema:
    columns = (*schema.columns, schema.target)
    if not schema.columns or len({column.name for column in columns}) < len(columns):
        raise Damaged("its columns are absent, or share a name")
    for column in columns:
        if not _is_sound(column):
            raise Damaged(f"the description of “{column.name[:40]}” makes no sense")
    kinds = ("numeric",) if schema.regression else ("numeric", "categorical")
    is_text = any(isinstance(value, str) for value in schema.classes)
    if (
        schema.target.kind not in kinds
        or len(schema.classes) == 1
        or not len(schema.labels) == len(schema.classes) == len(set(schema.classes))
        or (is_text and schema.target.kind == "numeric")
    ):
        raise Damaged("its classes do not fit its target")
    return schema


def _is_sound(column: Column) -> bool:
    distinct = len(set(column.labels)) == len(column.labels)
    is_ranked = len(column.size_ranks) in (0, len(column.labels))
    has_source = (column.part is None) == (column.source is None) and (
        not column.part or column.input.kind == "date"
    )
    return (
        distinct
        and is_ranked
        and has_source
        and column.kind != "identifier"
        and column.format.decimal in (None, ".", ",")
    )


def _checked_settings(settings: Settings, schema: Schema) -> Settings:
    try:
        return make_settings(schema, SMALL_TABLE, asdict(settings))
    except InputError as error:
        raise Damaged(f"its settings are not valid ({str(error).rstrip('.')})") from None


def _checked_edits(edits: tuple[Edit, ...], schema: Schema) -> tuple[Edit, ...]:
    for edit in edits:
        for split, branch in [*edit.path, *([(edit.action, 0)] if isinstance(edit.action, Split) else [])]:
            check_split(split, schema)
            if not 0 <= branch < split.n_branches:
                raise Damaged("a hand edit follows a branch that does not exist")
    return edits
