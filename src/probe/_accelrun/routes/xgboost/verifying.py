"""Compares XGBoost's results. Two good fits need not be the same trees, so they are judged by their score."""

from typing import Any

from ...verify.differences import Difference, of_sides
from ...verify.estimators import CLOSE, STRAYS
from ...verify.scores import of_scores


def of_boosters(cpu: Any, gpu: Any, matrix: Any) -> Difference | None:
    (name, _, ours), (_, _, theirs) = (
        each.copy().eval(matrix, "train").split()[-1].rpartition(":") for each in (cpu, gpu)
    )
    return of_scores(name, float(ours), float(theirs))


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
