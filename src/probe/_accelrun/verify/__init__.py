"""`--verify`: works a GPU call out on the CPU as well, from copies, and records any difference."""

import contextlib
import copy
import functools
import itertools
import sys
from collections.abc import Callable, Iterator
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any, NamedTuple

from .. import accelerator
from ..base import config, interruptions, journal, messages, quiet
from ..record import calls
from ..record.sites import Site
from ..request import ITEMS_SEEN
from . import differences
from .differences import Difference

RUNS_OWN_CODE = "it would run your own code twice"
_INERT_PACKAGES = {"builtins", "datetime", "decimal", "math", "pathlib", "re", "zoneinfo", "dateutil", "pytz"}
_INERT_PACKAGES |= {"numpy", "scipy", "pandas", "pyarrow", "sklearn", "cupy"}


class Unchecked(Exception):
    """Says why a call can't be verified."""


class Twin(NamedTuple):
    """The CPU's version of a call. Either function may raise `Unchecked`."""

    run: Callable[[], Any]
    #: Takes the CPU's result, and then the GPU's.
    compare: Callable[[Any, Any], Difference | None]


class Check:
    """It is made before the GPU's call, which may change the data that the twin needs."""

    def __init__(self, make_twin: Callable[[], Twin | None]) -> None:
        self._twin: Twin | None = None
        self._obstacle: str | None = None
        try:
            with unnoticed():
                self._twin = make_twin()
        except Exception as error:
            self._obstacle = _why_unchecked(error, "its data could not be copied")

    def finish(
        self, function: str, site: Site, result: Any, error: BaseException | None, counts: bool
    ) -> None:
        """Without `counts`, as for reading an attribute, only a difference is recorded."""
        obstacle = self._obstacle
        if self._twin is not None:
            try:
                with unnoticed():
                    note_difference(function, site, _difference(self._twin, result, error))
            except Exception as fault:
                obstacle = _why_unchecked(fault, "comparing failed")
        if counts and error is None and obstacle is not None:
            journal.counter(kind="unchecked", **_where(function, site), reason=obstacle)[0] += 1
        elif counts and error is None and self._twin is not None:
            journal.counter(kind="checked")[0] += 1


def _difference(twin: Twin, result: Any, error: BaseException | None) -> Difference | None:
    try:
        expected = twin.run()
    except Unchecked:
        raise
    except Exception as mistake:
        interruptions.pass_on(mistake)
        return differences.of_endings(mistake, error)
    return twin.compare(expected, result) if error is None else differences.of_endings(None, error)


def _why_unchecked(error: Exception, otherwise: str) -> str:
    interruptions.pass_on(error)
    return str(error) if isinstance(error, Unchecked) else f"{otherwise} ({messages.describe(error)})"


def _where(function: str, site: Site) -> dict[str, Any]:
    return {"function": function, "file": site.file, "line": site.line}


def note_difference(function: str, site: Site, found: Difference | None) -> None:
    """Of one line's differences of one kind, the first is described and the others are counted."""
    if found is not None:
        details = {**found._asdict(), "detail": journal.shorten(found.detail)}
        journal.counter(details, kind="difference", **_where(function, site), how=found.how)[0] += 1


def twin_on_copies(call: Any) -> Twin:
    """For a call, given as a `partial`, whose only effect is its result."""
    if not is_inert([call.args, call.keywords]):
        raise Unchecked(RUNS_OWN_CODE)
    run = functools.partial(call.func, *host_copy(call.args), **host_copy(call.keywords))
    return Twin(run, lambda expected, result: differences.between(expected, host_copy(result)))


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
    if type(value) is getattr(sys.modules.get("numpy"), "ndarray", None):
        return value.copy("K")
    if type(value).__module__.startswith("scipy.sparse"):
        return value.copy()
    for each in accelerator.chosen():
        value = each.host_copy(value)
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
        return calls.local.thread.aside == "verifying"


@contextlib.contextmanager
def unnoticed() -> Iterator[None]:
    """Within this block the libraries are the real ones, and nothing is recorded or warned of."""
    with accelerator.real_libraries(), quiet.ignoring(_WhileVerifying()), calls.aside("verifying"):
        yield
