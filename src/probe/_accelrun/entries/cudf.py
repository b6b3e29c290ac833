"""The entry for cudf.pandas, whose proxies send every call to one function. Ours takes its place."""

import contextlib
import functools
import inspect
import io
import itertools
import os
import sys
from collections.abc import Callable
from typing import Any

from .. import imports
from ..base import config, interruptions
from ..base.hooks import Arguments, Function, around, hook, leave_out_of_traceback, unseen
from ..base.traits import is_function, is_table
from ..dispatch import dispatch
from ..record import calls, ownership
from ..request import FALLBACK, GPU, ITEMS_SEEN, KEPT, Outcome, Request
from . import names, repeats

MODULE = "cudf.pandas.fast_slow_proxy"
#: What this file uses of that module.
NEEDS = """
    _fast_slow_function_call _slow_arg _maybe_wrap_result call_operator _MethodProxy
    _IntermediateProxy._method_chain _FastSlowProxy._fsproxy_wrapped _FastSlowProxy._fsproxy_slow
    _FastSlowProxyMeta._fsproxy_slow_type
"""
#: With these variables, upstream refuses or logs a fallback. Its own function then makes the call.
_UPSTREAMS_SWITCHES = ("CUDF_PANDAS_FAIL_ON_FALLBACK", "LOG_FAST_FALLBACK")
#: The attribute of a group-by's or an accessor's proxy that says why it was made on the CPU.
_KEPT_BECAUSE = "_accelrun_kept_because"
WRITES = {"__setitem__", "__setattr__", "__delitem__", "insert", "pop", "update"}
WRITES |= {f"__i{name}__" for name in names.OPERATORS}

#: The module `MODULE`.
proxies: Any = None
_upstreams_own: Function
_has_upstreams_switches = False
#: Gives the request to dispatch for a call: the call itself, or the same call spelt otherwise.
_adjust: Callable[["ProxyCall"], Request]
#: How often the script may have changed a frame.
writes = 0
_repeats: dict[object, repeats.Repeat] = {}


class ProxyCall(Request):
    """Upstream makes it as `func(*operands, **options)`, with each proxy replaced by one side's object."""

    accelerator, library, is_frame_call = "cudf", "pandas", True
    #: Whether it only reads an attribute.
    is_lookup = False
    #: Whether upstream has marked its data as unfit for the GPU.
    is_blocked = False
    #: What cuDF raised, if it was tried.
    failure: type[Exception] | None = None
    #: A hook that is given the call and its result, on whichever side that was made.
    afterwards: Callable[["ProxyCall", Any], None] | None = None
    #: A hook that gives the operands for pandas with no more data than the call reads, or else None.
    narrowed: Callable[["ProxyCall"], tuple[Any, ...] | None] | None = None
    #: Whether its result is handed out as pandas gives it, since a proxy of each item would only cost time.
    gives_plain_items = False
    #: What `_place_of` gave.
    place: Any = None

    def __init__(self, func: Any, operands: tuple[Any, ...], options: dict[str, Any]) -> None:
        self.func, self.raw, self.options = func, operands, options
        #: The proxy whose method or attribute it is.
        self.proxy: Any = None
        args, kwargs, callee = operands, {}, None
        if func is proxies.call_operator:
            function, args, kwargs = operands
            callee = function._fsproxy_slow
            name = getattr(callee, "__name__", "")
            is_method = type(function) is proxies._MethodProxy
            self.reported = getattr(callee, "__qualname__", name) if is_method else name
            if is_method and args and is_proxy(args[0]) and not inspect.ismethod(callee):
                self.proxy, args = args[0], args[1:]
        elif func is getattr:
            name, args, self.is_lookup = operands[1], (), True
            self.proxy = operands[0] if is_proxy(operands[0]) else None
            self.reported = None if name.startswith("_") else f"{type(operands[0]).__name__}.{name}"
        elif operands and isinstance(operands[0], type) and len(operands) == 3:
            cls, args, kwargs = operands
            callee, self.reported = cls._fsproxy_slow, cls.__name__
            name = names.for_guards(callee)
        else:
            name = getattr(func, "__name__", "")
            self.reported, self.is_lookup = _name_of_another_form(func, operands)
        self.given = Arguments(args, kwargs)
        parent = None
        if self.proxy is not None:
            kind: Any = type(self.proxy)
            holder: Any = None
            if is_intermediate(self.proxy):
                parent = ProxyCall(*self.proxy._method_chain)
                self.kept_because = vars(self.proxy).get(_KEPT_BECAUSE) or parent.kept_because
                holder = type(parent.raw[0]) if parent.func is getattr else None
            self.typed = names.typed(kind, name, holder)
            name = f"{names.for_guards(kind._fsproxy_slow_type)}.{name}"
        keywords = kwargs and {key: bare(value) for key, value in kwargs.items()}
        super().__init__(name, bare(self.proxy), tuple(map(bare, args)), keywords, callee, parent)

    @property
    def is_writing(self) -> bool:
        """Whether it changes its object."""
        return self.kwargs.get("inplace") is True or (self.proxy is not None and self.method in WRITES)

    @property
    def receiver(self) -> Any:
        """The proxy of the frame or the column that it works on, through any indexer."""
        return self.parent.receiver if isinstance(self.parent, ProxyCall) else self.proxy

    @property
    def filled_proxy(self) -> Any:
        """A constructor's function fills a proxy that it has closed over. None where it returns one."""
        return self.func.__closure__[0].cell_contents if self.func.__closure__ else None

    def with_first(self, change: Callable[[Any], Any]) -> Request:
        args, kwargs = super().with_first(change).given
        own = () if self.proxy is None else (self.proxy,)
        return ProxyCall(self.func, (self.raw[0], (*own, *args), kwargs), self.options)

    @property
    def as_written(self) -> Callable[[], Any]:
        return self._on_pandas

    @unseen
    def _on_pandas(self) -> Any:
        if self.failure and _has_upstreams_switches:
            return _call_upstream(self.func, None, self.raw, self.options)[0]
        operands = (self.narrowed and self.narrowed(self)) or converted(self, proxies._slow_arg)
        operands = _finished_for_pandas(self, operands)
        options = self.options and proxies._slow_arg(self.options)
        with real_pandas():
            result = self.func(*operands, **options)
        try:
            result = self.wrapped(result)
        except Exception as error:
            interruptions.pass_on(error)
            return result
        if self.failure and self.failure.__name__ == "MixedTypeError" and is_proxy(result):
            # As upstream does from 25.12 on, spare later calls an upload that is bound to fail.
            keep_off_the_gpu(result)
        return result

    def wrapped(self, result: Any) -> Any:
        if self.gives_plain_items:
            return result
        return proxies._maybe_wrap_result(result, self.func, *self.raw, **self.options)

    def is_worth_counting(self, side: str | None, result: Any) -> bool:
        """An attribute is counted if it falls back, or is kept and is data, as `dt.quarter` is."""
        if self.function in ("read_csv", "read_table") and side == GPU and is_intermediate(result):
            # Each chunk is counted as it is read.
            return False
        return not self.is_lookup or side == FALLBACK or (side == KEPT and is_table(result))

    def expect_more(self, again: Any) -> None:
        is_plain = not (self.afterwards or self.gives_plain_items or config.current.verify)
        if self.place and is_plain and ownership.classify(self.place[1]) == ownership.USER:
            _repeats[self.place] = repeats.Repeat(again)

    def remember(self, outcome: Outcome) -> None:
        if outcome.side == KEPT and is_intermediate(outcome.result):
            vars(outcome.result)[_KEPT_BECAUSE] = outcome.reason
        if self.is_writing:
            note_write()
        if self.afterwards:
            self.afterwards(self, outcome.result)


def converted(call: ProxyCall, convert: Callable[[Any], Any]) -> Any:
    """Its operands for one side. Upstream looks at each item of a long collection, which takes long."""
    is_usual = len(call.raw) == 3 and type(call.raw[1]) is tuple and type(call.raw[2]) is dict
    if not (is_usual and any(map(_has_long, (*call.raw[1], call.raw[2])))):
        return convert(call.raw)
    function, args, kwargs = call.raw
    unless_plain = functools.partial(_converted_unless_plain, convert)
    return convert(function), tuple(map(unless_plain, args)), unless_plain(kwargs)


def _converted_unless_plain(convert: Callable[[Any], Any], value: Any) -> Any:
    if _is_long(value):
        return value if _has_no_proxy(value) else convert(value)
    if _has_long(value):
        return {convert(key): _converted_unless_plain(convert, item) for key, item in value.items()}
    return convert(value)


def _is_long(value: Any) -> bool:
    is_of_objects = type(value) is sys.modules["numpy"].ndarray and value.dtype == object and value.ndim == 1
    return (is_of_objects or type(value) in (list, dict)) and len(value) > 20 * ITEMS_SEEN


def _has_long(value: Any) -> bool:
    """Whether it is long itself, or a dict of columns of which one is."""
    return _is_long(value) or (type(value) is dict and any(map(_is_long, value.values())))


def _has_no_proxy(items: Any) -> bool:
    """For a list, an array or a dict of scalars, or a list of such rows."""
    items = [*items, *items.values()] if type(items) is dict else items
    kinds = set(map(type, items))
    if kinds == {dict}:
        return _has_no_proxy([*itertools.chain(*items, *map(dict.values, items))])
    if kinds <= {list, tuple}:
        return not kinds or _has_no_proxy([*itertools.chain(*items)])
    return all(
        kind in repeats.PLAIN or (kind.__module__ == "numpy" and kind.__name__ != "ndarray") for kind in kinds
    )


def _name_of_another_form(func: Any, operands: tuple[Any, ...]) -> tuple[str | None, bool]:
    """Upstream's wrappers also pass a lambda that reads an attribute, and NumPy's universal functions."""
    if operands and isinstance(operands[0], type):
        return operands[0].__name__, False
    if getattr(func, "__name__", "") == "<lambda>" and operands and func.__code__.co_names:
        attribute = func.__code__.co_names[-1]
        return (None if attribute.startswith("_") else f"{type(operands[0]).__name__}.{attribute}"), True
    ufunc = getattr(getattr(func, "__self__", None), "__name__", None)
    return (f"numpy.{ufunc}" if ufunc else "(unnamed pandas call)"), False


def _finished_for_pandas(call: ProxyCall, operands: tuple[Any, ...]) -> tuple[Any, ...]:
    """Upstream leaves proxies in slices, and in what a function returns to `apply`."""
    if call.proxy is None or not call.args or call.method not in _GIVEN_PROXIES:
        return operands
    function, (subject, first, *rest), keywords = operands
    if call.method in ("__getitem__", "__setitem__"):
        first = _without_proxies(first)
    elif is_function(first) and "engine" not in keywords and not (is_table(subject) and subject.ndim == 1):
        first = around(first, after=_unwrap)
    return function, (subject, first, *rest), keywords


_GIVEN_PROXIES = ("__getitem__", "__setitem__", "apply", "transform")


def _without_proxies(key: Any) -> Any:
    if type(key) is slice:
        return slice(*map(bare, (key.start, key.stop, key.step)))
    return tuple(map(_without_proxies, key)) if type(key) is tuple else key


@hook
def _unwrap(_given: Arguments, result: Any, _error: object) -> Any:
    return result._fsproxy_slow if is_proxy(result) else None


def keep_off_the_gpu(proxy: Any) -> None:
    """Have later calls try no upload of its data. Before 25.12, upstream has no way to say so."""
    with interruptions.errors_ignored():
        proxy.force_state(proxies._State.SLOW)


def note_write() -> None:
    global writes
    writes += 1


def attach(adjust: Callable[[ProxyCall], Request]) -> None:
    global proxies, _upstreams_own, _adjust, _has_upstreams_switches
    proxies, _adjust = sys.modules[MODULE], adjust
    _upstreams_own = proxies._fast_slow_function_call
    _has_upstreams_switches = any(map(os.environ.get, _UPSTREAMS_SWITCHES))
    ours = _entry if "transfer_block" in inspect.signature(_upstreams_own).parameters else _entry_before_25_12
    # Upstream's profiler knows the function by this name, and reads its `args`.
    ours.__code__ = ours.__code__.replace(co_name="_fast_slow_function_call")
    imports.replace_everywhere("cudf.pandas", "_fast_slow_function_call", _upstreams_own, ours)


@unseen
def _entry(func: Any, transfer_block: Any = None, /, *args: Any, **kwargs: Any) -> tuple[Any, bool]:
    try:
        place = _place_of(func, args)
        if place in _repeats and (call := _repeated(place, func, args)):
            return _repeats[place].make(call), False
        if (request := _describe(func, transfer_block, args, kwargs, place)) is None:
            return _call_upstream(func, transfer_block, args, kwargs)
        outcome = dispatch(request)
    except BaseException as error:
        leave_out_of_traceback(error)
        raise
    return outcome.result, outcome.side == GPU


def _place_of(func: Any, args: Any) -> object:
    """The step of code that makes a call through one of upstream's methods, and what it calls."""
    if func is not getattr and func is not proxies.call_operator:
        return None
    frame = sys._getframe(2).f_back
    return frame and (
        id(frame.f_code),
        frame.f_code.co_filename,
        frame.f_lasti,
        args[1] if func is getattr else id(args[0]),
    )


@hook
def _repeated(place: object, func: Any, args: Any) -> Callable[[], Any] | None:
    thread = calls.local.thread
    if _repeats[place].calls_left <= 0 or thread.call or thread.aside or thread.worker:
        return None
    operands = repeats.on_host(args if func is getattr else args[1])
    if operands is repeats.NOT_AT_HAND or (func is not getattr and args[2]):
        return None
    return functools.partial(
        _made_again, func, args, getattr if func is getattr else args[0]._fsproxy_slow, operands
    )


@unseen
def _made_again(func: Any, args: Any, callee: Any, operands: Any) -> Any:
    with real_pandas():
        result = callee(*operands)
    return proxies._maybe_wrap_result(result, func, *args)


@unseen
def _entry_before_25_12(func: Any, /, *args: Any, **kwargs: Any) -> tuple[Any, bool]:
    return _entry(func, None, *args, **kwargs)


@unseen
def _call_upstream(func: Any, transfer_block: Any, args: Any, kwargs: Any) -> tuple[Any, bool]:
    leading = (transfer_block,) if proxies._fast_slow_function_call is _entry else ()
    result, is_from_gpu = _upstreams_own(func, *leading, *args, **kwargs)
    return result, is_from_gpu


@hook
def _describe(func: Any, transfer_block: Any, args: Any, kwargs: Any, place: object) -> Request | None:
    if func is getattr and isinstance(args[0], type):
        # Upstream is looking a property up on a class, once for the whole run.
        return None
    call = ProxyCall(func, args, kwargs)
    call.place = place
    call.is_blocked = transfer_block is not None and transfer_block.name == "TO_FAST"
    if call.function == "read_pickle" and len(call.args) == 2 and type(call.args[0]) is io.BytesIO:
        # A pickled frame makes this call as it loads, and the script does not.
        call.reported, call.kept_because = None, "the next call decides where the frame belongs"
    return _adjust(call)


def real_pandas() -> contextlib.AbstractContextManager[object]:
    """Within this block, `import pandas` gives the real one."""
    for finder in sys.meta_path:
        if type(finder).__name__ == "ModuleAccelerator":
            return finder.disabled()  # type: ignore[attr-defined,no-any-return]
    return contextlib.nullcontext()


def is_proxy(value: object) -> bool:
    return proxies._FastSlowProxy in type(value).__mro__


def is_intermediate(value: object) -> bool:
    """Whether it is the proxy of a group-by, an accessor or an indexer, which is made anew on each side."""
    return proxies._IntermediateProxy in type(value).__mro__


def bare(value: Any) -> Any:
    """The object behind a proxy, on whichever side it is."""
    kind = type(value)
    if kind is list or kind is tuple:
        return kind(map(bare, value)) if any(map(is_proxy, value[:ITEMS_SEEN])) else value
    if kind is dict:
        return {key: bare(item) for key, item in value.items()} if len(value) <= ITEMS_SEEN else value
    return vars(value).get("_fsproxy_wrapped") if proxies._FastSlowProxy in kind.__mro__ else value
