"""Writing a file whole or not at all."""

import os
import secrets
from pathlib import Path

from explorer.base.errors import InputError


def write_whole(path: str | os.PathLike[str], data: bytes) -> None:
    """The file is written beside `path` and then renamed, so `path` is never half written."""
    target = Path(path).resolve()
    draft = target.parent / f".{secrets.token_hex(8)}.saving"
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"“{path}” can't be written ({error.strerror}). Choose another place.") from error
    finally:
        if os.path.lexists(draft):
            draft.unlink()
