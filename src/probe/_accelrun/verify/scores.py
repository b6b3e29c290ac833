"""Compares two fits of boosted trees. They need not be the same trees, so they are judged by what they do."""

from typing import Any

from ..base.traits import on_host
from .differences import Difference, of_measures

#: Two fits' scores may be apart by this share of the larger, and this much more.
SCORE_SHARE, SCORE_GAP = 0.1, 0.005


def of_scores(name: str, cpu: float, gpu: float) -> Difference | None:
    is_close = abs(cpu - gpu) <= SCORE_SHARE * max(abs(cpu), abs(gpu)) + SCORE_GAP
    return None if is_close else of_measures(name, cpu, gpu)


def of_histories(cpu: Any, gpu: Any) -> Difference | None:
    """For `cv`, whose result has a column for each score, and a row for each round."""
    gpu, means = on_host(gpu), (name for name in cpu if name.endswith("-mean"))
    found = (of_scores(name, list(cpu[name])[-1], list(gpu[name])[-1]) for name in means)
    return next(filter(None, found), None)


def of_predictions(cpu: Any, gpu: Any) -> Difference | None:
    apart, spread = float(abs(cpu - gpu).mean()), float(cpu.std())
    detail = f"the predictions differ by {apart:.3g} on average, where they vary by {spread:.3g}"
    return Difference("values", detail, largest=apart) if apart > SCORE_SHARE * spread else None
