"""Whether the next fit must first compile the engine."""

from pathlib import Path
from typing import Any

from explorer.kernels.growth import grow_subtree


def is_compiled() -> bool:
    kernel: Any = grow_subtree
    return bool(kernel.signatures) or any(Path(kernel.stats.cache_path).glob(f"*{kernel.__qualname__}*.nbc"))
