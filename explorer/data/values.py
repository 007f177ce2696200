"""Columns and their encoded values, in the user's terms."""

import math

import numpy as np

from explorer.base.arrays import Array
from explorer.base.wording import number
from explorer.data.schema import DAY, Column, Schema
from explorer.table.header import YEARS

_LEADING_UNITS = ("$", "£", "¥")


def display_name(column: Column) -> str:
    """What people read: their own label, the survey's question, or else the column's name."""
    return column.format.title or column.name


def display_names(schema: Schema) -> dict[str, str]:
    """By real name, the target included."""
    return {column.name: display_name(column) for column in (*schema.columns, schema.target)}


def look_like_years(values: Array) -> Array:
    """By column, whether most of a sample lies among recent years. Zero often stands for "none"."""
    sample = values[:, :: values.shape[1] // 200 + 1]
    n_years = ((sample >= YEARS.start) & (sample < YEARS.stop)).sum(axis=1)
    return 2 * n_years >= (sample > 0).sum(axis=1)


def value_text(value: float, column: Column) -> str:
    """A cut in full, with the column's unit. A day's last second reads as that day."""
    if column.kind == "date":
        moment = str(np.datetime64(math.floor(value), "s")).replace("T", " ")
        return moment[:10] if (value + 1) % DAY == 0 else moment
    if column.format.time_format or (column.may_be_years and YEARS.start <= value < YEARS.stop):
        return _with_unit(column.format.number_text(value), column)
    return _with_unit(f"{value:,.15g}", column)


def amount_text(value: float, column: Column) -> str:
    """A mean or a spread of a numeric column, rounded, with its unit."""
    if column.format.time_format:
        return column.format.number_text(round(value))
    return _with_unit(number(value), column)


def _with_unit(digits: str, column: Column) -> str:
    unit = column.format.unit
    if not unit or column.format.time_format:
        return digits
    if unit in _LEADING_UNITS:
        return f"-{unit}{digits[1:]}" if digits.startswith("-") else unit + digits
    return digits + unit if unit == "%" else f"{digits} {unit}"
