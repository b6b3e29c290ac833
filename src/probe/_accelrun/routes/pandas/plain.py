"""Watches plain pandas, where cudf.pandas does not replace it: in a forecast, and where its route is off."""

import functools
import sys
import weakref
from types import FrameType, FunctionType
from typing import Any

from ... import imports
from ...base.hooks import Arguments, Function, hook, is_wrapper
from ...base.traits import is_data
from ...entries import function, names
from ...guards import spelt_out
from ...record import calls, sites
from ...record.ownership import UNNAMED, USER
from ...request import Outcome, Request
from . import callbacks, obstacles
from .sizes import HEAVY

#: Beside the heavy calls, those that a rewrite needs to see.
REWRITTEN = spelt_out(
    "Series.{apply,map,to_csv} DataFrame.{apply,corr,describe,iterrows,itertuples}"
    " GroupBy.{__getitem__,agg,aggregate,apply,filter,nlargest,nsmallest,transform}"
)
#: The call that made each group-by, window and resampler.
_makers: weakref.WeakKeyDictionary[Any, Request] = weakref.WeakKeyDictionary()


class PlainCall(Request):
    accelerator, library, is_frame_call = "cudf", "pandas", True

    def remember(self, outcome: Outcome) -> None:
        if type(outcome.result).__name__.endswith(("GroupBy", "Groupby", "Rolling", "Resampler")):
            _makers[outcome.result] = self


def watch_all(pandas: Any) -> None:
    """Count the user's calls, as cudf.pandas would have made them."""
    for path, entry in obstacles.known()["classes"].items():
        module, _, name = path.rpartition(".")
        cls = getattr(sys.modules.get(module), name, object)
        for method in (*entry["has"].split(), *entry["lacks"].split()):
            _watch_member(pandas, cls, method, counts=True)
    functions = obstacles.known()["functions"]
    for name in filter(vars(pandas).__contains__, (*functions["has"].split(), *functions["lacks"].split())):
        _watch_function(pandas, name, counts=True)


def watch_heavy(pandas: Any) -> None:
    """Look at the calls that could be worth a GPU or a rewrite. Only those that are rewritten are counted."""
    groups = pandas.core.groupby
    classes = {"str": [pandas.Series.str], "GroupBy": [groups.DataFrameGroupBy, groups.SeriesGroupBy]}
    for owner, _, name in (each.rpartition(".") for each in (*HEAVY, *REWRITTEN)):
        for cls in classes.get(owner) or [getattr(pandas, owner)] if owner else ():
            _watch_member(pandas, cls, name, counts=False)
        if not owner:
            _watch_function(pandas, name, counts=False)


def _watch_member(pandas: Any, cls: type, name: str, counts: bool) -> None:
    owner = next((base for base in cls.__mro__[:-1] if name in vars(base)), None)
    member = vars(owner)[name] if owner else None
    plain = member.fget if type(member) is property else member
    if owner is None or not isinstance(plain, FunctionType) or is_wrapper(plain, "describers"):
        return
    reported = f"{owner.__name__}.{name}" if type(member) is property else plain.__qualname__
    wrapper = _wrapped(pandas, plain, _Watcher(name, reported, counts, is_method=True))
    setattr(owner, name, member.getter(wrapper) if type(member) is property else wrapper)


def _watch_function(pandas: Any, name: str, counts: bool) -> None:
    plain = vars(pandas)[name]
    watcher = _Watcher(plain.__name__, plain.__qualname__, counts, is_method=False)
    # A function that two modules disagree about can't be pickled.
    imports.replace_everywhere("pandas", name, plain, _wrapped(pandas, plain, watcher))


def _wrapped(pandas: Any, plain: Function, watcher: "_Watcher") -> Function:
    if watcher.name in ("query", "eval"):
        return function.wrap(plain, watcher.describe_with_level, None, folder=pandas.__path__[0])
    return function.wrap(plain, watcher.describe, "pandas", folder=pandas.__path__[0])


class _Watcher:
    def __init__(self, name: str, reported: str, counts: bool, is_method: bool) -> None:
        self.name, self.reported, self.counts, self.is_method = name, reported, counts, is_method

    @hook
    def describe(self, plain: Function, args: Any, kwargs: Any, caller: FrameType | None) -> Request | None:
        if self.counts and not _is_users(caller):
            return None
        if not self.is_method:
            call = PlainCall(self.name, None, args, kwargs, plain)
        elif args:
            subject, args = args[0], args[1:]
            kind, parent = subject.__class__, _maker(subject)
            if self.counts and self.name in callbacks.RESPELT:
                data = parent.data if parent else subject
                if respelt := callbacks.respelt(self.name, subject, data, Arguments(args, kwargs)):
                    return respelt
            call = PlainCall(_function(kind, self.name), subject, args, kwargs, plain, parent)
            call.typed = names.typed(kind, self.name, parent.subject.__class__ if parent else None)
        else:
            return None
        call.reported, call.counts_only_if_rewritten = self.reported, not self.counts
        return call

    @hook
    def describe_with_level(self, plain: Function, args: Any, kwargs: Any, caller: Any) -> Request:
        """These find the caller's variables by counting frames. The entry and `dispatch` are two more."""
        kwargs = {**kwargs, "level": kwargs.get("level", 0) + 2}
        outer = calls.local.thread.call
        is_within_pandas = outer is not None and outer.request.library == "pandas"
        request = None if is_within_pandas else self.describe(plain, args, kwargs, caller)
        return request or Request(self.name, None, args, kwargs, plain)


def _is_users(caller: FrameType | None) -> bool:
    if caller is None:
        return False
    kind, variables = sites.kind_of(caller), caller.f_globals
    return (
        kind == USER
        or (kind == UNNAMED and variables.get("__name__") == "__main__")
        or variables is vars(callbacks)
    )


@functools.cache
def _function(cls: type, method: str) -> str:
    return f"{names.for_guards(cls)}.{method}"


def _maker(subject: Any) -> Request | None:
    """The call that led from a frame or a column to this object."""
    if is_data(subject):
        return None
    attribute = names.for_guards(subject.__class__)
    if attribute[0].isupper() and subject in _makers:
        return _makers[subject]
    data = subject._parent if attribute in ("str", "dt", "cat") else subject.obj
    return Request(_function(data.__class__, attribute), data)
