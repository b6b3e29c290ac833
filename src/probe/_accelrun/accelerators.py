"""Turns an accelerator on in two steps, so that a process can fork between them.

Both steps call upstream's own `install`, which alone decides about memory.
"""

from __future__ import annotations

import contextlib
import importlib
import os
from collections.abc import Iterator
from typing import Any


@contextlib.contextmanager
def _cuda_left_alone() -> Iterator[None]:
    variable = "RAPIDS_NO_INITIALIZE"
    was_set = variable in os.environ
    os.environ.setdefault(variable, "1")
    try:
        yield
    finally:
        if not was_set:
            del os.environ[variable]


def load(accelerator: str) -> None:
    """Import it and redirect its library. CUDA is not started."""
    with _cuda_left_alone():
        if accelerator == "cudf":
            importlib.import_module("cudf.pandas").install()
        else:
            importlib.import_module("cuml.accel.core").install(disable_uvm=True)


def connect(accelerator: str) -> None:
    """Start CUDA and set up memory."""
    if accelerator == "cudf":
        importlib.import_module("cudf.pandas").install()
        return
    core: Any = importlib.import_module("cuml.accel.core")
    # `install` returns early when it finds itself installed, before it reaches the memory.
    enabled, core.enabled = core.enabled, lambda: False
    try:
        core.install()
    finally:
        core.enabled = enabled
