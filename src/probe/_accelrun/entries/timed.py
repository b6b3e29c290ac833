"""Times the models that no accelerator stands in for, whoever made them, and eager work on other frames.

`timed.json` lists by package those that do not derive from scikit-learn's estimators: a class of models, a
function, or a method by its dotted path.
"""

import operator
import sys
import weakref
from functools import partial, reduce, update_wrapper
from types import FunctionType
from typing import Any

from .. import imports
from ..base import config, data_files, interruptions
from ..base.hooks import Arguments, Function, around, hook, patch
from ..record import calls, ownership, sites
from ..request import Request
from . import function

METHODS = """
    decision_function fit fit_predict fit_resample fit_transform inverse_transform kneighbors partial_fit
    predict predict_log_proba predict_proba score score_samples transform
""".split()
#: The classes that act on each of their subclasses as it is made, and that have a hook for that.
_roots: list[type] = []
_watched: weakref.WeakSet[type] = weakref.WeakSet()
_traits: weakref.WeakKeyDictionary[type, tuple[str | None, list[str] | None]] = weakref.WeakKeyDictionary()


def attach() -> None:
    imports.after("sklearn.base", _watch_estimators)
    for package, names in data_files.reader("timed.json", beside=__file__)().items():
        imports.after(package, partial(_watch_listed, names))


@hook
def _watch_estimators(base: Any) -> None:
    """Watch every estimator that derives from `sklearn.base.BaseEstimator`, now or later."""
    root = base.BaseEstimator
    # The mixin wraps a transformer's methods, and the timers have to go around its wrappers.
    for cls in filter(None, (root, getattr(base, "_SetOutputMixin", None))):
        _watch_subclasses(cls)
    patch(root, "__setstate__", _on_unpickling)
    pending = [root]
    while pending:
        cls = pending.pop()
        _watch_class(cls)
        pending.extend(type.__subclasses__(cls))


@hook
def _watch_listed(names: list[str], package: Any) -> None:
    for *path, name in (dotted.split(".") for dotted in names):
        owner = reduce(lambda owner, part: getattr(owner, part, None), path, package)
        if isinstance(member := getattr(owner, name, None), type):
            _watch_class(member)
        elif member is not None:
            timer = partial(_describe_function, package.__name__, f"{owner.__name__}.{name}")
            function.watch(owner, name, timer, package.__name__, is_last=True)


def _watch_subclasses(root: Any) -> None:
    own = vars(root).get("__init_subclass__")

    def inherited(cls: Any, /, **kwargs: Any) -> None:
        super(root, cls).__init_subclass__(**kwargs)

    _roots.append(root)
    wrapper = around(own.__func__ if own else inherited, after=partial(_on_subclass, root))
    root.__init_subclass__ = classmethod(wrapper)


@hook
def _on_subclass(root: type, given: Arguments, _result: object, error: object) -> None:
    cls = given.args[0]
    is_last_to_act = next(base for base in cls.__mro__[1:] if base in _roots) is root
    if error is None and is_last_to_act and _roots[0] in cls.__mro__:
        _watch_class(cls)


@hook
def _on_unpickling(estimator: object, /, *args: Any, **kwargs: Any) -> None:
    """A class that cloudpickle sends to a worker is made empty there, and gets its methods afterwards."""
    for cls in type(estimator).__mro__:
        if _package(cls) is None:
            _watch_own_methods(cls)


def _watch_class(estimator: type) -> None:
    for cls in estimator.__mro__:
        if cls in _watched or _is_accelerated(cls):
            continue
        _watched.add(cls)
        if (package := _package(cls)) is None:
            _watch_own_methods(cls)
            continue
        for name in filter(vars(cls).__contains__, METHODS):
            function.watch(cls, name, partial(_describe_method, name, package), package, is_last=True)


def _watch_own_methods(cls: type) -> None:
    for name in METHODS:
        if isinstance(plain := vars(cls).get(name), FunctionType):
            timed = function.wrap(plain, partial(_describe_method, name, None), None)
            if timed is not plain:
                setattr(cls, name, _OwnMethod(plain, timed))


class _OwnMethod:
    """A timed method of the user's. cloudpickle saves such a class with its code, and gets the plain one."""

    def __init__(self, plain: FunctionType, timed: Function) -> None:
        self._plain, self._timed = plain, timed
        update_wrapper(self, plain)

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self._timed.__get__(instance, owner)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._timed(*args, **kwargs)

    def __reduce__(self) -> tuple[Any, ...]:
        return operator.getitem, ((self._plain,), 0)


@hook
def _describe_method(
    method: str, author: str | None, plain: Function, args: Any, kwargs: Any, _: object
) -> Any:
    """`author` is the library that defines the method, whose time then takes in all that it calls."""
    if not args or (estimator := args[0]) is None:
        return None
    cls, outer = type(estimator), open_model_call()
    request = Request(f"{cls.__name__}.{method}", estimator, args[1:], kwargs, plain)
    request.library = author
    if outer and outer.subject is estimator and not (outer.package or outer.accelerator):
        # This is part of the open call, which passes between the user's code and what that inherits.
        return request
    if (outer and outer.library) or is_sklearns_label_helper(cls):
        return None
    if cls not in _traits:
        _traits[cls] = _package(cls), None if _is_accelerated(cls) else _parameters(cls)
    (request.package, parameters), state = _traits[cls], getattr(estimator, "__dict__", {})
    # A meta-estimator is not timed. Its parameters tell it apart, since forests have its mixin too.
    if parameters is None or any(_holds_estimator(state.get(name)) for name in parameters):
        return None
    if request.package != "sklearn" and _asks_for_gpu(state.get("_init_params") or state):
        return None
    request.reported = request.function
    return request


@hook
def _describe_function(package: str, name: str, plain: Function, args: Any, kwargs: Any, _: object) -> Any:
    settings = (each for each in (*args[:2], kwargs.get("params")) if type(each) is dict)
    if open_library() or any(map(_asks_for_gpu, settings)):
        return None
    request = Request(name, None, args, kwargs, plain)
    request.reported, request.library, request.package = name, package, package
    return request


def open_model_call() -> Request | None:
    call = calls.local.thread.call
    return call.model_call if call else None


def open_library() -> str | None:
    """The library whose call is open, of which the current one is then a part."""
    outer = open_model_call()
    return outer.library if outer else None


def is_sklearns_label_helper(cls: type) -> bool:
    """Whether this call is scikit-learn numbering the classes for itself, as its metrics do.

    No pipeline takes these two estimators, so one that scikit-learn calls is not the user's.
    """
    is_for_labels = cls.__name__ in ("LabelBinarizer", "LabelEncoder")
    return is_for_labels and sites.nearest_caller()[0] == ownership.DRIVER


def _package(cls: type) -> str | None:
    """The library that a class comes from, or None for the user's own."""
    name = str(cls.__module__)
    file = vars(sys.modules[name]).get("__file__") if sys.modules.get(name) else None
    is_own = name in ("__main__", "__mp_main__") or (file and ownership.classify(file) == ownership.USER)
    return None if is_own else name.partition(".")[0]


def _is_accelerated(cls: type) -> bool:
    return any(str(base.__module__).partition(".")[0] in config.current.gpu_packages for base in cls.__mro__)


def _parameters(cls: Any) -> list[str]:
    with interruptions.errors_ignored():
        return list(cls._get_param_names())
    return []


def _holds_estimator(value: object, levels: int = 2) -> bool:
    if isinstance(value, (list, tuple)):
        return levels > 0 and any(_holds_estimator(item, levels - 1) for item in value[:100])
    return hasattr(type(value), "fit")


def _asks_for_gpu(parameters: Any) -> bool:
    """Whether the parameters of a boosting library name the GPU, which the library then uses by itself."""
    chosen = (parameters.get(name) for name in ("device", "device_type", "task_type"))
    return any(isinstance(each, str) and each.lower().startswith(("cuda", "gpu")) for each in chosen)
