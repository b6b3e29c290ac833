"""Keeps an estimator's call on the CPU where `place` says so, or where the GPU has raised.

Upstream takes its CPU path when its GPU path raises `UnsupportedOnGPU`.
"""

from collections.abc import Callable
from typing import Any

from ... import accelerators
from ...hooks import Arguments, Instead, hook, is_from_signal_handler, patch, raising
from ...placement import Placement, Request
from ...record import journal, sites
from ...runtime import cuda

#: The attribute of a proxy that says why its last fit was kept on the CPU.
_KEPT = "_accelrun_kept_because"
FITS = ("fit", "fit_predict", "fit_transform", "partial_fit")

_place: Callable[[Request], Placement]
_unsupported: type[Exception]
#: The `id` of each estimator that some thread is fitting.
being_fitted: set[int] = set()


def attach(proxies: Any, place: Callable[[Request], Placement]) -> None:
    global _place, _unsupported
    _place, _unsupported = place, proxies.UnsupportedOnGPU
    patch(proxies.ProxyBase, "_call_gpu_method", _obey, _mend)
    patch(proxies.ProxyBase, "_call_method", _begin_fit, _end_fit)


def rescue_calls(proxies: Any) -> None:
    patch(proxies.ProxyBase, "_call_gpu_method", after=_rescue)


def request(
    model: Any, method: str, args: tuple[Any, ...], kwargs: dict[str, Any], file: str | None
) -> Request:
    """A library's call is placed as the user's is, since a search or a pipeline makes the user's calls."""
    name, callee = f"{type(model).__name__}.{method}", getattr(type(model), method, None)
    return Request(name, model, tuple(map(accelerators.bare, args)), kwargs, callee, file=file)


def kept_because(estimator: object) -> str | None:
    """An estimator runs where it was fitted, so the reason holds for its later calls too."""
    return vars(estimator).get(_KEPT)


@hook
def _begin_fit(estimator: Any, method: str, /, *args: Any, **kwargs: Any) -> int | None:
    if method not in FITS:
        return None
    if method != "partial_fit":
        vars(estimator).pop(_KEPT, None)
    elif cuda.is_lost_to_fork() and estimator._synced:
        # Upstream would throw away the copy that this child has inherited, and ask the GPU for another.
        estimator._gpu = None
    being_fitted.add(id(estimator))
    return id(estimator)


@hook
def _end_fit(estimator_id: int, _result: object, _error: object) -> None:
    being_fitted.discard(estimator_id)


@hook
def _obey(estimator: Any, method: str, /, *args: Any, **kwargs: Any) -> Any:
    call = request(estimator._cpu, method, args, kwargs, sites.of_caller().file if method in FITS else None)
    placed = _place(call._replace(fitted=estimator._gpu))
    if placed.cpu_reason is not None:
        if placed.cpu_reason != cuda.FORKED:
            vars(estimator)[_KEPT] = placed.cpu_reason
        return raising(_unsupported(placed.cpu_reason))
    for guard in placed.guards:
        if guard.prepare:
            return Arguments((estimator, method, guard.prepare(args[0]), *args[1:]), kwargs)
    return (call, placed) if placed.guards else None


@hook
def _mend(call: Any, result: Any, error: BaseException | None) -> Any:
    if error is not None or type(call) is Arguments:
        return None
    for guard in call[1].guards:
        result = guard.mend(call[0], result)
    return result


@hook
def _rescue(_given: object, _result: object, error: BaseException | None) -> Instead | None:
    """If the mistake is the script's, the CPU raises it again, in scikit-learn's own words."""
    if not isinstance(error, Exception) or isinstance(error, _unsupported) or is_from_signal_handler(error):
        return None
    return raising(_unsupported(f"the GPU raised {journal.describe(error)}"))
