"""Compares an estimator that was fitted on the GPU with its twin from the CPU.

Two good fits need not be the same model, so they are judged by predictions, score or clustering.
"""

from collections.abc import Callable
from typing import Any

from .differences import Difference, of_measures, of_model_outputs, of_sides

#: Models are tried on so many of their training rows, evenly spread.
ROWS_TRIED, ROWS_EMBEDDED = 20_000, 2_000
#: Outputs may be apart by this share of the largest, and one value in a hundred by more.
CLOSE, STRAYS = 1e-3, 0.01
#: Solvers stop at a tolerance, so two fits are further apart than two uses of one fit.
CLOSE_AFTER_FITTING = 1e-2
SCORE_GAP, SCORE_GAP_OF_FORESTS, TRUST_GAP = 0.01, 0.03, 0.05
LEAST_AGREEMENT, MOST_INERTIA, LEAST_CORRELATION = 0.95, 1.1, 0.8


def of_outputs(method: str, twin: Any, data: Any, cpu: Any, gpu: Any) -> Difference | None:
    """For a method of one fitted model, run on each side."""
    if hasattr(twin, "embedding_"):
        return _of_embeddings(data, cpu, gpu)
    if method == "kneighbors" and isinstance(cpu, tuple):
        # Neighbours at the same distance may come in any order.
        cpu, gpu = cpu[0], gpu[0]
    if (
        getattr(getattr(cpu, "dtype", None), "kind", "O") in "iuf"
        and getattr(gpu, "dtype", cpu.dtype) != cpu.dtype
    ):
        return of_sides("dtype", cpu.dtype, gpu.dtype)
    return of_model_outputs(cpu, gpu, CLOSE_AFTER_FITTING if method == "score" else CLOSE, STRAYS)


def of_fits(
    twin: Any, model: Any, run: Callable[[str, Any], Any], data: Any, target: Any
) -> Difference | None:
    """`model` is a host copy of the GPU's fit, and `run` calls a method of that fit on the GPU."""
    if hasattr(twin, "labels_"):
        return _of_clusters(twin, model)
    if hasattr(twin, "embedding_"):
        return _of_embeddings(data, twin.embedding_, model.embedding_)
    rows = _some(data, ROWS_TRIED)
    if hasattr(twin, "offset_") and hasattr(twin, "estimators_"):
        return _of_rankings(twin.score_samples(rows), run("score_samples", rows))
    method = next((name for name in ("predict", "transform", "score_samples") if hasattr(twin, name)), None)
    if method is None:
        return None
    cpu, gpu = getattr(twin, method)(rows), run(method, rows)
    found = of_model_outputs(cpu, gpu, CLOSE_AFTER_FITTING, STRAYS)
    if found is None or found.how != "values" or method != "predict" or target is None:
        return found
    return _of_scores(twin, _some(target, ROWS_TRIED), cpu, gpu)


def of_attributes(name: str, cpu: Any, gpu: Any) -> Difference | None:
    """Two fits' numbers differ, but a fitted attribute should not lack numbers that the CPU's has."""
    import numpy

    if isinstance(cpu, list) and isinstance(gpu, list) and cpu and hasattr(cpu[0], "tree_") and gpu:
        return of_attributes(
            f"{name}[0].feature_importances_", *(_importances(each[0]) for each in (cpu, gpu))
        )
    if all(isinstance(each, numpy.ndarray) and each.dtype.kind == "f" for each in (cpu, gpu)):
        lacking = int(numpy.isnan(gpu).sum()) if gpu.any() or not cpu.any() else gpu.size
        if lacking and not numpy.isnan(cpu).any():
            detail = f"from the GPU, {lacking:,} of the {gpu.size:,} values of {name} are NaN or unset"
            return Difference("values", detail, lacking, gpu.size)
    return None


def _importances(tree: Any) -> Any:
    return tree.tree_.compute_feature_importances()


def _some(data: Any, most: int) -> Any:
    from sklearn.utils import _safe_indexing

    count = data.shape[0] if hasattr(data, "shape") else len(data)
    return data if count <= most else _safe_indexing(data, list(range(0, count, -(-count // most))))


def _of_scores(twin: Any, target: Any, cpu: Any, gpu: Any) -> Difference | None:
    from sklearn import base, metrics

    score = metrics.accuracy_score if base.is_classifier(twin) else metrics.r2_score
    ours, theirs = score(target, cpu), score(target, gpu)
    allowed = SCORE_GAP_OF_FORESTS + len(cpu) ** -0.5 if hasattr(twin, "estimators_") else SCORE_GAP
    return (
        of_measures("the score on the training data", ours, theirs) if abs(ours - theirs) > allowed else None
    )


def _of_clusters(twin: Any, model: Any) -> Difference | None:
    from sklearn.metrics import adjusted_rand_score

    agreement = adjusted_rand_score(twin.labels_, model.labels_)
    if agreement >= LEAST_AGREEMENT:
        return None
    if hasattr(twin, "inertia_"):
        # k-means starts at random, and another clustering is fine if it is as tight.
        is_worse = model.inertia_ > twin.inertia_ * MOST_INERTIA
        return of_measures("the inertia", twin.inertia_, model.inertia_) if is_worse else None
    detail = f"the clusterings have an adjusted Rand index of {agreement:.3f}, where 1 is the same"
    return Difference("values", detail, largest=1 - agreement)


def _of_embeddings(data: Any, cpu: Any, gpu: Any) -> Difference | None:
    from sklearn.manifold import trustworthiness

    rows = _some(data, ROWS_EMBEDDED)
    ours, theirs = (trustworthiness(rows, _some(each, ROWS_EMBEDDED)) for each in (cpu, gpu))
    return of_measures("the trustworthiness", ours, theirs) if theirs < ours - TRUST_GAP else None


def _of_rankings(cpu: Any, gpu: Any) -> Difference | None:
    import numpy

    correlation = numpy.corrcoef(cpu, gpu)[0, 1]
    detail = f"the two sides' outlier scores have a correlation of {correlation:.2f}"
    return Difference("values", detail, largest=1 - correlation) if correlation < LEAST_CORRELATION else None
