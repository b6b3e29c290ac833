"""Estimators of scikit-learn, and of libraries that follow it."""

from collections.abc import Callable

from ..request import Request
from .row import Guard


def _is_read_later(*attributes: str) -> Callable[[Request], bool]:
    return lambda call: any(f".{attribute}" in call.source() for attribute in attributes)


GUARDS = [
    Guard(
        "LinearRegression.fit",
        when=_is_read_later("rank_", "singular_"),
        why="the script reads `rank_` or `singular_`, which a fit on the GPU does not give",
        example="linear_model.LinearRegression().fit(X, y).rank_",
    ),
    Guard(
        "{Lasso,ElasticNet}.fit",
        when=_is_read_later("dual_gap_"),
        why="the script reads `dual_gap_`, which a fit on the GPU does not give",
        example="linear_model.Lasso().fit(X, y).dual_gap_",
    ),
    Guard(
        "Spectral{Clustering,Embedding}.{fit,fit_predict,fit_transform}",
        when=_is_read_later("affinity_matrix_"),
        why="the script reads `affinity_matrix_`, which a fit on the GPU does not give",
        example="manifold.SpectralEmbedding().fit(X[:200]).affinity_matrix_.shape",
    ),
    Guard(
        "HDBSCAN.{fit,fit_predict}",
        when=_is_read_later("exemplars_", "outlier_scores_", "relative_validity_"),
        why="the script reads outlier scores, exemplars or validity, which a fit on the GPU does not give",
        example="import hdbscan; hdbscan.HDBSCAN().fit(X[:200]).outlier_scores_.shape",
    ),
]
