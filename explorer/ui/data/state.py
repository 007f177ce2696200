"""What the Data page keeps for a table."""

from dataclasses import dataclass

from explorer.ui.state.files import Reading, Refusal


@dataclass
class DataState:
    first_alert: int = 0
    first_test_file_alert: int = 0
    binned_columns: list[str] | None = None
    format_of: str = ""  # a column, or "" for all
    pending_test_file: Reading | None = None
    refused_test_file: Refusal | None = None
