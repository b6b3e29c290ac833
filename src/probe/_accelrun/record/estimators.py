"""Times scikit-learn estimators that no accelerator stands in for."""

import functools
from types import FunctionType
from typing import Any

from ..hooks import Arguments, Function, around, hook
from ..runtime import config
from . import calls, journal, sites
from .ownership import LIBRARY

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
_NOT_ACCELERATED = calls.LeftToCpu(None, "cpu_only", None)
_patched: set[type] = set()


@hook
def attach(base: Any) -> None:
    """Patch every estimator that derives from `sklearn.base.BaseEstimator`, now or later."""
    root = base.BaseEstimator
    own = vars(root).get("__init_subclass__")

    def inherited(cls: Any, /, **kwargs: Any) -> None:
        super(root, cls).__init_subclass__(**kwargs)

    root.__init_subclass__ = classmethod(around(own.__func__ if own else inherited, after=_on_subclass))
    pending = [root]
    while pending:
        cls = pending.pop()
        _patch(cls)
        pending.extend(type.__subclasses__(cls))


@hook
def _on_subclass(given: Arguments, _result: object, error: object) -> None:
    if error is None:
        _patch(given.args[0])


def _patch(estimator: type) -> None:
    for cls in estimator.__mro__:
        if cls in _patched or not cls.__module__.startswith("sklearn.") or _is_accelerated(cls):
            continue
        _patched.add(cls)
        for name in METHODS:
            if name in vars(cls):
                timer = _Timer(name)
                patch_method(cls, name, timer.begin, timer.end)


def patch_method(cls: type, name: str, before: Function, after: Function) -> None:
    """Put hooks around a method that this very class defines."""
    member = vars(cls)[name]
    if isinstance(member, FunctionType):
        setattr(cls, name, around(member, before, after))
    elif isinstance(getattr(member, "fn", None), FunctionType):
        # scikit-learn's `available_if` keeps the method in this attribute.
        member.fn = around(member.fn, before, after)


@functools.cache
def _is_accelerated(cls: type) -> bool:
    return any(base.__module__.partition(".")[0] in config.current.gpu_packages for base in cls.__mro__)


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
    """A meta-estimator is not timed. Its parameters tell it apart, since forests have its mixin too."""
    cls: Any = type(estimator)
    state = getattr(estimator, "__dict__", {})
    return not _is_accelerated(cls) and not any(_holds_estimator(state.get(n)) for n in _parameters(cls))


class _Timer:
    def __init__(self, method: str) -> None:
        self.method = method

    @hook
    def begin(self, estimator: object = None, /, *args: Any, **kwargs: Any) -> tuple[calls.Call, Any] | None:
        thread = calls.local.thread
        if estimator is None:
            return None
        if thread.in_estimator or (thread.call and sites.of_caller().is_nested) or not _is_timed(estimator):
            return None
        call = calls.Call(f"{type(estimator).__name__}.{self.method}")
        thread.in_estimator = True
        return call, thread.on_cpu or _NOT_ACCELERATED

    @hook
    def end(self, begun: tuple[calls.Call, Any], _result: object, error: BaseException | None) -> None:
        call, left = begun
        accelerator, call.outcome, call.reason = left
        call.thread.in_estimator = False
        if call.close() and config.current.profile and not (site := sites.of_caller()).is_nested:
            if accelerator and error is not None:
                call.outcome, call.reason = "failed", journal.describe(error)
            call.count(accelerator, site, "library" if site.through == LIBRARY else "user")
