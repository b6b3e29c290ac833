"""`--verify`: what the adapters share in working out a GPU call on the CPU as well."""

import contextlib
import copy
import os
import sys
import warnings
from collections.abc import Iterator
from typing import Any

from .. import accelerators
from ..record import calls, journal
from ..record.sites import Site
from .differences import Difference

_counters: dict[tuple[object, ...], journal.Counter] = {}


def _count(key: tuple[object, ...], record: dict[str, object]) -> None:
    # A forked child has a journal of its own.
    key = (os.getpid(), *key)
    if key not in _counters:
        _counters[key] = journal.append(record)
    _counters[key][0] += 1


def note_checked() -> None:
    _count(("checked",), {"kind": "checked"})


def note_unchecked(function: str, site: Site, reason: str) -> None:
    where = {"function": function, "file": site.file, "line": site.line}
    _count(("unchecked", *where.values(), reason), {"kind": "unchecked", **where, "reason": reason})


def note_difference(function: str, site: Site, found: Difference) -> None:
    where = {"function": function, "file": site.file, "line": site.line}
    record = {"kind": "difference", **where, **found._asdict(), "detail": journal.shorten(found.detail)}
    _count(("difference", *where.values(), found.how), record)


def host_copy(value: Any) -> Any:
    """The CPU's version of a call's arguments, such that using it leaves the originals as they are."""
    if type(value) in (list, tuple):
        return type(value)(map(host_copy, value))
    if type(value) is dict:
        return {host_copy(key): host_copy(item) for key, item in value.items()}
    if type(value) is slice:
        return slice(*host_copy((value.start, value.stop, value.step)))
    if type(value).__module__.startswith("numpy.random"):
        return copy.deepcopy(value)
    if type(value) is sys.modules["numpy"].ndarray:
        return value.copy("K")
    for adapter in accelerators.chosen():
        value = adapter.host_copy(value)
    return value


def random_state() -> Any:
    return sys.modules["numpy"].random.get_state()


@contextlib.contextmanager
def unnoticed(seeded_as: Any = None) -> Iterator[None]:
    """Within this block the libraries are the real ones, and nothing is recorded, warned of or drawn."""
    random, thread = sys.modules["numpy"].random, calls.local.thread
    with contextlib.ExitStack() as stack:
        for adapter in accelerators.chosen():
            stack.enter_context(adapter.set_aside())
        stack.enter_context(warnings.catch_warnings())
        warnings.simplefilter("ignore")
        stack.callback(random.set_state, random.get_state())
        stack.callback(setattr, thread, "is_verifying", thread.is_verifying)
        thread.is_verifying = True
        if seeded_as is not None:
            random.set_state(seeded_as)
        yield
