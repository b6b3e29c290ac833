"""The fits that scikit-learn can make on CuPy's arrays with its own code."""

import copy
import sys
from typing import Any

from ....base.traits import shape_of
from ....costs import Parts, Work
from ....request import Request
from ....route import Kept
from ...borrowing import methods_replaced
from . import device
from .base import ARRAY_API, ThroughCupy, array_api

#: The GPU holds about so many copies of the data.
COPIES = 6
#: A mixture is taken to converge in so many rounds.
LIKELY_ROUNDS = 10


class Fits(ThroughCupy):
    functions = "{GaussianNB,PoissonRegressor,RidgeCV,RidgeClassifierCV}.fit"
    needs = {**ThroughCupy.needs, **ARRAY_API}
    rewrites_as = "scikit-learn's own code, on CuPy"
    only = {
        "solver": ("lbfgs",),
        "cv": (),
        "scoring": (),
        "priors": (),
        "warm_start": (False,),
        "sample_weight": (),
    }

    def refusal(self, request: Request) -> str | None:
        if not getattr(request.subject.__sklearn_tags__(), "array_api_support", False):
            return "this release of scikit-learn can't do it on a GPU's arrays"
        return super().refusal(request)

    def work(self, request: Request) -> Work:
        name, (rows, columns) = type(request.subject).__name__, shape_of(request.first)
        cells = rows * columns
        if name.startswith("Ridge"):
            tries = len(request.subject.alphas)
            name, parts = (
                "RidgeCV",
                Parts((1, cells, rows * tries), (), (cells * tries, cells * min(rows, columns) * tries)),
            )
        else:
            parts = Parts((1, rows, cells), (), ())
        return Work(
            f"{name}.fit", parts=parts, threads=-1, gpu_bytes=8 * COPIES * cells + 8 * min(rows, columns) ** 2
        )

    def answer(self, request: Any, model: Any, /, X: Any, y: Any = None, **_: object) -> Any:
        data = _validated(model, X)
        if data.dtype == "float32":
            raise Kept("in float32, the GPU's fit differs by more than rounding")
        target = sys.modules["sklearn.utils"].check_array(y, ensure_2d=False, dtype=None)
        return _fit_on_gpu(model, request.callee, data, target)


class Mixtures(Fits):
    functions = "GaussianMixture.{fit,fit_predict}"
    only = {"warm_start": (False,), "weights_init": (), "means_init": (), "precisions_init": ()}

    def refusal(self, request: Request) -> str | None:
        # Its tags speak for the one parameter that `answer` deals with.
        other = copy.copy(request)
        other.subject = type(request.subject)(**{**request.subject.get_params(), "init_params": "random"})
        return super().refusal(other)

    def work(self, request: Request) -> Work:
        model, (rows, columns) = request.subject, shape_of(request.first)
        starts = model.n_init * model.n_components
        steps = starts * min(model.max_iter, LIKELY_ROUNDS)
        has_matrices = model.covariance_type in ("full", "tied")
        cells = steps * rows * columns
        bulk = steps * rows, cells * (1 if has_matrices else 0.1), cells * columns * has_matrices
        parts = Parts((steps * (1 if has_matrices else 0.1),), (starts * rows * (columns + 10),), bulk)
        return Work("mixtures", parts=parts, gpu_bytes=8 * COPIES * rows * (columns + model.n_components))

    def answer(self, request: Any, model: Any, /, X: Any, y: Any = None, **_: object) -> Any:
        data, starter = _validated(model, X), copy.copy(model)

        def start(model: Any, on_gpu: Any, random: Any, **_: object) -> None:
            """The k-means that it starts from is scikit-learn's, so that the fit is the same."""
            chances: list[Any] = []
            with (
                array_api(False),
                methods_replaced(starter, _initialize=lambda *given: chances.append(given[2])),
            ):
                starter._initialize_parameters(data, random)
            model._initialize(on_gpu, device.arrays().asarray(chances[0]))

        with methods_replaced(model, _initialize_parameters=start, _check_parameters=lambda *_, **__: None):
            return _fit_on_gpu(model, request.callee, data, None)


def _validated(model: Any, data: Any) -> Any:
    validate = sys.modules["sklearn.utils.validation"].validate_data
    return validate(model, data, dtype=["float64", "float32"])


def _fit_on_gpu(model: Any, fit: Any, data: Any, target: Any) -> Any:
    numpy, parameters = sys.modules["numpy"], model.get_params()
    # An array has no names for its columns, so the fit would forget them.
    names = {name: value for name, value in vars(model).items() if name == "feature_names_in_"}
    with array_api():
        result = fit(model, device.arrays().asarray(data), target)
    for name, value in list(vars(model).items()):
        if name not in parameters:
            vars(model)[name] = value = (
                list(map(device.fetch, value)) if type(value) is list else device.fetch(value)
            )
            # Where SciPy raises an error, CuPy gives NaN.
            if isinstance(value, (numpy.ndarray, float)) and numpy.any(value != value):
                raise Kept("the GPU's fit is not finite")
    vars(model).update(names)
    if "_base_loss" in vars(model):
        vars(model)["_base_loss"] = model._get_loss()
    return device.fetch(result)
