"""How each database spells names, values and functions. sqlglot does the quoting."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from explorer.base.errors import InputError

ValueType = Literal["text", "number", "whole", "moment"]


@dataclass(frozen=True)
class Dialect:
    """The fields with braces are templates, for `str.format`."""

    key: str  # sqlglot's name for it
    title: str
    most_bytes: int
    most_cases: int  # CASEs inside each other
    most_brackets: int  # see `Expression`
    most_height: int
    types: dict[ValueType, str]

    # Typed columns.
    as_text: str = "CAST({} AS STRING)"  # with a collation that tells all letters apart
    exact: str = "{}"  # what such text still needs, to be compared with a label
    as_moment: str = ""  # a cast, unless given
    as_result: str = "{}"  # where a literal such as 1e0 is not already a double
    # A single-precision 0.6 is above the double 0.6. Either its shortest digits are had by a cast to
    # text, or a test tells that the column is single precision.
    prints_shortest: bool = False
    is_single: str = ""
    strict_booleans: bool = True  # they cannot be compared with numbers

    # Text columns.
    trim: str = "TRIM({0}, {1})"  # text, characters
    matches: str = "{} ~ {}"  # text, regular expression
    replace_all: str = "REGEXP_REPLACE({}, {}, {})"  # text, regular expression, replacement
    word: str = "SPLIT_PART({0}, ' ', {1})"  # text, position from 1
    make_moment: str = ""  # year, month, day, hour, minute, second
    parse_moment: str = ""  # ISO text, giving NULL for any other
    date_parts: tuple[str, str, str] = ("MONTH({})", "WEEKDAY({})", "HOUR({})")  # Monday is 0

    once: str = ""  # keeps the planner from copying a subquery's expressions to wherever they are used
    text_prefix: str = ""
    escapes: tuple[tuple[str, str], ...] = ()  # what the database would still interpret inside quotes
    ignores_case: bool = True  # in column names

    def name(self, *parts: str) -> str:
        """A quoted name, of one part or several."""
        quoted = ".".join(_quoted(part, self.key, True) for part in parts)
        # Spark fills in ${variables} even in a quoted name. Only in text can they be escaped.
        return f"IDENTIFIER({self.text(quoted)})" if self.key == "spark" and "${" in quoted else quoted

    def column(self, alias: str, name: str) -> str:
        """A column of the table that the query calls `alias`, if anything."""
        if self.key == "spark" and alias and "${" in name:
            return self.name(alias, name)
        return f"{alias}.{self.name(name)}" if alias else self.name(name)

    def text(self, text: str) -> str:
        literal = self.text_prefix + _quoted(text, self.key, False)
        for plain, escaped in self.escapes:
            literal = literal.replace(plain, escaped)
        return literal

    def real(self, value: float) -> str:
        """A floating-point literal: without an exponent it would be a decimal, whose products overflow."""
        digits = repr(float(value)).removesuffix(".0")
        if self.key == "sqlite" and not _is_short(value):
            digits = f"{value:.17g}"  # SQLite can read the shortest form as a neighbouring number
        return digits if "e" in digits else digits + "e0"

    def number(self, value: float) -> str:
        return repr(float(value)).removesuffix(".0") if _is_short(value) else self.real(value)

    def cast(self, value: str, value_type: ValueType) -> str:
        if value_type == "moment" and self.as_moment:
            return self.as_moment.format(value)
        return f"CAST({value} AS {self.types[value_type]})"

    def joined(self, *texts: str) -> str:
        return " || ".join(texts) if self.key == "sqlite" else f"CONCAT({', '.join(texts)})"


def _is_short(value: float) -> bool:
    """Whether every database reads the plain digits as exactly this number."""
    return abs(value) < 1e11 and round(value, 4) == value


@lru_cache(maxsize=4_096)
def _quoted(text: str, dialect: str, is_name: bool) -> str:
    from sqlglot import exp  # slow to import

    if "\0" in text:
        raise InputError(f"{text!r} holds a zero byte, which SQL cannot. Remove it from the table.")
    return (exp.to_identifier(text, quoted=True) if is_name else exp.Literal.string(text)).sql(dialect)


_ISO = "'%04d-%02d-%02d %02d:%02d:%02d'"
_EXTRACTED_PARTS = ("EXTRACT(MONTH FROM {})", "(EXTRACT(ISODOW FROM {}) - 1)", "EXTRACT(HOUR FROM {})")

# The limits of SQLite, PostgreSQL, MySQL and DuckDB are tested. The others are cautious.
_ALL = [
    Dialect(
        "sqlite",
        "SQLite",
        most_bytes=50_000_000,
        most_cases=12,
        most_brackets=64,
        most_height=300,
        types={"text": "TEXT", "number": "REAL", "whole": "INTEGER", "moment": "TEXT"},
        as_text="CAST({} AS TEXT) COLLATE BINARY",
        as_moment="datetime(substr({}, 1, 19))",
        strict_booleans=False,
        make_moment=f"datetime(printf({_ISO}, {{}}))",
        parse_moment="datetime({})",
        date_parts=(
            "CAST(strftime('%m', {}) AS INTEGER)",
            "((strftime('%w', {}) + 6) % 7)",
            "CAST(strftime('%H', {}) AS INTEGER)",
        ),
    ),
    Dialect(
        "postgres",
        "PostgreSQL",
        most_bytes=50_000_000,
        most_cases=30,
        most_brackets=900,
        most_height=1_800,
        types={"text": "TEXT", "number": "DOUBLE PRECISION", "whole": "INTEGER", "moment": "TIMESTAMP"},
        as_text='CAST({} AS TEXT) COLLATE "C"',
        as_result="CAST({} AS DOUBLE PRECISION)",
        prints_shortest=True,
        trim="BTRIM({0}, {1})",
        replace_all="REGEXP_REPLACE({}, {}, {}, 'g')",
        make_moment="MAKE_TIMESTAMP({})",
        parse_moment="CAST({} AS TIMESTAMP)",
        date_parts=_EXTRACTED_PARTS,
        once=" OFFSET 0",
        ignores_case=False,
    ),
    Dialect(
        "mysql",
        "MySQL",
        most_bytes=16_000_000,
        most_cases=30,
        most_brackets=100,
        most_height=400,
        types={"text": "CHAR", "number": "DOUBLE", "whole": "SIGNED", "moment": "DATETIME(6)"},
        as_text="CAST({} AS CHAR CHARACTER SET utf8mb4) COLLATE utf8mb4_bin",
        exact="CAST({} AS BINARY)",  # the collation that MySQL and MariaDB share ignores trailing spaces
        is_single="CAST({0} AS CHAR) + 0e0 <> {0} + 0e0",  # a FLOAT is printed with six digits
        strict_booleans=False,
        trim="REGEXP_REPLACE({0}, CONCAT('^[', {1}, ']+|[', {1}, ']+$'), '')",
        matches="{} REGEXP {}",
        word="SUBSTRING_INDEX(SUBSTRING_INDEX(CONCAT({0}, SPACE({1})), ' ', {1}), ' ', -1)",
        make_moment="STR_TO_DATE(CONCAT_WS(' ', {}), '%Y %m %d %H %i %s')",
        parse_moment="CAST({} AS DATETIME)",
        text_prefix="_utf8mb4",  # whatever the connection's character set
    ),
    Dialect(
        "tsql",
        "SQL Server",
        most_bytes=4_000_000,
        most_cases=10,
        most_brackets=100,
        most_height=400,
        types={"text": "NVARCHAR(4000)", "number": "FLOAT", "whole": "INT", "moment": "DATETIME2"},
        as_text="CAST({} AS NVARCHAR(4000)) COLLATE Latin1_General_BIN2",
        is_single="SQL_VARIANT_PROPERTY({}, 'BaseType') = 'real'",
        strict_booleans=False,
        trim="TRIM({1} FROM {0})",
        replace_all="",  # it has no regular expressions
        parse_moment="TRY_CAST({} AS DATETIME2)",
        date_parts=("MONTH({})", "((DATEPART(WEEKDAY, {}) + @@DATEFIRST + 5) % 7)", "DATEPART(HOUR, {})"),
        text_prefix="N",
        escapes=(("\\\n", "\\' + N'\n"), ("\\\r", "\\' + N'\r")),
    ),
    Dialect(
        "duckdb",
        "DuckDB",
        most_bytes=50_000_000,
        most_cases=30,
        most_brackets=200,
        most_height=450,
        types={"text": "TEXT", "number": "DOUBLE", "whole": "BIGINT", "moment": "TIMESTAMP"},
        as_text='CAST({} AS TEXT) COLLATE "C"',
        prints_shortest=True,
        matches="REGEXP_MATCHES({}, {})",
        replace_all="REGEXP_REPLACE({}, {}, {}, 'g')",
        make_moment=f"TRY_CAST(printf({_ISO}, {{}}) AS TIMESTAMP)",
        parse_moment="TRY_CAST({} AS TIMESTAMP)",
        date_parts=_EXTRACTED_PARTS,
    ),
    Dialect(
        "bigquery",
        "BigQuery",
        most_bytes=1_000_000,
        most_cases=30,
        most_brackets=100,
        most_height=400,
        types={"text": "STRING", "number": "FLOAT64", "whole": "INT64", "moment": "DATETIME"},
        matches="REGEXP_CONTAINS({}, {})",
        word="SPLIT({0}, ' ')[SAFE_ORDINAL({1})]",
        make_moment="SAFE.DATETIME({})",
        parse_moment="SAFE_CAST({} AS DATETIME)",
        date_parts=(_EXTRACTED_PARTS[0], "MOD(EXTRACT(DAYOFWEEK FROM {}) + 5, 7)", _EXTRACTED_PARTS[2]),
    ),
    Dialect(
        "spark",
        "Spark",
        most_bytes=4_000_000,
        most_cases=30,
        most_brackets=100,
        most_height=400,
        # A plain TIMESTAMP is in the session's zone, where some hours of the clock do not exist.
        types={"text": "STRING", "number": "DOUBLE", "whole": "BIGINT", "moment": "TIMESTAMP_NTZ"},
        prints_shortest=True,
        trim="BTRIM({0}, {1})",
        matches="{} RLIKE {}",
        make_moment=f"TRY_CAST(FORMAT_STRING({_ISO}, {{}}) AS TIMESTAMP_NTZ)",
        parse_moment="TRY_CAST({} AS TIMESTAMP_NTZ)",
        escapes=(("${", "$\\{"),),
    ),
]
DIALECTS = {dialect.key: dialect for dialect in _ALL}


def dialect_named(name: str) -> Dialect:
    """By its key or its title, in any case."""
    for dialect in DIALECTS.values():
        if str(name).lower().replace(" ", "") in (dialect.key, dialect.title.lower().replace(" ", "")):
            return dialect
    raise InputError(f"dialect must be one of {', '.join(DIALECTS)}, not {name!r}.")
