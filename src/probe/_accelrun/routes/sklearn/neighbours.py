"""The route that finds the true nearest neighbours. cuML alone measures in float32, and finds others.

cuML proposes a few more neighbours than are wanted, and those are measured again in float64. A row whose
answer is then still in doubt, as with a tie, goes to scikit-learn. So do the votes.
"""

import copy
import functools
import importlib
import sys
from typing import Any

from ... import verify
from ...base.traits import is_sparse
from ...costs import Work
from ...entries.cuml import EstimatorCall, on_host
from ...route import Refused, Route
from . import sizes, verifying

ESTIMATORS = "{NearestNeighbors,KNeighborsClassifier,KNeighborsRegressor}"
SPARE = 10
#: What float32 can make of a distance, as a share of the rows' sizes, and what counts as a tie in float64.
ERROR_OF_FLOAT32, TIE = 1e-5, 1e-9
CELLS_AT_ONCE = 1 << 25
#: The power to which each metric raises differences. Rows of length 1 turn cosines into squares.
_POWERS = {"euclidean": 2, "l2": 2, "cosine": 2, "manhattan": 1, "cityblock": 1, "l1": 1}


class Neighbours(Route):
    functions = ESTIMATORS + ".{kneighbors,kneighbors_graph,predict,predict_proba,score}"
    needs = {"cuml.neighbors": "NearestNeighbors", "sklearn.utils.validation": "validate_data"}
    takes_a_fit_from_the_cpu = calls_back = True

    def work(self, request: EstimatorCall) -> Work | None:
        return sizes.work(request, request.fitted)

    def refusal(self, request: EstimatorCall) -> str | None:
        learnt = vars(request.subject)
        if "_fit_X" not in learnt or is_sparse(learnt["_fit_X"]) or is_sparse(request.first):
            return "the model was not fitted on a dense array, or is not given one"
        is_known = learnt["effective_metric_"] in _POWERS and learnt["metric_params"] is None
        return None if is_known else f"the GPU has no exact search for `metric={learnt['metric']!r}`"

    def run(self, request: EstimatorCall) -> Any:
        model, (args, kwargs) = copy.copy(request.subject), request.given
        # With "brute", a classifier would search for itself, and not ask `kneighbors`.
        vars(model).update(kneighbors=functools.partial(_kneighbors, request.subject), _fit_method="kd_tree")
        return getattr(model, request.method)(*map(on_host, args), **kwargs)

    def twin(self, request: EstimatorCall) -> verify.Twin:
        return verifying.twin(request)


def _kneighbors(
    model: Any, X: Any = None, n_neighbors: int | None = None, return_distance: bool = True
) -> Any:
    numpy, validate = sys.modules["numpy"], sys.modules["sklearn.utils.validation"].validate_data
    rows = model._fit_X if X is None else validate(model, X, reset=False, order="C")
    # With no rows given, each of the fit's is its own nearest neighbour, and is left out afterwards.
    count = (model.n_neighbors if n_neighbors is None else n_neighbors) + (X is None)
    if not (X is None) < count <= len(model._fit_X):
        raise Refused("scikit-learn refuses this number of neighbours")
    distances, found, is_in_doubt = _search(model._fit_X, rows, count, model.effective_metric_)
    # The first row shows which types scikit-learn gives.
    is_in_doubt[0] = True
    unnamed = copy.copy(model)
    vars(unnamed).pop("feature_names_in_", None)
    true_distances, found[is_in_doubt] = unnamed.kneighbors(rows[is_in_doubt], count)
    distances = distances.astype(true_distances.dtype)
    distances[is_in_doubt] = true_distances
    if X is None:
        is_another = found != numpy.arange(len(rows))[:, None]
        is_another[is_another.all(axis=1), 0] = False
        distances, found = (each[is_another].reshape(len(rows), -1) for each in (distances, found))
    return (distances, found) if return_distance else found


def _search(stored: Any, rows: Any, count: int, metric: str) -> tuple[Any, Any, Any]:
    """Each row's distances and neighbours, and whether they are in doubt."""
    cupy, power = sys.modules["cupy"], _POWERS[metric]
    stored, rows = (cupy.asarray(each).astype("float64") for each in (stored, rows))
    if metric == "cosine":
        stored, rows = (each / cupy.linalg.norm(each, axis=1, keepdims=True) for each in (stored, rows))
    centre = stored.mean(axis=0)
    stored -= centre
    rows -= centre
    if not (cupy.isfinite(centre).all() and cupy.isfinite(rows).all()):
        raise Refused("a row of zeros has no direction")
    wider = min(count + SPARE, len(stored))
    search = importlib.import_module("cuml.neighbors").NearestNeighbors(
        n_neighbors=wider, algorithm="brute", metric=f"l{power}", output_type="cupy"
    )
    found = search.fit(stored.astype("float32")).kneighbors(rows.astype("float32"), return_distance=False)
    found, step = cupy.asarray(found, "int64"), max(CELLS_AT_ONCE // (wider * rows.shape[1]), 1)
    parts = (slice(start, start + step) for start in range(0, len(rows), step))
    powers = cupy.concatenate(
        [(abs(stored[found[at]] - rows[at, None]) ** power).sum(axis=2) for at in parts]
    )
    order = cupy.argsort(powers, axis=1)
    powers, found = (cupy.take_along_axis(each, order, axis=1) for each in (powers, found))
    size = (abs(rows) ** power).sum(axis=1) + powers[:, -1]
    # A row that cuML has passed over is no nearer than the furthest that it gave, but for float32's error.
    is_in_doubt = (powers[:, -1] - powers[:, count - 1] <= ERROR_OF_FLOAT32 * size) & (wider < len(stored))
    nearest = powers[:, : count + 1]
    is_in_doubt |= (cupy.diff(nearest, axis=1) <= TIE * nearest[:, 1:] + TIE**1.5 * (metric == "cosine")).any(
        axis=1
    )
    distances = powers[:, :count] / 2 if metric == "cosine" else powers[:, :count] ** (1 / power)
    return distances.get(), found[:, :count].get(), is_in_doubt.get()
