"""Lays the user's packages under this environment's own. A .pth file calls it at start-up."""

from __future__ import annotations

import site
from collections.abc import Iterable

_done = False


def lay(lower: list[str]) -> None:
    global _done
    if _done:
        return
    _done = True
    # Unlike a plain path in a .pth file, this also runs theirs, which editable installs rest on.
    for folder in lower:
        site.addsitedir(folder)
    own = site.getsitepackages

    def getsitepackages(prefixes: Iterable[str] | None = None) -> list[str]:
        """cuda.pathfinder looks for CUDA's libraries here, and not on sys.path."""
        return own(prefixes) + (lower if prefixes is None else [])

    site.getsitepackages = getsitepackages
