"""Makes a pickled estimator plain scikit-learn, and an accelerated one again when it loads under accelrun."""

import copyreg
import importlib
import inspect
from typing import Any

from ...base import interruptions
from ...base.hooks import Arguments, Instead, hook, patch, patch_later
from .. import saving

#: The saved state of an accelerated estimator has this key. In plain Python it becomes a spare attribute.
_WAS_ON_GPU = "_was_fitted_on_gpu"


def attach(proxies: Any) -> None:
    patch(proxies.ProxyBase, "__reduce__", _choose_form)
    proxies.ProxyBase.__setstate__ = _set_state_of_proxy
    patch_later("sklearn.base", "BaseEstimator.__setstate__", after=_accelerate_again)


@hook
def _choose_form(_proxy: object) -> Instead | None:
    return None if saving.is_in_transit() else Instead(_as_scikit_learn_does)


def _as_scikit_learn_does(proxy: Any) -> tuple[Any, ...]:
    proxy._sync_attrs_to_cpu()
    state = {**proxy._cpu.__getstate__(), _WAS_ON_GPU: proxy._gpu is not None}
    # Where a class is defined in its public module, as `KernelRidge` is, its name now leads to the proxy.
    cls = type(proxy) if repr(type(proxy)) == repr(type(proxy._cpu)) else type(proxy._cpu)
    return copyreg._reconstructor, (cls, object, None), state  # type: ignore[attr-defined]


def _proxy_class(cls: Any) -> Any:
    """cuml.accel replaces `sklearn.svm.SVC`, and a pickle names `sklearn.svm._classes.SVC`."""
    parts = cls.__module__.split(".")
    public = importlib.import_module(".".join(parts[: 2 if parts[0] == "sklearn" else 1]))
    proxy = vars(public).get("_accel_overrides", {}).get(cls.__name__) or getattr(public, cls.__name__, None)
    return proxy if getattr(proxy, "_cpu_class", None) is cls else None


@hook
def _accelerate_again(given: Arguments, _result: object, error: object) -> None:
    """pickle has already handed the object out, so it becomes a proxy where it stands."""
    estimator = given.args[0]
    was_on_gpu = vars(estimator).pop(_WAS_ON_GPU, None)
    proxy = None if was_on_gpu is None or error else _proxy_class(type(estimator))
    if proxy is not None:
        plain = object.__new__(type(estimator))
        vars(plain).update(vars(estimator))
        _become(estimator, proxy, plain, was_on_gpu)


def _set_state_of_proxy(estimator: Any, state: dict[str, Any]) -> None:
    """For a pickle that names a class by the name which its proxy has taken."""
    plain = object.__new__(estimator._cpu_class)
    plain.__setstate__({name: value for name, value in state.items() if name != _WAS_ON_GPU})
    _become(estimator, type(estimator), plain, state.get(_WAS_ON_GPU, False))


def _become(estimator: Any, proxy: Any, plain: Any, was_on_gpu: bool) -> None:
    on_gpu = None
    # If the GPU is full or missing, the model still works on the CPU.
    with interruptions.errors_ignored():
        on_gpu = proxy_of(proxy, plain, was_on_gpu)._gpu
    vars(estimator).clear()
    # The saved estimator stays as it is. One that is made from the GPU's copy would lack some attributes.
    vars(estimator).update(_cpu=plain, _gpu=on_gpu, _synced=on_gpu is not None)
    object.__setattr__(estimator, "__class__", proxy)


def proxy_of(proxy_class: Any, estimator: Any, takes_fit_to_gpu: bool) -> Any:
    reconstruct = proxy_class._reconstruct_from_cpu
    if len(inspect.signature(reconstruct).parameters) > 1:
        return reconstruct(estimator, takes_fit_to_gpu)
    # Before 26.06, upstream takes any fit to the GPU.
    return reconstruct(estimator) if takes_fit_to_gpu else _proxy_on_cpu(proxy_class, estimator)


def _proxy_on_cpu(proxy_class: Any, estimator: Any) -> Any:
    proxy = proxy_class.__new__(proxy_class)
    vars(proxy).update(_cpu=estimator, _gpu=None, _synced=False)
    return proxy


def new_estimator(cls: Any) -> Any:
    """An empty estimator to unpickle into on a Skyward node: cuML's, where it has one for this class."""
    estimator, proxy = cls.__new__(cls), _proxy_class(cls)
    return estimator if proxy is None else _proxy_on_cpu(proxy, estimator)


def set_state(estimator: Any, state: Any) -> None:
    vars(estimator).get("_cpu", estimator).__setstate__(state)
