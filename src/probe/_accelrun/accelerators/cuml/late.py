"""For `--fastest`: the script keeps scikit-learn's own estimators, and a call that pays is made on cuML.

No model stays on the GPU. It goes there for one call, and what a fit has learnt comes straight back.
"""

import copy
import functools
import importlib
import importlib.util
import threading
from collections.abc import Callable
from typing import Any

from ... import imports
from ...hooks import Instead, hook, is_from_signal_handler, protected
from ...placement import Placement, Request
from ...placement.costs.estimators import NAMES
from ...record import calls, journal, sites
from ...record.estimators import METHODS, patch_method
from . import placing

_SKLEARN = "cluster covariance decomposition ensemble kernel_ridge linear_model manifold neighbors"
_SKLEARN += " preprocessing svm"

_place: Callable[[Request], Placement]
_accelerator = ""
#: The public module of each class that cuML may stand in for.
_modules: dict[type, str] = {}
_patched: set[tuple[type, str]] = set()
#: The threads that are inside a call which was sent to the GPU.
_busy: set[int] = set()


def attach(accelerator: str, place: Callable[[Request], Placement]) -> None:
    global _place, _accelerator
    _place, _accelerator = place, accelerator
    for module in (*(f"sklearn.{name}" for name in _SKLEARN.split()), "umap", "hdbscan"):
        imports.after(module, protected(_patch_classes))


@hook
def _patch_classes(module: Any) -> None:
    for cls in (vars(module)[name] for name in NAMES if name in vars(module)):
        _modules[cls] = module.__name__
        for name in METHODS:
            owner = next((base for base in cls.__mro__ if name in vars(base)), None)
            if owner is None or (owner, name) in _patched:
                continue
            _patched.add((owner, name))
            placer = _Placer(name)
            patch_method(owner, name, placer.begin, placer.end)


class _Placer:
    def __init__(self, method: str) -> None:
        self.method = method

    @hook
    def begin(self, estimator: Any = None, /, *args: Any, **kwargs: Any) -> Instead | bool | None:
        thread = calls.local.thread
        # An estimator that another one uses inside itself is left alone, as cuml.accel leaves it.
        if type(estimator) not in _modules or thread.in_estimator or thread.is_verifying:
            return None
        if threading.get_ident() in _busy:
            return None
        placed = _place(placing.request(estimator, self.method, args, kwargs, sites.of_caller().file))
        if placed.cpu_reason is None:
            return Instead(functools.partial(_on_gpu, self.method))
        calls.leave_to_cpu(calls.LeftToCpu(_accelerator, "kept", placed.cpu_reason))
        return True

    @hook
    def end(self, *_: object) -> None:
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
    return getattr(importlib.import_module(f"{package}.{_modules[cls]}"), cls.__name__)


def _take_fit(estimator: Any, proxy: Any) -> None:
    """The estimator keeps its own parameters, of which the proxy has copies."""
    proxy._sync_attrs_to_cpu()
    parameters = estimator.get_params(deep=False)
    vars(estimator).pop("feature_names_in_", None)
    vars(estimator).update(
        {name: value for name, value in vars(proxy._cpu).items() if name not in parameters}
    )
