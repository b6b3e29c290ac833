"""The entry for cuml.accel, whose proxies send every call of an estimator to `ProxyBase._call_method`."""

import functools
import sys
import weakref
from collections.abc import Callable
from typing import Any

from .. import accelerator
from ..base import journal
from ..base.hooks import Arguments, Function, Raise, hook, patch, unseen
from ..record import calls, sites
from ..record.ownership import LIBRARY
from ..request import FALLBACK, GPU, KEPT, REWRITTEN_FOR_THE_CPU, Outcome, Request
from ..route import Refused
from . import function

MODULE = "cuml.accel.estimator_proxy"
#: What this file uses of that module.
NEEDS = """
    ProxyBase._call_method ProxyBase._cpu ProxyBase._gpu ProxyBase._sync_attrs_to_cpu
    ProxyBase.__sklearn_clone__ logger.info profilers.track_cpu_call
"""
FITS = ("fit", "fit_predict", "fit_transform", "partial_fit")
#: Upstream's words, by which a report knows that a fallback only follows from that of the fit.
NOT_FIT_THERE = "Estimator not fit on GPU"

#: Upstream's own `_call_method`. It tries the GPU, and raises `Refused` where it would go on to the CPU.
try_the_gpu: Function
_track_cpu_call: Function
#: The estimators that a third-party library has made for its own use, and their clones.
_made_by_libraries: weakref.WeakSet[Any] = weakref.WeakSet()
#: For each estimator whose last fit was on the CPU, the side and the reason of its later calls.
_fitted_on_cpu: weakref.WeakKeyDictionary[Any, tuple[str, str | None]] = weakref.WeakKeyDictionary()


class EstimatorCall(Request):
    """Its subject is scikit-learn's own estimator, which has the parameters."""

    accelerator = "cuml"

    def __init__(self, estimator: Any, model: Any, method: str, given: Arguments, callee: Any) -> None:
        super().__init__(
            f"{type(model).__name__}.{method}", model, *accelerator.bare_arguments(given), callee
        )
        #: What the script holds: a proxy, or else the subject itself.
        self.estimator, self.given = estimator, given
        self.reported, self.library = self.function, type(model).__module__.partition(".")[0]
        self.is_users_object = estimator not in _made_by_libraries
        self.is_fit = method in FITS
        has_a_fit = method == "partial_fit" and any(name.endswith("_") for name in vars(self.fitted))
        #: Whether it forgets all that the estimator has learnt.
        self.starts_anew = self.is_fit and not has_a_fit
        self.fitted_on_cpu = None if self.starts_anew else _fitted_on_cpu.get(estimator)

    @property
    def fitted(self) -> Any:
        """The object that has the fitted attributes, on whichever side they are."""
        return self.subject

    def take_over(self, model: Any) -> None:
        """A route has made the call on this copy of the subject, whose state the estimator now gets."""
        if self.is_fit:
            vars(self.subject).clear()
        vars(self.subject).update(vars(model))

    def remember(self, outcome: Outcome) -> None:
        if self.is_fit and outcome.side == GPU and getattr(self.estimator, "_gpu", True) is None:
            _fitted_on_cpu[self.estimator] = KEPT, "its fit is scikit-learn's own, and lies on the CPU"
        elif self.is_fit and outcome.side == GPU:
            _fitted_on_cpu.pop(self.estimator, None)
        elif self.is_fit:
            is_kept = outcome.side == KEPT
            why = (
                "its model was fitted on the CPU"
                if outcome.reason == REWRITTEN_FOR_THE_CPU
                else outcome.reason
            )
            _fitted_on_cpu[self.estimator] = (KEPT, why) if is_kept else (FALLBACK, NOT_FIT_THERE)


class ProxyCall(EstimatorCall):
    @property
    def fitted(self) -> Any:
        return self.estimator._cpu if self.estimator._gpu is None else self.estimator._gpu

    def take_over(self, model: Any) -> None:
        super().take_over(model)
        if self.is_fit:
            # An earlier try on the GPU has given the proxy a blank estimator in place of the subject.
            self.estimator._cpu, self.estimator._gpu = self.subject, None

    @property
    def as_written(self) -> Callable[[], Any]:
        return self._on_scikit_learn

    @unseen
    def _on_scikit_learn(self) -> Any:
        """Upstream's own profiler and its log hear of the call, as they do of any fallback."""
        proxy, logger = self.estimator, sys.modules[MODULE].logger
        if not self.starts_anew:
            proxy._sync_attrs_to_cpu()
        if self.is_fit:
            proxy._gpu = None
        args, kwargs = self.given
        args, kwargs = tuple(map(on_host, args)), {name: on_host(value) for name, value in kwargs.items()}
        call = calls.local.thread.call
        reason = call and call.reason
        if reason != NOT_FIT_THERE:
            logger.info(f"`{self.function}` falling back to CPU: {reason}")
        with _track_cpu_call(self.function, reason=reason):
            result = getattr(proxy._cpu, self.method)(*args, **kwargs)
        logger.info(f"`{self.function}` ran on CPU")
        return proxy if result is proxy._cpu else result


def on_host(value: Any) -> Any:
    """Within a pipeline, one step may hand the next an array of CuPy's."""
    return value.get() if type(value).__module__.startswith("cupy") else value


def attach(has_proxies: bool) -> None:
    """Without `has_proxies`, the script keeps its own estimators, and only a route makes a proxy."""
    global try_the_gpu, _track_cpu_call
    module = sys.modules[MODULE]
    try_the_gpu, _track_cpu_call = module.ProxyBase._call_method, module.profilers.track_cpu_call
    patch(module.profilers, "track_cpu_call", _stop_before_the_cpu)
    if has_proxies:
        module.ProxyBase._call_method = function.wrap(try_the_gpu, _describe, None)
        patch(module.ProxyBase, "__init__", _note_maker, encloses=True)
        patch(module.ProxyBase, "__sklearn_clone__", after=_note_cloning)


@hook
def _describe(_plain: Function, args: Any, kwargs: dict[str, Any], _caller: object) -> Request | None:
    proxy, method, *rest = args
    if method.startswith("set_"):
        # `set_output` and its like only change settings.
        return None
    given = Arguments(tuple(rest), kwargs)
    return ProxyCall(proxy, proxy._cpu, method, given, _method_of(proxy._cpu.__class__, method))


@functools.cache
def _method_of(cls: type, name: str) -> Any:
    """scikit-learn's `available_if` makes a new function at each look-up."""
    return getattr(cls, name, None)


@hook
def _stop_before_the_cpu(name: str, reason: object = None) -> Raise | None:
    call = calls.local.thread.call
    if call is None or call.side != GPU or call.request.function != name:
        return None
    return Raise(Refused(journal.shorten(str(reason or NOT_FIT_THERE))))


@hook
def _note_maker(estimator: object, /, *args: Any, **kwargs: Any) -> None:
    note_made(estimator)


@hook
def _note_cloning(given: Arguments, clone: object, error: object) -> None:
    if error is None:
        note_clone(given.args[0], clone)


def note_made(estimator: object) -> None:
    if sites.of_caller().through == LIBRARY:
        _made_by_libraries.add(estimator)


def note_clone(original: object, clone: object) -> None:
    if original in _made_by_libraries:
        _made_by_libraries.add(clone)
