"""Keeps from the script the warnings that plain Python would not have given."""

import contextlib
import re
import sys
import warnings
from collections.abc import Iterator
from typing import Any, cast


@contextlib.contextmanager
def ignoring(pattern: Any, category: type[Warning] = Warning) -> Iterator[None]:
    """`catch_warnings` would undo what other threads do to the filters meanwhile."""
    filters, ours = cast(list[object], warnings.filters), ("ignore", pattern, category, None, 0)
    filters.insert(0, ours)
    try:
        yield
    finally:
        with contextlib.suppress(ValueError):
            filters.remove(ours)


def warnings_set_aside() -> contextlib.AbstractContextManager[None]:
    """RAPIDS warns as it loads, and under `-W error` that would end a script that never asked for it."""
    return ignoring(re.compile(".*")) if sys.warnoptions else contextlib.nullcontext()
