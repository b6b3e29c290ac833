"""Keeps the probe's own bytecode in the store, even where Python has been told to write none.

Container images often set PYTHONDONTWRITEBYTECODE. Each process would then compile the probe again.
"""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


class _Compiler:
    """A finder that finds nothing. Python's own then finds the bytecode that this one has written."""

    @staticmethod
    def find_spec(name: str, path: "Sequence[str] | None", target: object = None) -> None:
        if not (name.startswith("_accelrun.") and path and os.access(path[0], os.W_OK)):
            return
        from importlib.machinery import PathFinder

        spec = PathFinder.find_spec(name, path)
        if spec and spec.origin and spec.cached and not os.path.exists(spec.cached):
            import contextlib
            import py_compile

            with contextlib.suppress(OSError):
                py_compile.compile(spec.origin, spec.cached)


def keep() -> None:
    if sys.dont_write_bytecode:
        sys.meta_path.insert(0, _Compiler)
