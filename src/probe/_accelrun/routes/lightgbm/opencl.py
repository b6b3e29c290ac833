"""Gets LightGBM's OpenCL to the right GPU, and keeps it out of the script's output and models."""

import contextlib
import os
import re
import tempfile
import threading
from collections.abc import Iterator
from typing import Any

from ...base.hooks import Instead, hook, patch

#: With sums in float64 it grows the CPU's own trees.
PARAMETERS = {"device_type": "gpu", "gpu_use_dp": True}
#: Containers often lack the file that names NVIDIA's driver, and a laptop may have another maker's GPU too.
_VARIABLES = {
    "OCL_ICD_FILENAMES": "libnvidia-opencl.so.1",
    "BOOST_COMPUTE_DEFAULT_VENDOR": "NVIDIA",
    "BOOST_COMPUTE_DEFAULT_ENFORCE": "1",
}
_ABOUT_THE_GPU = re.compile(r"\[LightGBM\] \[Info\] .*(GPU|OpenCL|histogram bin entry)")
_NOISE = re.compile(rb"[\d .]*(warnings? generated[\d .]*)+$|\[LightGBM\] \[Fatal\]")
_local, _holding = threading.local(), threading.Lock()


def attach(library: Any) -> None:
    patch(library.basic._DummyLogger, "info", _leave_out)
    patch(library.Booster, "__init__", _hold_stderr, _end_holding)


def has_compiled() -> bool:
    """LightGBM keeps its kernels here."""
    return os.path.isdir(os.path.expanduser("~/.boost_compute"))


def choose_driver() -> None:
    for name in _VARIABLES.keys() - os.environ.keys():
        os.putenv(name, _VARIABLES[name])


@contextlib.contextmanager
def quietly(everything: bool = False) -> Iterator[None]:
    """Leaves out what LightGBM says of the GPU, or else everything."""
    _local.is_quiet, _local.is_silent = True, everything
    try:
        yield
    finally:
        _local.is_quiet = False
        _pass_stderr_on()


@hook
def _leave_out(_logger: object, msg: str) -> Instead | None:
    is_ours = getattr(_local, "is_quiet", False) and (_local.is_silent or _ABOUT_THE_GPU.match(msg))
    return Instead(lambda *_, **__: None) if is_ours else None


@hook
def _hold_stderr(*_: object, **__: object) -> bool | None:
    """The driver's compiler writes a line there for each kernel, and LightGBM any error that is rescued."""
    if not getattr(_local, "is_quiet", False):
        return None
    held = tempfile.TemporaryFile()  # noqa: SIM115
    if _holding.acquire(blocking=False):
        _local.held = os.dup(2), held
        os.dup2(held.fileno(), 2)
    return True


@hook
def _end_holding(*_: object) -> None:
    _pass_stderr_on()


def _pass_stderr_on() -> None:
    if files := vars(_local).pop("held", None):
        os.dup2(files[0], 2)
        _holding.release()
        with open(files[0], "wb") as real, files[1] as held:
            held.seek(0)
            real.writelines(line for line in held if not _NOISE.match(line))


def forget_in(parameters: dict[str, Any] | None) -> None:
    for name in PARAMETERS.keys() & (parameters or {}):
        del parameters[name]  # type: ignore[union-attr]


def forget_in_model(booster: Any) -> None:
    """A saved model has its parameters, and would ask for a GPU when it is trained further."""
    forget_in(booster.params)
    text = booster.model_to_string(num_iteration=-1)
    booster.model_from_string(
        text.replace("[device_type: gpu]", "[device_type: cpu]").replace("[gpu_use_dp: 1]", "[gpu_use_dp: 0]")
    )
