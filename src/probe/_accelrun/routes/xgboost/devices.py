"""Which device the script has named, which one XGBoost would refuse, and which one it really used."""

import contextlib
import json
import re
import threading
import weakref
from collections.abc import Iterator, Mapping
from typing import Any

from ...base import quiet
from ...base.hooks import Arguments, hook, patch
from ...base.traits import major_and_minor
from .locks import SharedLock

#: The module `xgboost`, and its own `Booster.set_param`.
library: Any = None
_set_param: Any = None
#: The boosters that the script has told to use the CPU, which is also what they do untold.
_told_cpu: weakref.WeakSet[Any] = weakref.WeakSet()
_locks: weakref.WeakKeyDictionary[Any, SharedLock] = weakref.WeakKeyDictionary()
_local = threading.local()
#: XGBoost's warnings about a device, which the script has not chosen.
_ABOUT_DEVICES = re.compile(
    r"(?s).*(mismatched devices|No visible GPU|Device is changed from GPU|cudaError|CUDA driver)"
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


def settings_of(booster: Any) -> dict[str, Any]:
    with lock_of(booster).sharing():
        return dict(json.JSONDecoder().decode(booster.save_config())["learner"])


def named_for(booster: Any, settings: Mapping[str, Any]) -> str | None:
    return "cpu" if booster in _told_cpu else "gpu" if _names_gpu(settings) else None


def is_on_gpu(booster: Any) -> bool:
    return _names_gpu(settings_of(booster))


def _names_gpu(settings: Mapping[str, Any]) -> bool:
    general = settings["generic_param"]
    return str(general.get("device")).startswith("cuda") or general.get("gpu_id", "-1") != "-1"


def build_obstacle() -> str | None:
    if major_and_minor(library.__version__) < (2,):
        return f"XGBoost {library.__version__} has no `device`, which came with 2.0"
    if not library.build_info().get("USE_CUDA"):
        return "this build of XGBoost has no GPU code. For the GPU, install the wheel `xgboost`"
    return None


def predicting_obstacle(settings: Mapping[str, Any]) -> str | None:
    model = settings["gradient_booster"]
    if model["name"] == "gblinear":
        return "`booster='gblinear'` predicts on the CPU"
    if model.get("gbtree_train_param", {}).get("tree_method") == "exact" and major_and_minor(
        library.__version__
    ) >= (3, 5):
        return "XGBoost does not move a model with `tree_method='exact'` to the GPU"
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


def quietly() -> contextlib.AbstractContextManager[None]:
    return quiet.ignoring(_ABOUT_DEVICES, UserWarning)


def lock_of(booster: Any) -> SharedLock:
    """Threads may share a booster to predict, but not while its device changes."""
    return _locks.get(booster) or _locks.setdefault(booster, SharedLock())


def move(booster: Any, device: str) -> None:
    _set_param(booster, {"device": device})


@contextlib.contextmanager
def moved(booster: Any, device: str, back_to: str) -> Iterator[None]:
    with lock_of(booster).alone(), quietly():
        try:
            move(booster, device)
            yield
        finally:
            move(booster, back_to)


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
