"""Fills one of scikit-learn's trees, from the splits that `growing.py` has found."""

import sys
from typing import Any

from .growing import Level

#: scikit-learn's marks for a leaf's children, and for its column and threshold.
NO_CHILD, UNDEFINED = -1, -2


def fill(
    tree: Any,
    levels: list[Level],
    leaves: Any,
    target: Any,
    weights: Any,
    criterion: str,
    least_decrease: float,
) -> None:
    """Splits that gain less than `least_decrease` are undone."""
    numpy = sys.modules["numpy"]
    nodes = numpy.zeros(
        1 + 2 * sum(len(level.nodes) for level in levels), sys.modules["sklearn.tree._tree"].NODE_DTYPE
    )
    left, right, made = nodes["left_child"], nodes["right_child"], 1
    for level in levels:
        count = len(level.nodes)
        left[level.nodes], right[level.nodes] = made + numpy.arange(2 * count).reshape(2, -1)
        nodes["feature"][level.nodes], nodes["threshold"][level.nodes] = level.columns, level.thresholds
        made += 2 * count

    def sums(places: Any, amounts: Any, width: int = 1) -> Any:
        found = numpy.bincount(places, amounts, len(nodes) * width).reshape(-1, width)
        for level in reversed(levels):
            found[level.nodes] = found[left[level.nodes]] + found[right[level.nodes]]
        return found

    if not weights.all():
        leaves, target, weights = (each[weights != 0] for each in (leaves, target, weights))
    rows, weight = sums(leaves, None)[:, 0], sums(leaves, weights)
    if criterion in ("gini", "entropy", "log_loss"):
        classes = tree.max_n_classes
        values = sums(leaves.astype(int) * classes + target.astype(int), weights, classes) / weight
        shares = 1 - values if criterion == "gini" else -numpy.log2(numpy.where(values > 0, values, 1))
        impurity = (values * shares).sum(axis=1) + 0.0
    else:
        values = sums(leaves, weights * target) / weight
        impurity = (sums(leaves, weights * target * target) / weight - values**2)[:, 0]
    nodes["n_node_samples"], nodes["weighted_n_node_samples"], nodes["impurity"] = (
        rows,
        weight[:, 0],
        impurity,
    )
    total, epsilon = impurity * weight[:, 0], numpy.finfo(float).eps
    decrease = (total - total[left] - total[right]) / (1 if criterion == "friedman_mse" else weight[0, 0])
    is_split = (
        (left > 0) & (impurity > epsilon) & ((decrease + epsilon >= least_decrease) | (least_decrease == 0))
    )
    nodes["missing_go_to_left"] = is_split & (rows[left] > rows[right])
    numbers, depth = _depth_first(levels, left, right, is_split)
    for name, children in (("left_child", left), ("right_child", right)):
        nodes[name] = numpy.where(is_split, numbers[children], NO_CHILD)
    nodes["feature"][~is_split] = nodes["threshold"][~is_split] = UNDEFINED
    kept = numpy.argsort(numbers)[numpy.count_nonzero(numbers < 0) :]
    # Taken by its fields, a node would get stray bytes of memory between them, and a pickle would save those.
    nodes = nodes.view(f"V{nodes.itemsize}")[kept].view(nodes.dtype)
    tree.__setstate__(
        {"max_depth": depth, "node_count": len(kept), "nodes": nodes, "values": values[kept, None]}
    )


def _depth_first(levels: list[Level], left: Any, right: Any, is_split: Any) -> tuple[Any, int]:
    """Each node's number in scikit-learn's order, or -1 below an undone split, and the tree's depth."""
    numpy = sys.modules["numpy"]
    sizes, numbers, depth = numpy.ones(len(left), int), numpy.full(len(left), -1), 0
    for level in reversed(levels):
        split = level.nodes[is_split[level.nodes]]
        sizes[split] += sizes[left[split]] + sizes[right[split]]
    numbers[0] = 0
    for level in levels:
        split = level.nodes[is_split[level.nodes] & (numbers[level.nodes] >= 0)]
        numbers[left[split]] = numbers[split] + 1
        numbers[right[split]] = numbers[split] + 1 + sizes[left[split]]
        depth += len(split) > 0
    return numbers, depth
