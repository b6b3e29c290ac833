"""Compares XGBoost's results. Two good fits need not be the same trees, so they are judged by their score."""

from typing import Any

from ...base.traits import on_host
from ...verify.differences import Difference, of_measures, of_sides
from ...verify.estimators import CLOSE, STRAYS

#: Two fits' scores may be apart by this share of the larger, and this much more.
SCORE_SHARE, SCORE_GAP = 0.1, 0.005


def _of_scores(name: str, cpu: float, gpu: float) -> Difference | None:
    is_close = abs(cpu - gpu) <= SCORE_SHARE * max(abs(cpu), abs(gpu)) + SCORE_GAP
    return None if is_close else of_measures(name, cpu, gpu)


def of_boosters(cpu: Any, gpu: Any, matrix: Any) -> Difference | None:
    (name, _, ours), (_, _, theirs) = (
        each.copy().eval(matrix, "train").split()[-1].rpartition(":") for each in (cpu, gpu)
    )
    return _of_scores(name, float(ours), float(theirs))


def of_histories(cpu: Any, gpu: Any) -> Difference | None:
    """For `cv`, whose result has a column for each score, and a row for each round."""
    gpu, means = on_host(gpu), (name for name in cpu if name.endswith("-mean"))
    return next(
        filter(None, (_of_scores(name, list(cpu[name])[-1], list(gpu[name])[-1]) for name in means)), None
    )


def of_outputs(cpu: Any, gpu: Any) -> Difference | None:
    """For one model that has been used on each side."""
    import numpy

    cpu, gpu = (numpy.asarray(each.get() if hasattr(each, "get") else each, float) for each in (cpu, gpu))
    if cpu.shape != gpu.shape:
        return of_sides("shape", cpu.shape, gpu.shape, "for the shape, ")
    apart = numpy.abs(cpu - gpu)
    count = int((apart > CLOSE * max(numpy.abs(cpu).max(initial=0.0), 1.0)).sum())
    if count <= STRAYS * cpu.size:
        return None
    detail = f"{count:,} of {cpu.size:,} values differ, by up to {apart.max():.3g}"
    return Difference("values", detail, count, cpu.size, float(apart.max()))
