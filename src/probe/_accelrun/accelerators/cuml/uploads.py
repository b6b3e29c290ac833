"""Takes a large array to the GPU as it lies, and reorders it there. CuPy would do so on one host core."""

import sys
from typing import Any

from ...hooks import Instead, hook, patch
from ...runtime import cuda

LEAST_BYTES = 1 << 20
#: The array and its new form are both on the GPU for a moment, and the new one's type may be wider.
ROOM_NEEDED = 3


def attach() -> None:
    patch(sys.modules["cupy"], "array", _upload_first)


@hook
def _upload_first(source: Any = None, *args: Any, **options: Any) -> Instead | None:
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
