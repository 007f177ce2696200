"""Whether the next fit must first compile the engine."""

from pathlib import Path
from typing import Any

from explorer.kernels.growth import grow_subtree


def is_compiled() -> bool:
    kernel: Any = grow_subtree
    cache = kernel.stats.cache_path  # None where no folder is writable
    return bool(kernel.signatures or (cache and any(Path(cache).glob(f"*{kernel.__qualname__}*.nbc"))))
