"""Sends scikit-learn's workers a frame in shared memory, once for all of their tasks.

Upstream would copy it several times for each task, and write it to a pipe.
"""

import copyreg
import io
import pickle
import sys
from typing import Any

from ...base.hooks import Instead, hook, patch
from ...base.traits import has_attrs, pandas_itself
from ...entries import cudf as entry
from .. import saving


def attach(wrappers: Any) -> None:
    for proxy in (wrappers.DataFrame, wrappers.Series):
        patch(proxy, "__reduce_ex__", _send_as_arrays)


@hook
def _send_as_arrays(proxy: Any, _protocol: int) -> Instead | None:
    argument = saving.argument_of_tasks(proxy)
    if argument is None or has_attrs(entry.bare(proxy)) or not saving.is_in_transit():
        return None
    if not argument.arrays:
        argument.arrays[:] = _as_arrays(proxy._fsproxy_fast_to_slow())
    reduced = entry.proxies._PickleConstructor(type(proxy)), (), argument.arrays, None, None, _fill
    return Instead(lambda *_: reduced)


def _as_arrays(data: Any) -> list[Any]:
    """Its pickle, and then its buffers. joblib maps each large array into the workers' memory."""
    file, pandas = io.BytesIO(), pandas_itself()
    buffers: list[pickle.PickleBuffer] = []
    pickler = pickle.Pickler(file, 5, buffer_callback=buffers.append)
    # Upstream's own ways for these two would put all of the data in the pickle.
    pickler.dispatch_table = {
        kind: way
        for kind, way in copyreg.dispatch_table.items()
        if kind not in (pandas.DataFrame, pandas.Series)
    }
    with entry.real_pandas():
        pickler.dump(data)
    parts = file.getbuffer(), *(each.raw() for each in buffers)
    return [sys.modules["numpy"].frombuffer(part, "uint8") for part in parts]


def _fill(proxy: Any, arrays: list[Any]) -> None:
    """The copies are the task's own to change."""
    with entry.real_pandas():
        proxy._fsproxy_wrapped = pickle.Unpickler(
            io.BytesIO(arrays[0]), buffers=[bytearray(each) for each in arrays[1:]]
        ).load()
