"""What the Data page keeps for a table."""

from dataclasses import dataclass, field

from explorer.ui.state.files import Reading, Refusal


@dataclass
class DataState:
    first_alert: int = 0
    first_test_file_alert: int = 0
    first_validation_file_alert: int = 0
    binned_columns: list[str] | None = None
    format_of: str = ""  # a column, or "" for all
    leave_out_by: str | None = None
    validate_by: str | None = None
    validation_source: str = "random"  # until a column or a file is given
    # Second files, by their purpose.
    pending_files: dict[str, Reading] = field(default_factory=dict)
    refused_files: dict[str, Refusal] = field(default_factory=dict)
