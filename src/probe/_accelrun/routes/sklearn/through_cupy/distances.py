"""Distances and kernels between all pairs of rows, and the silhouettes that are made of them."""

import sys
from collections.abc import Iterator
from typing import Any

from ....base.traits import is_sparse, shape_of
from ....costs import Parts, Work
from ....request import Request
from ...borrowing import rebound
from . import device
from .base import ARRAY_API, ThroughCupy, array_api

PAIRWISE = "sklearn.metrics.pairwise"
CELLS_AT_ONCE = 1 << 26
METRICS = ("euclidean", "l2", "cosine")


class Distances(ThroughCupy):
    functions = (
        "sklearn.{pairwise_distances,euclidean_distances,cosine_distances,cosine_similarity,rbf_kernel}"
    )
    needs = {**ThroughCupy.needs, **ARRAY_API}
    rewrites_as = "scikit-learn's own code, on CuPy"
    only = {"metric": METRICS, "X_norm_squared": (), "Y_norm_squared": ()}

    def refusal(self, request: Request) -> str | None:
        return "its data is sparse" if is_sparse(request.arg("Y")) else super().refusal(request)

    def work(self, request: Request) -> Work:
        (rows, columns), others = shape_of(request.first), request.arg("Y")
        others = rows if others is None else shape_of(others)[0]
        pairs, cells = rows * others, (rows + others) * columns
        is_one_product = request.method == "cosine_similarity"
        parts = Parts((1, cells, pairs, pairs * (not is_one_product)), (), (pairs * columns,))
        return Work("distances", parts=parts, threads=-1, gpu_bytes=32 * (pairs + cells))

    def answer(self, request: Any, _: None, /, X: Any, Y: Any = None, *args: Any, **kwargs: Any) -> Any:
        xp, (rows, others) = device.arrays(), sys.modules[PAIRWISE].check_pairwise_arrays(X, Y)
        with array_api():
            result = request.callee(
                xp.asarray(rows), None if others is rows else xp.asarray(others), *args, **kwargs
            )
        return device.fetch(result)


class Silhouettes(ThroughCupy):
    functions = "sklearn.silhouette_{score,samples}"
    needs, rewrites_as, only = Distances.needs, "distances on CuPy", {"metric": METRICS}

    def work(self, request: Request) -> Work:
        rows, columns = shape_of(request.first)
        pairs = min(request.arg("sample_size") or rows, rows) ** 2
        parts = Parts((1, rows * columns), (), (pairs, pairs * columns))
        return Work("silhouettes", parts=parts, gpu_bytes=32 * (min(pairs, CELLS_AT_ONCE) + rows * columns))

    def answer(self, request: Any, _: None, /, *args: Any, **kwargs: Any) -> Any:
        module = sys.modules["sklearn.metrics.cluster._unsupervised"]
        of_rows = rebound(module.silhouette_samples, pairwise_distances_chunked=_to_clusters)
        is_of_rows = request.method == "silhouette_samples"
        return (of_rows if is_of_rows else rebound(request.callee, silhouette_samples=of_rows))(
            *args, **kwargs
        )


def _to_clusters(
    data: Any, reduce_func: Any, metric: str, n_jobs: object = None
) -> Iterator[tuple[Any, Any]]:
    """For some rows at a time: the sum of distances within each one's cluster, and the mean to the next."""
    xp, pairwise = device.arrays(), sys.modules[PAIRWISE]
    dtype, rows = "float32" if data.dtype == "float32" else "float64", xp.asarray(data).astype("float64")
    labels, sizes = (xp.asarray(reduce_func.keywords[name]) for name in ("labels", "label_freqs"))
    members = (labels[:, None] == xp.arange(len(sizes))).astype("float64")
    step = max(CELLS_AT_ONCE // len(rows), 1)
    for start in range(0, len(rows), step):
        some = slice(start, start + step)
        with array_api():
            distances = pairwise.PAIRWISE_DISTANCE_FUNCTIONS[metric](rows[some], rows)
        own = xp.arange(len(distances))
        distances[own, own + start] = 0
        sums = distances @ members
        within = sums[own, labels[some]]
        sums[own, labels[some]] = xp.inf
        yield device.fetch(within).astype(dtype), device.fetch((sums / sizes).min(axis=1)).astype(dtype)
