"""`--verify`: what the adapters share in working out a GPU call on the CPU as well."""

import contextlib
import copy
import itertools
import os
import sys
import warnings
from collections.abc import Iterator
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any, cast

from .. import accelerators
from ..placement.request import ITEMS_SEEN
from ..record import calls, journal
from ..record.sites import Site
from ..runtime import config
from .differences import Difference

_INERT_PACKAGES = {"builtins", "datetime", "decimal", "math", "pathlib", "re", "zoneinfo", "dateutil", "pytz"}
_INERT_PACKAGES |= {"numpy", "scipy", "pandas", "pyarrow", "sklearn", "cupy"}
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
    if type(value).__module__.startswith("scipy.sparse"):
        return value.copy()
    for adapter in accelerators.chosen():
        value = adapter.host_copy(value)
    return value


def random_state() -> Any:
    """A generator that draws what NumPy's global one would draw next, and leaves that one as it is."""
    random = sys.modules["numpy"].random
    generator = random.RandomState(0)
    generator.set_state(random.get_state())
    return generator


def is_inert(value: Any) -> bool:
    """Whether using it a second time can't run any code of the user's."""
    if type(value) in (list, tuple, dict):
        items = value.values() if type(value) is dict else value
        return all(map(is_inert, itertools.islice(items, ITEMS_SEEN)))
    owner = getattr(value, "__self__", None) if isinstance(value, (MethodType, BuiltinFunctionType)) else None
    if value is print or not isinstance(owner, (ModuleType, type(None))):
        return False
    is_code = isinstance(value, (type, FunctionType, BuiltinFunctionType))
    module = (value if is_code else type(value)).__module__ or ""
    package = module.partition(".")[0]
    return package in _INERT_PACKAGES or package in config.current.gpu_packages


class _WhileVerifying:
    """Stands for a pattern in a warnings filter. `catch_warnings` would silence other threads too."""

    #: scikit-learn reads this as it hands the filters to its workers.
    pattern = ""

    def match(self, _message: str) -> bool:
        return calls.local.thread.is_verifying


_SILENCE = ("ignore", _WhileVerifying(), Warning, None, 0)


@contextlib.contextmanager
def unnoticed() -> Iterator[None]:
    """Within this block the libraries are the real ones, and nothing is recorded or warned of."""
    filters, thread = cast(list[object], warnings.filters), calls.local.thread
    with contextlib.ExitStack() as stack:
        for adapter in accelerators.chosen():
            stack.enter_context(adapter.set_aside())
        filters.insert(0, _SILENCE)
        stack.callback(lambda: _SILENCE in filters and filters.remove(_SILENCE))  # type: ignore[func-returns-value]
        stack.callback(setattr, thread, "is_verifying", thread.is_verifying)
        thread.is_verifying = True
        yield
