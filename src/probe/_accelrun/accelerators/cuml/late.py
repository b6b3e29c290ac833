"""For `--fastest`: the script keeps scikit-learn's own estimators, and a call that pays is made on cuML.

No model stays on the GPU. It goes there for one call, and what a fit has learnt comes straight back.
"""

import contextlib
import copy
import functools
import importlib
import importlib.util
import threading
from collections.abc import Callable
from typing import Any

from ...hooks import Instead, hook, is_from_signal_handler
from ...placement import Placement, Request
from ...placement.costs.estimators import NAMES
from ...record import calls, journal, sites
from ...record.estimators import METHODS
from . import placing, support
from .real_classes import LIBRARIES, RealClasses

_place: Callable[[Request], Placement]
_accelerator = ""
_classes = RealClasses(lambda method: (_Placer(method).begin, _end))
#: The threads that are inside a call which was sent to the GPU.
_busy: set[int] = set()


def attach(accelerator: str, place: Callable[[Request], Placement]) -> None:
    global _place, _accelerator
    _place, _accelerator = place, accelerator
    for module, names in support.known()["estimators"].items():
        _classes.patch(module, {name: METHODS for name in names if name in NAMES})


def allow_gpu_arrays() -> None:
    """cuML's scalers run scikit-learn's code on GPU arrays, which takes one of upstream's patches."""
    # Older releases have neither those scalers nor the patch.
    with contextlib.suppress(ModuleNotFoundError):
        patches: Any = importlib.import_module("cuml.accel._patches.sklearn.utils._array_api")
        arrays: Any = importlib.import_module("sklearn.utils._array_api")
        arrays._check_array_api_dispatch = patches._check_array_api_dispatch


class _Placer:
    def __init__(self, method: str) -> None:
        self.method = method

    @hook
    def begin(self, estimator: Any = None, /, *args: Any, **kwargs: Any) -> Instead | bool | None:
        thread = calls.local.thread
        # An estimator that another one uses inside itself is left alone, as cuml.accel leaves it.
        if type(estimator) not in _classes.modules or thread.inside in LIBRARIES or thread.is_verifying:
            return None
        if threading.get_ident() in _busy:
            return None
        placed = _place(placing.request(estimator, self.method, args, kwargs, sites.of_caller().file))
        if placed.cpu_reason is None:
            return Instead(functools.partial(_on_gpu, self.method))
        calls.leave_to_cpu(calls.LeftToCpu(_accelerator, "kept", placed.cpu_reason))
        return True


@hook
def _end(*_: object) -> None:
    calls.leave_to_cpu(None)


def _on_gpu(method: str, estimator: Any, /, *args: Any, **kwargs: Any) -> Any:
    _busy.add(threading.get_ident())
    try:
        proxy = _proxy(estimator, has_to_know_its_fit=method == "partial_fit" or method not in placing.FITS)
        if proxy is None:
            return getattr(estimator, method)(*args, **kwargs)
        result = proxy._call_method(method, *args, **kwargs)
        if method in placing.FITS:
            _take_fit(estimator, proxy)
        return estimator if result is proxy else result
    finally:
        _busy.discard(threading.get_ident())
        calls.leave_to_cpu(None)


def _proxy(estimator: Any, has_to_know_its_fit: bool) -> Any:
    try:
        return _proxy_class(type(estimator))._reconstruct_from_cpu(copy.copy(estimator), has_to_know_its_fit)
    except Exception as error:
        if is_from_signal_handler(error):
            raise
        reason = f"the GPU could not take the model ({journal.describe(error)})"
        calls.leave_to_cpu(calls.LeftToCpu(_accelerator, "cpu", reason))
        return None


def _proxy_class(cls: type) -> Any:
    """The package of cuML's stand-ins has had two names."""
    package = next(filter(importlib.util.find_spec, ("cuml.accel._overrides", "cuml.accel._wrappers")))
    return getattr(importlib.import_module(f"{package}.{_classes.modules[cls]}"), cls.__name__)


def _take_fit(estimator: Any, proxy: Any) -> None:
    """The estimator keeps its own parameters, of which the proxy has copies."""
    proxy._sync_attrs_to_cpu()
    parameters = estimator.get_params(deep=False)
    vars(estimator).pop("feature_names_in_", None)
    vars(estimator).update(
        {name: value for name, value in vars(proxy._cpu).items() if name not in parameters}
    )
