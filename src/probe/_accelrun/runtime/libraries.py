"""Loads CUDA libraries from their wheels, where a process would find the wrong copy or none."""

import contextlib
import importlib
from typing import Any

from ..guard import hook


def _load(name: str) -> None:
    with contextlib.suppress(Exception):
        importlib.import_module("cuda.pathfinder").load_nvidia_dynamic_lib(name)


@hook
def load_compiler(cupy: Any) -> None:
    """CuPy 13 finds CUDA's compiler only in a toolkit, unless the wheel's is loaded already."""
    if getattr(cupy, "__version__", "").startswith("13."):
        _load("nvrtc")


@hook
def load_linker() -> None:
    """A process keeps the first nvJitLink that it loads, and the old one that PyTorch pins fails RAPIDS."""
    _load("nvJitLink")
