"""Mends the function that upstream runs for each `pd.name`.

It keeps its own frame in a variable. That cycle holds on to the variables of all its callers, and so to their
data, until the next collection. joblib then waits a second for its workers to let go of their arrays.
"""

import contextlib
import functools
import pathlib
import sys
from types import SimpleNamespace
from typing import Any

from ...base.hooks import hook
from ...route import Refused
from ..borrowing import rebound

MODULE = "cudf.pandas.module_accelerator"


@hook
def mend(module: Any) -> None:
    with contextlib.suppress(Refused):
        module.ModuleAccelerator.getattr_real_or_wrapped = staticmethod(
            rebound(
                module.ModuleAccelerator.getattr_real_or_wrapped,
                sys=SimpleNamespace(_getframe=lambda: SimpleNamespace(f_back=sys._getframe(2))),
                # To make the caller's path anew takes most of its time.
                pathlib=SimpleNamespace(PurePath=functools.lru_cache(4096)(pathlib.PurePath)),
            )
        )
