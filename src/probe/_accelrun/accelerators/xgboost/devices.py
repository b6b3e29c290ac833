"""Which device the script has named, which one XGBoost would refuse, and which one it really used."""

import contextlib
import json
import re
import threading
import warnings
import weakref
from collections.abc import Iterator, Mapping
from typing import Any, cast

from ...hooks import Arguments, hook, patch

#: The module `xgboost`, and its own `Booster.set_param`.
library: Any = None
_set_param: Any = None
#: The boosters that the script has told to use the CPU, which is also what they do untold.
_told_cpu: weakref.WeakSet[Any] = weakref.WeakSet()
_locks: weakref.WeakKeyDictionary[Any, threading.RLock] = weakref.WeakKeyDictionary()
_local = threading.local()
#: XGBoost's warnings about a device, which the script has not chosen.
_SILENCE = (
    "ignore",
    re.compile(r"(?s).*(mismatched devices|No visible GPU|Device is changed from GPU|cudaError|CUDA driver)"),
    UserWarning,
    None,
    0,
)


def attach(module: Any) -> None:
    global library, _set_param
    library, _set_param = module, module.Booster.set_param
    patch(module.Booster, "__init__", after=_note_made)
    patch(module.Booster, "set_param", after=_note_told)


def as_dict(parameters: Any) -> dict[str, Any]:
    """XGBoost takes its parameters as a mapping or as a list of pairs."""
    return dict(parameters) if isinstance(parameters, (Mapping, list, tuple)) else {}


def named_in(parameters: Mapping[str, Any]) -> str | None:
    """ "gpu" or "cpu". Before version 2, other parameters chose the GPU."""
    if (device := parameters.get("device")) is not None:
        return "gpu" if str(device).startswith(("cuda", "gpu")) else "cpu"
    older = (str(parameters.get(name)) for name in ("tree_method", "predictor", "updater"))
    return (
        "gpu" if any("gpu" in each for each in older) or parameters.get("gpu_id") not in (None, -1) else None
    )


def named_for(booster: Any) -> str | None:
    return "cpu" if booster in _told_cpu else "gpu" if is_on_gpu(booster) else None


def is_on_gpu(booster: Any) -> bool:
    settings = json.JSONDecoder().decode(booster.save_config())["learner"]["generic_param"]
    return str(settings.get("device")).startswith("cuda") or settings.get("gpu_id", "-1") != "-1"


def build_obstacle() -> str | None:
    if int(library.__version__.partition(".")[0]) < 2:
        return f"XGBoost {library.__version__} has no `device`, which came with 2.0"
    if not library.build_info().get("USE_CUDA"):
        return "this build of XGBoost has no GPU code. The wheel `xgboost` has"
    return None


def training_obstacle(parameters: Mapping[str, Any]) -> str | None:
    if parameters.get("tree_method") == "exact":
        return "the GPU has no `tree_method='exact'`"
    if parameters.get("booster") == "gblinear":
        return "on the GPU, `booster='gblinear'` would be fitted by another method"
    if parameters.get("updater") is not None or parameters.get("process_type") == "update":
        return "the script chooses an `updater` for the CPU"
    return None


@contextlib.contextmanager
def boosters_made() -> Iterator[list[Any]]:
    """Gives a list, which gains each booster that this thread makes within the block."""
    _local.made = []
    try:
        yield _local.made
    finally:
        del _local.made


@contextlib.contextmanager
def quietly() -> Iterator[None]:
    """`catch_warnings` would undo what other threads do to the filters meanwhile."""
    filters = cast(list[object], warnings.filters)
    filters.insert(0, _SILENCE)
    try:
        yield
    finally:
        with contextlib.suppress(ValueError):
            filters.remove(_SILENCE)


def lock_of(booster: Any) -> threading.RLock:
    """Threads may share a booster to predict, but not while its device changes."""
    return _locks.setdefault(booster, threading.RLock())


def move(booster: Any, device: str) -> None:
    _set_param(booster, {"device": device})


@hook
def _note_made(given: Arguments, _result: object, error: object) -> None:
    if error is None:
        getattr(_local, "made", []).append(given.args[0])
        _note_told(given, None, None)


@hook
def _note_told(given: Arguments, _result: object, _error: object) -> None:
    booster, parameters, value, *_ = (*given.args, None, None)
    parameters = given.kwargs.get("params", parameters)
    is_pair = isinstance(parameters, str)
    named = named_in({parameters: given.kwargs.get("value", value)} if is_pair else as_dict(parameters))
    if named is not None:
        (_told_cpu.add if named == "cpu" else _told_cpu.discard)(booster)
