"""Works out the user's GPU calls on pandas as well. It uses copies, so the run's data stays where it is."""

import functools
import os
import re
import sys
from collections.abc import Iterator
from typing import Any

from ... import verify
from ...base import interruptions, messages
from ...base.traits import is_function, is_on_gpu, is_table
from ...entries import cudf as entry
from ...entries.cudf import ProxyCall
from ...request import Request
from ...verify import Twin, Unchecked, differences
from ...verify.differences import Difference

#: The attribute of a GPU's frame that holds its host copy, which stands until the script writes to any frame.
_COPY = "_accelrun_copy"
#: A method such as `to_csv` has a side effect when it is given a path or a buffer.
_FORMATS = re.compile("to_(csv|json|parquet|feather|orc|hdf|pickle|excel|sql|html|string|xml|latex|markdown)")


def host_copy(value: Any) -> Any:
    if entry.is_intermediate(value):
        func, args, kwargs = value._method_chain
        return func(*verify.host_copy(args), **verify.host_copy(kwargs))
    if entry.is_proxy(value):
        return _fetched(value)
    is_a_function = type(value) in (entry.proxies._FunctionProxy, entry.proxies._MethodProxy)
    if is_a_function or isinstance(value, entry.proxies._FastSlowProxyMeta):
        return value._fsproxy_slow
    return value.to_pandas() if type(value).__module__.startswith("cudf.") and is_on_gpu(value) else value


def _fetched(proxy: Any) -> Any:
    data = entry.bare(proxy)
    if not is_table(data):
        return proxy._fsproxy_fast_to_slow()
    if not is_on_gpu(data):
        return data.copy()
    writes_then, copy = vars(data).get(_COPY, (None, None))
    if writes_then != entry.writes:
        copy = proxy._fsproxy_fast_to_slow()
        vars(data)[_COPY] = entry.writes, copy
    return copy


def twin(call: ProxyCall) -> Twin | None:
    if call.method == "__setattr__":
        return None
    _check_can_be_repeated(call)
    func, filled = call.func, None
    if isinstance(call.raw[0], type):
        func, filled = entry.proxies.call_operator, call.filled_proxy
    if call.is_writing:
        # The twin changes its copy, so no other call may share that, before or after.
        entry.note_write()
    operands, options = verify.host_copy(call.raw), verify.host_copy(call.options)
    if call.method == "sample" and call.arg("random_state") is None:
        operands[2]["random_state"] = verify.random_state()
    run = functools.partial(func, *operands, **options)
    if not call.is_writing:
        return Twin(run, lambda expected, result: compare(expected, result if filled is None else filled))
    entry.note_write()
    _, (twins_subject, *_), _ = operands
    changed = twins_subject.obj if call.parent else twins_subject
    return Twin(run, lambda expected, result: compare((changed, expected), (call.receiver, result)))


def twin_of_a_rewrite(call: Request) -> Twin | None:
    """Its function is known to be pure, and so may run twice."""
    if call.method in ("iterrows", "itertuples"):
        raise Unchecked("it gives an iterator")
    if isinstance(call, ProxyCall):
        run = functools.partial(call.func, *verify.host_copy(call.raw), **verify.host_copy(call.options))
        return Twin(run, compare)
    return Twin(call.as_written, differences.between)


def _check_can_be_repeated(call: Request) -> None:
    paths = (value for name, value in call.kwargs.items() if re.search("path|buf|con|writer", name))
    path: Any = (*call.args, *paths, None)[0]
    if _FORMATS.fullmatch(call.method) and path is not None:
        raise Unchecked("it writes a file")
    is_on_disk = isinstance(path, (str, os.PathLike)) and (os.path.isfile(path) or os.path.isdir(path))
    if call.function.startswith("read_") and not is_on_disk:
        raise Unchecked("what it reads can't be read twice")
    if any(isinstance(operand, Iterator) for operand in call.operands()) or call.method == "info":
        raise Unchecked("it uses up or writes to a stream")
    # These run on the GPU only if their function compiles, and such a function has no side effects.
    is_compiled = call.function in ("Series.apply", "Series.map", "DataFrame.apply", "DataFrame.map")
    if not all(verify.is_inert(each) or (is_compiled and is_function(each)) for each in _arguments(call)):
        raise Unchecked(verify.RUNS_OWN_CODE)


def _arguments(call: Request) -> list[Any]:
    """The class of an accessor or a group-by says nothing of what it holds, so its arguments stand for it."""
    earlier = _arguments(call.parent) if call.parent else []
    return [*earlier, *call.args, *call.kwargs.values()]


def compare(expected: Any, result: Any) -> Difference | None:
    if isinstance(result, Iterator):
        raise Unchecked("it gives an iterator")
    if entry.is_intermediate(result):
        # A group-by or an accessor holds nothing yet. It is checked with the call that uses it.
        return None
    try:
        given = verify.host_copy(result)
    except Exception as error:
        interruptions.pass_on(error)
        return Difference("raised", f"the GPU's result can't be read: {messages.describe(error)}")
    found = differences.between(expected, given)
    if found is None and entry.is_proxy(result) and isinstance(result, sys.modules["numpy"].ndarray):
        detail = "the CPU gives a NumPy array, and the GPU a stand-in for one, which breaks `numpy.ma`"
        return Difference("type", detail)
    return found
