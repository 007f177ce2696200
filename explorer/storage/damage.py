"""Refusing a saved file that makes no sense."""

from typing import Any

import msgspec

from explorer.base.errors import InputError


class Damaged(InputError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"The saved file is damaged: {cause}. Use another copy, or save it again.")


def entry(content: dict[str, Any], name: str, kind: Any, strict: bool = True) -> Any:
    """One entry of the file as the annotation `kind` describes it, with every field checked."""
    try:
        return msgspec.convert(content.get(name), kind, strict=strict)
    except msgspec.ValidationError as error:
        raise Damaged(f"“{name}” holds the wrong kind of value ({str(error)[:120]})") from None
