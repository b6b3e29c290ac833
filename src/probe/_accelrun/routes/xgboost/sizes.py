"""How much work it is to train boosted trees, and to predict with them."""

import math
from collections.abc import Mapping
from typing import Any

from ... import accelerator
from ...base.traits import shape_of
from ...costs import Work

DEFAULT_DEPTH, DEFAULT_ROUNDS = 6, 100
#: A cell takes about so much of the GPU's memory, with its quantiles.
GPU_BYTES_PER_CELL = 8


def _shape(data: Any) -> tuple[int, float]:
    if hasattr(type(data), "num_row"):
        return data.num_row(), data.num_nonmissing() / data.num_row()
    return shape_of(accelerator.bare(data))


def _threads(parameters: Mapping[str, Any]) -> int:
    return int(parameters.get("n_jobs") or parameters.get("nthread") or -1)


def of_training(parameters: Mapping[str, Any], data: Any, trees: int) -> Work:
    rows, columns = _shape(data)
    depth = min(int(parameters.get("max_depth") or DEFAULT_DEPTH), math.log2(rows + 1))
    trees *= int(parameters.get("num_parallel_tree") or 1)
    per_tree = rows * (columns + 10) * depth / DEFAULT_DEPTH
    # The curves were measured with the default number of trees, so other numbers scale the whole of them.
    times = (trees + 20) / (DEFAULT_ROUNDS + 20)
    return Work(
        "boosting.fit", per_tree, _threads(parameters), rows * columns * GPU_BYTES_PER_CELL, times=times
    )


def of_use(parameters: Mapping[str, Any], data: Any, trees: int) -> Work:
    rows, columns = _shape(data)
    return Work(
        "boosting.use", rows * (trees + columns), _threads(parameters), rows * columns * GPU_BYTES_PER_CELL
    )
