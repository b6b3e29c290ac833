"""The most GPU memory that this process has held at once, as RAPIDS's allocator counts it."""

import contextlib
import sys
from collections.abc import Iterator
from typing import Any

from ..base import cuda, journal
from ..base.hooks import hook

#: The memory resource that counts, and the one beneath it that allocates.
_counting: Any = None
_beneath: Any = None
_is_on = False


def turn_on() -> None:
    global _is_on
    _is_on = True


@contextlib.contextmanager
def counted_afterwards() -> Iterator[None]:
    """For a block that sets up memory. Upstream leaves alone a resource that is not the default one."""
    _step_aside()
    try:
        yield
    finally:
        begin()


@hook
def _step_aside() -> None:
    if _counting is not None and sys.modules["rmm.mr"].get_current_device_resource() is _counting:
        sys.modules["rmm.mr"].set_current_device_resource(_beneath)


@hook
def begin() -> None:
    global _counting, _beneath
    resources: Any = sys.modules.get("rmm.mr")
    if resources is None or not cuda.usable() or not _is_on:
        return
    current = resources.get_current_device_resource()
    if current is not _beneath and current is not _counting:
        _counting, _beneath = resources.StatisticsResourceAdaptor(current), current
    resources.set_current_device_resource(_counting)


@hook
def note() -> None:
    if _counting is not None and cuda.usable():
        note_peak(_counting.allocation_counts.peak_bytes)


def note_peak(size: float) -> None:
    peak = journal.counter(kind="gpu_memory")
    peak[0] = max(peak[0], size)
