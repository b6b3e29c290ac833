"""Times scikit-learn estimators that no accelerator stands in for."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from time import perf_counter
from types import FunctionType
from typing import Any

from . import calls
from .ownership import LIBRARY
from .sites import drop_frame, locate

METHODS = (
    "decision_function",
    "fit",
    "fit_predict",
    "fit_transform",
    "inverse_transform",
    "kneighbors",
    "partial_fit",
    "predict",
    "predict_log_proba",
    "predict_proba",
    "score",
    "score_samples",
    "transform",
)
_patched: set[type] = set()


def attach(base: Any) -> None:
    """Patch every estimator that derives from `sklearn.base.BaseEstimator`, now or later."""
    root = base.BaseEstimator
    own_hook = vars(root).get("__init_subclass__")

    def on_subclass(cls: Any, /, **kwargs: Any) -> None:
        if own_hook is None:
            super(root, cls).__init_subclass__(**kwargs)
        else:
            own_hook.__func__(cls, **kwargs)
        _patch(cls)

    root.__init_subclass__ = classmethod(on_subclass)
    pending = [root]
    while pending:
        cls = pending.pop()
        _patch(cls)
        pending.extend(type.__subclasses__(cls))


def _patch(estimator: type) -> None:
    for cls in estimator.__mro__:
        if cls in _patched or not cls.__module__.startswith("sklearn.") or _is_cuml(cls):
            continue
        _patched.add(cls)
        for name in METHODS:
            member = vars(cls).get(name)
            if isinstance(member, FunctionType):
                setattr(cls, name, _timed(member, name))
            elif member is not None and isinstance(getattr(member, "fn", None), FunctionType):
                # Under `available_if`.
                member.fn = _timed(member.fn, name)


@functools.cache
def _is_cuml(cls: type) -> bool:
    return any(base.__module__.startswith("cuml.") for base in cls.__mro__)


@functools.cache
def _parameters(cls: Any) -> list[str]:
    try:
        return list(cls._get_param_names())
    except Exception:
        return []


def _holds_estimator(value: object, levels: int = 2) -> bool:
    if isinstance(value, (list, tuple)):
        return levels > 0 and any(_holds_estimator(item, levels - 1) for item in value[:100])
    return hasattr(type(value), "fit")


def _is_timed(estimator: object) -> bool:
    """Meta-estimators are told by their parameters: forests carry the mixin too."""
    cls: Any = type(estimator)
    state = getattr(estimator, "__dict__", {})
    return not _is_cuml(cls) and not any(_holds_estimator(state.get(n)) for n in _parameters(cls))


def _timed(method: Callable[..., Any], name: str) -> Callable[..., Any]:
    @functools.wraps(method)
    def timed(self: object, /, *args: Any, **kwargs: Any) -> Any:
        thread = calls.local.thread
        is_nested = thread.in_estimator or (thread.depth > 0 and locate(sys._getframe(1))[3])
        outermost = calls.live and not is_nested and _is_timed(self)
        if outermost:
            thread.in_estimator = True
            start, tracked = perf_counter(), thread.seconds
        try:
            return method(self, *args, **kwargs)
        except BaseException as error:
            drop_frame(error)
            raise
        finally:
            if outermost:
                thread.in_estimator = False
                seconds = perf_counter() - start - (thread.seconds - tracked)
                file, line, through, inside = locate(sys._getframe(1))
                if not inside:
                    function = f"{type(self).__name__}.{name}"
                    origin = "library" if through == LIBRARY else "user"
                    key = ("cuml", function, "cpu_only", None, file, line, origin)
                    calls.count(thread, key, max(seconds, 0.0))

    return timed
