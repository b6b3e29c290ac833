"""Takes data to cuML by the shortest way."""

import sys
from typing import Any

from ... import accelerator
from ...base import cuda, interruptions
from ...base.hooks import Arguments, Instead, hook, patch
from ...base.traits import dtypes, has_nullable, is_on_gpu, is_table, kind
from ..real_frames import rewriting
from . import arrays

LEAST_BYTES = 1 << 20
#: The array and its new form are both on the GPU for a moment, and the new one's type may be wider.
ROOM_NEEDED = 3


def attach() -> None:
    patch(sys.modules["cupy"], "array", _upload_first)
    checks = sys.modules.get("cuml.internals.validation")
    if hasattr(checks, "check_array"):
        patch(checks, "check_array", _leave_on_the_gpu)


@hook
def _leave_on_the_gpu(given: Any = None, *args: Any, **options: Any) -> Arguments | None:
    """cuML fetches a proxy's frame to the host, and uploads it again. It takes the frame itself as it is."""
    frame = accelerator.bare(given)
    if options.get("mem_type") == "host":
        return None
    if cuda.usable() and arrays.is_of_mixed_numbers(frame):
        dtype = sys.modules["numpy"].result_type(*set(dtypes(frame)))
        with rewriting(), interruptions.errors_ignored():
            return Arguments((arrays.stacked(frame, sys.modules["cupy"], dtype), *args), options)
    if not (is_table(frame) and is_on_gpu(frame)):
        return None
    are_numbers = all(kind(dtype) in ("int", "float") for dtype in dtypes(frame)) and not has_nullable(frame)
    return Arguments((frame, *args), options) if are_numbers and not arrays.has_nulls(frame) else None


@hook
def _upload_first(source: Any = None, *args: Any, **options: Any) -> Instead | None:
    """CuPy reorders an array on one core of the host. The GPU does that far sooner."""
    if type(source) is not sys.modules["numpy"].ndarray or source.nbytes < LEAST_BYTES or not cuda.usable():
        return None
    is_usual = not args and options.keys() <= {"dtype", "order", "copy"} and options.get("copy") is not False
    if not (is_usual and source.flags.forc and source.dtype.kind in "iuf" and source.dtype.isnative):
        return None
    free, _ = sys.modules["cupy"].cuda.runtime.memGetInfo()
    return Instead(_uploaded) if free > ROOM_NEEDED * source.nbytes else None


def _uploaded(source: Any, dtype: Any = None, order: str | None = None, copy: object = None) -> Any:
    own_order = "C" if source.flags.c_contiguous else "F"
    array = sys.modules["cupy"].empty(source.shape, source.dtype, own_order)
    array.set(source)
    return array.astype(source.dtype if dtype is None else dtype, order or "K", copy=False)
