"""Saved work: one JSON file with a format version and no data rows. docs/exports.md describes it."""

import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from explorer.base.errors import InputError
from explorer.base.files import write_whole
from explorer.data.partitions import SMALL_TABLE
from explorer.data.schema import Column, Schema
from explorer.evaluate.holdout import Holdout
from explorer.model import FittedTree
from explorer.settings import Settings, make_settings
from explorer.storage.plain_json import Damaged, from_plain, to_plain
from explorer.storage.saved_tree import check_split, tree_from_plain, tree_to_plain
from explorer.table.options import Options
from explorer.table.source import Source, load_bytes
from explorer.tree.edit import Edit
from explorer.tree.split import Split

FORMAT, VERSION = "tree-explorer", 1


@dataclass(frozen=True)
class Exploration:
    """How the app came from a file to the training rows. The target and the task are in the schema."""

    table_name: str = ""
    reading: Mapping[str, Any] = field(default_factory=dict)  # options of `read_table`
    ignore: tuple[str, ...] = ()
    holdout: Holdout = field(default_factory=Holdout)


@dataclass(frozen=True, eq=False)
class Saved:
    model: FittedTree
    exploration: Exploration | None = None  # None for a model that learned from every row given


def to_json(model: FittedTree, exploration: Exploration | None = None) -> str:
    content = {
        "format": FORMAT,
        "version": VERSION,
        "schema": to_plain(_without_unused_labels(model)),
        "settings": to_plain(model.settings),
        "max_grouped": model.max_grouped,
        "strength": to_plain(None if model.strength is None else float(model.strength)),
        "edits": to_plain(model.edits),
        "exploration": to_plain(exploration),
        "tree": tree_to_plain(model.tree),
    }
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
        if column_index in used
        else replace(column, labels=(), format=replace(column.format, labels=(), merged={}, missing=()))
        for column_index, column in enumerate(model.schema.columns)
    ]
    return replace(model.schema, columns=tuple(columns))


def read_saved(source: Source) -> Saved:
    """From a path, bytes or an open file."""
    content = _content(bytes(load_bytes(source)[0]))
    schema = _schema(content.get("schema"))
    settings = _settings(content.get("settings"), schema)
    strength = from_plain(float | None, content.get("strength"), "strength")
    tree = tree_from_plain(content.get("tree"), schema)
    max_grouped = from_plain(int | None, content.get("max_grouped"), "max_grouped")
    model = FittedTree(
        tree, settings, _edits(content.get("edits"), schema), strength, max_grouped=max_grouped
    )
    return Saved(model, _exploration(content.get("exploration")))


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


def _schema(saved: Any) -> Schema:
    schema: Schema = from_plain(Schema, saved, "schema")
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
    return distinct and column.kind != "identifier" and column.format.decimal in (None, ".", ",")


def _settings(saved: Any, schema: Schema) -> Settings:
    options = asdict(from_plain(Settings, saved, "settings"))
    try:
        return make_settings(schema, SMALL_TABLE, options)
    except InputError as error:
        raise Damaged(f"its settings are not valid ({str(error).rstrip('.')})") from None


def _edits(saved: Any, schema: Schema) -> tuple[Edit, ...]:
    edits: tuple[Edit, ...] = from_plain(tuple[Edit, ...], saved, "edits")
    for edit in edits:
        for split, branch in [*edit.path, *([(edit.action, 0)] if isinstance(edit.action, Split) else [])]:
            check_split(split, schema)
            if not 0 <= branch < split.n_branches:
                raise Damaged("a hand edit follows a branch that does not exist")
    return edits


def _exploration(saved: Any) -> Exploration | None:
    if saved is None:
        return None
    found: Exploration = from_plain(Exploration, saved, "exploration")
    if not 0 <= found.holdout.seed < 2**32:
        raise Damaged("its choice of test rows is not valid")
    options = from_plain(Options, dict(found.reading), "exploration.reading")
    return replace(found, reading={name: getattr(options, name) for name in found.reading})


def save(model: FittedTree, path: str | os.PathLike[str]) -> None:
    write_whole(path, to_json(model).encode())
