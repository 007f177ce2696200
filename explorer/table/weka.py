"""Weka's ARFF files, dense and sparse, whose declared types are kept."""

import re
from collections.abc import Sequence
from typing import Any

import arff
import pyarrow as pa

from explorer.base.errors import InputError
from explorer.table.cells import Cells, RawColumn, refusing_damage
from explorer.table.formats import DateOrder
from explorer.table.limits import MAX_OBJECT_CELLS, check_shape

ARFF_START = re.compile(rb"(?:\s|%[^\r\n]*+)*+@relation\s", re.IGNORECASE)
ATTRIBUTE = re.compile(
    r"""^[ \t]*@attribute[ \t]+("[^"\n]*"|'[^'\n]*'|[^\s{]+)[ \t]*(.*)$""", re.IGNORECASE | re.MULTILINE
)
CAUSES = {
    arff.BadDataFormat: "doesn't have one value for each attribute",
    arff.BadNominalValue: "has a label that its attribute doesn't declare",
    arff.BadNumericalValue: "has text where its attribute declares a number",
    arff.BadAttributeName: "repeats an attribute's name",
    arff.BadAttributeType: "declares a type other than numeric, nominal, string or date",
}


def read_arff(data: memoryview) -> Cells:
    """`data` is UTF-8."""
    text = re.sub(r"\r\n?", "\n", str(data, "utf-8"))
    declared = [kind for _, kind in ATTRIBUTE.findall(text)]
    check_shape(text.count("\n") - len(declared), len(declared), MAX_OBJECT_CELLS)
    text = re.sub(r"(?i)@relation\s.*", "@relation table", ATTRIBUTE.sub(_supported, text), count=1)
    with refusing_damage("ARFF file"):
        try:
            content = arff.loads(text)
        except arff.ArffException as error:
            cause = CAUSES.get(type(error), "isn't valid ARFF")
            raise InputError(f"Line {error.line} {cause}. Correct it and load the file again.") from error
        attributes = zip(content["attributes"], declared, strict=True)
        return Cells(
            [
                _column(name, kind, [row[index] for row in content["data"]])
                for index, ((name, _), kind) in enumerate(attributes)
            ]
        )


def _supported(attribute: re.Match[str]) -> str:
    """liac-arff refuses dates, and cuts the fraction off an integer attribute's values."""
    name, kind = attribute.groups()
    kind = re.sub(r"(?i)^(date\b.*|string\b.*)", "string", kind)
    kind = re.sub(r"(?i)^(integer|real|numeric)\b.*", "numeric", kind)
    return f"@attribute {name} {kind}"


def _column(name: str, declared: str, cells: Sequence[Any]) -> RawColumn:
    if re.match(r"(?i)integer|real|numeric", declared):
        return RawColumn(name, pa.chunked_array([cells], pa.float64()), decimal=".")
    texts = pa.chunked_array([[None if cell is None else str(cell) for cell in cells]], pa.string())
    if declared.lower().startswith("date"):
        return RawColumn(name, texts, "date", date_order=_date_order(declared[4:]))
    return RawColumn(name, texts, "categorical" if declared.startswith("{") else "text")


def _date_order(pattern: str) -> DateOrder:
    """From a Java pattern, such as dd/MM/yyyy."""
    first = re.search("[dMy]", pattern)
    orders: dict[str, DateOrder] = {"d": "dmy", "M": "mdy", "y": "ymd"}
    return orders[first[0] if first else "y"]
