"""Watches scikit-learn's own estimators, where cuML's proxies do not replace them."""

import weakref
from functools import partial
from typing import Any

from ...base.hooks import Arguments, Function, hook, patch
from ...entries import cuml as entry
from ...entries import function, timed
from ...record import sites
from ...request import Request
from . import support

#: cuml.accel leaves alone an estimator that one of these libraries makes for its own use.
_LIBRARIES = ("sklearn", "umap", "hdbscan")
#: The methods that a proxy counts, beside those that every estimator is timed in.
_OTHER_METHODS = """
    error_norm generate_prediction_data get_feature_names_out get_precision kneighbors_graph mahalanobis
    radius_neighbors_graph sample
"""

#: The public module of each class that is watched.
modules: dict[type, str] = {}
_watched: set[tuple[type, str]] = set()
#: The estimators that those libraries have made for their own use.
_internal: weakref.WeakSet[Any] = weakref.WeakSet()


def methods_of(module: str, name: str) -> list[str]:
    return [*timed.METHODS, *_OTHER_METHODS.split(), *support.entry(module, name).get("lacks", ())]


def rules_for(request: Request) -> dict[str, Any]:
    cls = type(request.subject)
    return support.entry(modules[cls], cls.__name__)


@hook
def watch_module(module: Any) -> None:
    """A method is wrapped in the class that defines it, from which other estimators may inherit it too."""
    for name in filter(vars(module).__contains__, support.known()["estimators"][module.__name__]):
        cls = vars(module)[name]
        modules[cls] = module.__name__
        for method in ("__init__", *methods_of(module.__name__, name)):
            owner = next((base for base in cls.__mro__[:-1] if method in vars(base)), None)
            if owner is None or (owner, method) in _watched:
                continue
            _watched.add((owner, method))
            if method == "__init__":
                patch(owner, "__init__", _note_maker)
            else:
                function.watch(owner, method, partial(_describe, method), owner.__module__.partition(".")[0])


def _is_within_a_library() -> bool:
    return timed.open_library() in _LIBRARIES


@hook
def _note_maker(estimator: Any, /, *args: Any, **kwargs: Any) -> None:
    if type(estimator) not in modules or _is_within_a_library():
        return
    maker = sites.nearest_caller()[1]
    if maker is None or (maker.f_code.co_name == "__init__" and maker.f_locals.get("self") is estimator):
        return
    if maker.f_code.co_name == "_clone_parametrized":
        original = maker.f_locals.get("estimator")
        entry.note_clone(original, estimator)
        if original in _internal:
            _internal.add(estimator)
    elif str(maker.f_globals.get("__name__")).partition(".")[0] in _LIBRARIES:
        _internal.add(estimator)
    else:
        entry.note_made(estimator)


@hook
def _describe(name: str, plain: Function, args: Any, kwargs: Any, _caller: object) -> Request | None:
    if not args or type(estimator := args[0]) not in modules:
        return None
    # The helpers for labels have no `__init__` to tell who made them.
    if _is_within_a_library() or estimator in _internal or timed.is_sklearns_label_helper(type(estimator)):
        return None
    return entry.EstimatorCall(estimator, estimator, name, Arguments(args[1:], kwargs), plain)
