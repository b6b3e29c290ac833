"""Intercepts the estimators and functions that cuML does not have, and that a route of accelrun's is for."""

from functools import partial
from typing import Any

from ... import accelerator, imports
from ...base import interruptions
from ...base.hooks import Arguments, Function, hook
from ...base.traits import shape_of
from ...entries import function, timed
from ...entries.cuml import EstimatorCall
from ...guards import spelt_out
from ...record import sites
from ...record.ownership import USER
from ...request import Request

_METHODS = {
    "sklearn.tree": "DecisionTree{Classifier,Regressor}.fit",
    "sklearn.ensemble": "{ExtraTrees,GradientBoosting,HistGradientBoosting}{Classifier,Regressor}.fit",
    "sklearn.feature_extraction.text": "{Count,Tfidf}Vectorizer.{fit,fit_transform,transform}",
    "sklearn.impute": "SimpleImputer.{fit,fit_transform,transform}",
    "sklearn.linear_model": "{PoissonRegressor,RidgeCV,RidgeClassifierCV}.fit",
    "sklearn.mixture": "GaussianMixture.{fit,fit_predict}",
    "sklearn.naive_bayes": "GaussianNB.fit",
    "sklearn.neural_network": "MLP{Classifier,Regressor}.fit",
    "sklearn.preprocessing": "OrdinalEncoder.{fit,fit_transform,transform}",
}
_FUNCTIONS = {
    "sklearn.metrics.pairwise": "{pairwise,euclidean,cosine}_distances cosine_similarity rbf_kernel",
    "sklearn.metrics.cluster": "silhouette_{score,samples}",
}
#: A function's call on fewer rows is not even counted.
LEAST_ROWS = 1000


class OtherCall(EstimatorCall):
    def __init__(self, estimator: Any, method: str, given: Arguments, callee: Any) -> None:
        super().__init__(estimator, estimator, method, given, callee)
        self.package, self.is_users_object = self.library, False


class FunctionCall(Request):
    accelerator, library = EstimatorCall.accelerator, "sklearn"

    def __init__(self, name: str, given: Arguments, callee: Any) -> None:
        super().__init__(f"sklearn.{name}", None, *accelerator.bare_arguments(given), callee)
        self.given, self.reported = given, name


def attach() -> None:
    for module, names in _METHODS.items():
        imports.after(module, partial(_watch_methods, spelt_out(names)))
    for module, names in _FUNCTIONS.items():
        imports.after(module, partial(_watch_functions, spelt_out(names)))


@hook
def _watch_methods(names: set[str], module: Any) -> None:
    for name, method in (each.split(".") for each in names):
        cls = getattr(module, name)
        function.watch(cls, method, partial(_describe_method, cls, method), "sklearn")


@hook
def _watch_functions(names: set[str], module: Any) -> None:
    for name in names:
        plain = getattr(module, name)
        function.watch(module, name, partial(_describe_function, name), "sklearn")
        imports.replace_everywhere("sklearn.metrics", name, plain, getattr(module, name))
        # scikit-learn tells by its identity that a function from these tables gives distances.
        for table in (getattr(module, f"PAIRWISE_{kind}_FUNCTIONS", {}) for kind in ("DISTANCE", "KERNEL")):
            table.update({key: getattr(module, name) for key, each in table.items() if each is plain})


@hook
def _describe_method(
    cls: type, method: str, plain: Function, args: Any, kwargs: Any, _: object
) -> Request | None:
    if not args or type(args[0]) is not cls or timed.open_library():
        return None
    return OtherCall(args[0], method, Arguments(args[1:], kwargs), plain)


@hook
def _describe_function(name: str, plain: Function, args: Any, kwargs: Any, _: object) -> Request | None:
    if sites.nearest_caller()[0] != USER or timed.open_library():
        return None
    call = FunctionCall(name, Arguments(args, kwargs), plain)
    with interruptions.errors_ignored():
        return call if shape_of(call.first)[0] >= LEAST_ROWS else None
    return None
