"""Loads a CUDA library from its wheel, where a process would not find it."""

import contextlib
import importlib
from typing import Any

from ..hooks import hook


@hook
def load_compiler(cupy: Any) -> None:
    """CuPy 13 finds CUDA's compiler only in a toolkit, unless the wheel's is loaded already."""
    if getattr(cupy, "__version__", "").startswith("13."):
        with contextlib.suppress(Exception):
            importlib.import_module("cuda.pathfinder").load_nvidia_dynamic_lib("nvrtc")
