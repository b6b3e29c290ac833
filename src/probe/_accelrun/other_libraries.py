"""Helps other libraries to work in a run as they do under plain Python."""

import contextlib
import importlib
import os
from typing import Any

from . import imports
from .base import config
from .base.hooks import Arguments, hook, patch_later
from .record import ownership


def attach() -> None:
    if config.current.on_gpu:
        imports.after("cupy", _load_compiler)
    patch_later("coverage.inorout", "InOrOut.check_include_omit_etc", after=_leave_out_the_probe)


@hook
def _load_compiler(cupy: Any) -> None:
    """CuPy 13 finds CUDA's compiler only in a toolkit, unless the wheel's is loaded already."""
    if getattr(cupy, "__version__", "").startswith("13."):
        with contextlib.suppress(Exception):
            importlib.import_module("cuda.pathfinder").load_nvidia_dynamic_lib("nvrtc")


@hook
def _leave_out_the_probe(given: Arguments, _reason: object, _error: object) -> str | None:
    """coverage.py would take the probe for the user's own code, since it is not in site-packages."""
    is_ours = given.args[1].startswith(os.path.realpath(ownership.PROBE_FOLDER))
    return "is part of accelrun" if is_ours else None
