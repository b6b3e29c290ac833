"""Times the estimators that no accelerator stands in for, whoever made them."""

import contextlib
import functools
import inspect
import operator
import sys
import weakref
from types import FunctionType
from typing import Any, NamedTuple

from ..hooks import Arguments, Function, around, hook, patch
from ..runtime import config
from . import calls, journal, ownership, sites
from .ownership import DRIVER, LIBRARY

METHODS = (
    "decision_function",
    "fit",
    "fit_predict",
    "fit_resample",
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
#: The classes that act on each of their subclasses as it is made, and that have a hook for that.
_roots: list[type] = []
_patched: weakref.WeakSet[type] = weakref.WeakSet()
_traits: weakref.WeakKeyDictionary[type, tuple[str | None, list[str] | None]] = weakref.WeakKeyDictionary()


@hook
def attach(base: Any) -> None:
    """Patch every estimator that derives from `sklearn.base.BaseEstimator`, now or later."""
    root = base.BaseEstimator
    # The mixin wraps a transformer's methods, and the timers have to go around its wrappers.
    for cls in filter(None, (root, getattr(base, "_SetOutputMixin", None))):
        _watch_subclasses(cls)
    patch(root, "__setstate__", _on_unpickling)
    pending = [root]
    while pending:
        cls = pending.pop()
        patch_class(cls)
        pending.extend(type.__subclasses__(cls))


def _watch_subclasses(root: Any) -> None:
    own = vars(root).get("__init_subclass__")

    def inherited(cls: Any, /, **kwargs: Any) -> None:
        super(root, cls).__init_subclass__(**kwargs)

    _roots.append(root)
    root.__init_subclass__ = classmethod(around(own.__func__ if own else inherited, after=_Root(root).end))


class _Root:
    def __init__(self, root: type) -> None:
        self.root = root

    @hook
    def end(self, given: Arguments, _result: object, error: object) -> None:
        cls = given.args[0]
        is_last_to_act = next(base for base in cls.__mro__[1:] if base in _roots) is self.root
        if error is None and is_last_to_act and _roots[0] in cls.__mro__:
            patch_class(cls)


@hook
def _on_unpickling(estimator: object, /, *args: Any, **kwargs: Any) -> None:
    """A class that cloudpickle sends to a worker is made empty there, and gets its methods afterwards."""
    for cls in type(estimator).__mro__:
        if _package(cls) is None:
            _time_own_methods(cls)


def patch_class(estimator: type) -> None:
    for cls in estimator.__mro__:
        if cls in _patched or _is_accelerated(cls):
            continue
        _patched.add(cls)
        if _package(cls) is None:
            _time_own_methods(cls)
            continue
        for name in filter(vars(cls).__contains__, METHODS):
            patch_method(cls, name, Timer(name, _package(cls)).begin, end_call)


def patch_method(cls: type, name: str, before: Function, after: Function | None) -> None:
    """Put hooks around a method that this very class defines."""
    member = vars(cls)[name]
    if isinstance(member, FunctionType):
        setattr(cls, name, _with_signature(around(member, before, after)))
    elif isinstance(getattr(member, "fn", None), FunctionType):
        # scikit-learn's `available_if` keeps the method in this attribute.
        member.fn = _with_signature(around(member.fn, before, after))


def _with_signature(wrapper: Function) -> Function:
    """`inspect.getfullargspec` does not look through a wrapper, and libraries use it on estimators."""
    # From Python 3.14 on, this evaluates annotations, which may name what was never imported.
    with contextlib.suppress(NameError):
        vars(wrapper)["__signature__"] = inspect.signature(wrapper)
    return wrapper


def _time_own_methods(cls: type) -> None:
    for name in METHODS:
        if isinstance(member := vars(cls).get(name), FunctionType):
            setattr(cls, name, _OwnMethod(member, Timer(name, None)))


class _OwnMethod:
    """A timed method of the user's. cloudpickle saves such a class with its code, and gets the plain one."""

    def __init__(self, plain: FunctionType, timer: "Timer") -> None:
        self._plain, self._timed = plain, _with_signature(around(plain, timer.begin, end_call))
        functools.update_wrapper(self, plain)

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self._timed.__get__(instance, owner)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._timed(*args, **kwargs)

    def __reduce__(self) -> tuple[Any, ...]:
        return operator.getitem, ((self._plain,), 0)


def _package(cls: type) -> str | None:
    """The library that a class comes from, or None for the user's own."""
    name = str(cls.__module__)
    file = vars(sys.modules[name]).get("__file__") if sys.modules.get(name) else None
    is_own = name in ("__main__", "__mp_main__") or (file and ownership.classify(file) == ownership.USER)
    return None if is_own else name.partition(".")[0]


def _is_accelerated(cls: type) -> bool:
    return any(str(base.__module__).partition(".")[0] in config.current.gpu_packages for base in cls.__mro__)


def _parameters(cls: Any) -> list[str]:
    try:
        return list(cls._get_param_names())
    except Exception:
        return []


def _holds_estimator(value: object, levels: int = 2) -> bool:
    if isinstance(value, (list, tuple)):
        return levels > 0 and any(_holds_estimator(item, levels - 1) for item in value[:100])
    return hasattr(type(value), "fit")


def is_sklearns_label_helper(cls: type) -> bool:
    """Whether this call is scikit-learn numbering the classes for itself, as its metrics do.

    No pipeline takes these two estimators, so one that scikit-learn calls is not the user's.
    """
    return cls.__name__ in ("LabelBinarizer", "LabelEncoder") and sites.nearest_caller()[0] == DRIVER


def asks_for_gpu(parameters: Any) -> bool:
    """Whether the parameters of a boosting library name the GPU, which the library then uses by itself."""
    chosen = (parameters.get(name) for name in ("device", "device_type", "task_type"))
    return any(isinstance(each, str) and each.lower().startswith(("cuda", "gpu")) for each in chosen)


class Begun(NamedTuple):
    call: calls.Call | None
    #: What the thread was in the middle of before.
    inside: str | None
    own_estimator: object
    left: calls.LeftToCpu = _NOT_ACCELERATED


class Timer:
    """Times one method. A library's takes in all that it does, and the user's own leaves out its calls."""

    def __init__(self, method: str, author: str | None) -> None:
        #: `author` is the library that defines the method. It is None for the user's own.
        self.method, self.author = method, author

    @hook
    def begin(self, estimator: object = None, /, *args: Any, **kwargs: Any) -> Begun | None:
        thread, cls = calls.local.thread, type(estimator)
        if estimator is not None and thread.own_estimator is estimator:
            # This is part of the open call, which passes between the user's code and what that inherits.
            outer, thread.inside = thread.inside, self.author
            return Begun(None, outer, estimator)
        if estimator is None or thread.inside or is_sklearns_label_helper(cls):
            return None
        if cls not in _traits:
            _traits[cls] = _package(cls), None if _is_accelerated(cls) else _parameters(cls)
        (package, parameters), state = _traits[cls], getattr(estimator, "__dict__", {})
        # A meta-estimator is not timed. Its parameters tell it apart, since forests have its mixin too.
        if parameters is None or any(_holds_estimator(state.get(name)) for name in parameters):
            return None
        if thread.call and sites.of_caller(is_model=True).is_nested:
            return None
        if package != "sklearn" and asks_for_gpu(state.get("_init_params") or state):
            return None
        begun = begin_call(f"{cls.__name__}.{self.method}", package)
        thread.inside, thread.own_estimator = self.author, None if package else estimator
        return begun


def begin_call(function: str, package: str | None) -> Begun:
    call = calls.Call(function)
    thread, call.package = call.thread, package
    begun = Begun(call, thread.inside, thread.own_estimator, thread.on_cpu or _NOT_ACCELERATED)
    thread.inside = package
    return begun


@hook
def end_call(begun: Begun, _result: object, error: BaseException | None) -> None:
    thread = calls.local.thread
    call, thread.inside, thread.own_estimator, (accelerator, outcome, reason) = begun
    if not (call and call.close() and config.current.profile):
        return
    if not (site := sites.of_caller(is_model=True)).is_nested:
        has_failed = accelerator and error is not None
        call.outcome, call.reason = ("failed", journal.describe(error)) if has_failed else (outcome, reason)
        call.count(accelerator, site, "library" if site.through == LIBRARY else "user")
