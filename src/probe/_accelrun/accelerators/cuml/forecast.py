"""For `--forecast`: counts the calls of scikit-learn's own estimators as cuml.accel would have made them."""

import weakref
from typing import Any

from ...hooks import hook
from ...record import calls, journal, sites
from ...record.estimators import METHODS, is_sklearns_label_helper
from ...runtime import config
from ..forecaster import Forecaster, Foreseen
from . import placing, recording, support
from .real_classes import LIBRARIES, Hooks, RealClasses

#: The methods that a proxy counts, beside those that every estimator is timed in.
_OTHER_METHODS = """
    error_norm generate_prediction_data get_feature_names_out get_precision kneighbors_graph mahalanobis
    radius_neighbors_graph sample
"""

_forecaster: Forecaster
#: The estimators that scikit-learn has made for its own use, which cuml.accel would leave alone.
_internal: weakref.WeakSet[Any] = weakref.WeakSet()
#: What was foreseen of each estimator's last fit. It would run where it was fitted.
_fits: weakref.WeakKeyDictionary[Any, Foreseen] = weakref.WeakKeyDictionary()


def attach(row: config.Row) -> None:
    global _forecaster
    _forecaster = Forecaster(row, support.known()["release"])
    for module, entries in support.known()["estimators"].items():
        _classes.patch(module, {name: methods_of(module, name) for name in entries})


def methods_of(module: str, name: str) -> list[str]:
    return ["__init__", *METHODS, *_OTHER_METHODS.split(), *support.entry(module, name).get("lacks", ())]


def _hooks_for(method: str) -> Hooks:
    return (_note_maker, None) if method == "__init__" else (_Method(method).begin, _end)


_classes = RealClasses(_hooks_for)


@hook
def _note_maker(estimator: Any, /, *args: Any, **kwargs: Any) -> None:
    if type(estimator) not in _classes.modules or calls.local.thread.inside in LIBRARIES:
        return
    maker = sites.nearest_caller()[1]
    if maker is None or maker.f_code.co_name == "__init__" and maker.f_locals.get("self") is estimator:
        return
    if maker.f_code.co_name == "_clone_parametrized":
        original = maker.f_locals.get("estimator")
        recording.note_clone(original, estimator)
        if original in _internal:
            _internal.add(estimator)
    elif str(maker.f_globals.get("__name__")).partition(".")[0] in LIBRARIES:
        _internal.add(estimator)
    else:
        recording.note_made(estimator, sites.of_caller())


class _Method:
    def __init__(self, name: str) -> None:
        self.name = name

    @hook
    def begin(self, estimator: Any = None, /, *args: Any, **kwargs: Any) -> Any:
        thread, cls = calls.local.thread, type(estimator)
        module = _classes.modules.get(cls)
        if module is None or thread.inside in LIBRARIES or estimator in _internal:
            return None
        # These have no `__init__` to tell who made them.
        if is_sklearns_label_helper(cls):
            return None
        site = sites.of_caller(is_model=True)
        foreseen = self._foresee(estimator, support.entry(module, cls.__name__), args, kwargs, site)
        outer, thread.inside = thread.inside, module.partition(".")[0]
        origin = recording.origin(site, estimator)
        return calls.Call(f"{cls.__name__}.{self.name}"), foreseen, site, origin, outer

    def _foresee(self, estimator: Any, rules: Any, args: Any, kwargs: Any, site: sites.Site) -> Foreseen:
        is_fit, fit = self.name in placing.FITS, _fits.get(estimator)
        request = placing.request(estimator, self.name, args, kwargs, site.file if is_fit else None)
        refusal = support.refusal(rules, estimator)
        # Under `--fastest` a model lives on the host, and may go to the GPU for any call.
        if not is_fit and not config.current.fastest and fit and fit.outcome == "kept":
            return fit._replace(work=None)
        if not is_fit and (refusal or (not config.current.fastest and fit and fit.outcome == "cpu")):
            refusal = support.NOT_FIT_THERE
        try:
            obstacle = None if refusal else support.obstacle(rules, request)
        except (TypeError, ValueError):
            # scikit-learn is about to refuse this data itself.
            obstacle = None
        foreseen = _forecaster.foresee(request, refusal, obstacle)
        if is_fit:
            _fits[estimator] = foreseen
        return foreseen


@hook
def _end(begun: Any, _result: object, error: BaseException | None) -> None:
    call, foreseen, site, origin, call.thread.inside = begun
    if call.close():
        if error is not None:
            foreseen = Foreseen("failed", journal.describe(error), None, False)
        _forecaster.count(call, foreseen, site, origin)
