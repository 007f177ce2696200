"""The decorators that compile kernels."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# numba's cache notices an edit to a kernel's own file but not to a callee's, so the name under which
# a kernel is cached carries a digest of this whole folder.
_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py")))
_VERSION = hashlib.sha256(_SOURCES).hexdigest()[:8]

# No `parallel=True`: without OpenMP or TBB, two overlapping calls abort the process.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def _compiled(function: Function, **options: Any) -> Function:
    return cast(Function, numba.njit(**options, **_OPTIONS)(function))


def kernel(function: Function) -> Function:
    """Compile a function that Python calls."""
    function.__qualname__ += f"_{_VERSION}"
    try:
        return _compiled(function, cache=True)
    except RuntimeError:  # no folder is writable; a shared temporary one would let others plant code
        return _compiled(function)


def helper(function: Function) -> Function:
    """Compile a function that only kernels call and that allocates nothing.

    Without reference counting, passing it arrays costs no atomic operations, which would otherwise
    dominate the time spent on small nodes.
    """
    return _compiled(function, _nrt=False, no_cpython_wrapper=True)


def inlined(function: Function) -> Function:
    """Compile a short helper of a hot loop into its callers."""
    return _compiled(function, _nrt=False, no_cpython_wrapper=True, forceinline=True)


def merged(function: Function) -> Function:
    """Compile a helper that has one caller as part of that caller.

    numba optimises a function again inside each caller above it, so a shorter chain compiles sooner.
    """
    return _compiled(function, inline="always")
