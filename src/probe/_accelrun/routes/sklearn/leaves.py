"""Brings a forest back from the GPU sooner. Treelite copies a classifier's leaves one by one, in Python."""

import sys
from typing import Any

from ... import imports
from ...base.hooks import Function, Instead, hook, patch, protected

_export_tree: Function


def attach() -> None:
    imports.after("treelite.sklearn.exporter", protected(_patch_exporter))


@hook
def _patch_exporter(exporter: Any) -> None:
    global _export_tree
    if hasattr(exporter, "_export_tree"):
        _export_tree = exporter._export_tree
        patch(exporter, "_export_tree", _copy_leaves_at_once)


@hook
def _copy_leaves_at_once(model: Any, **options: Any) -> Instead | None:
    """Treelite exports the tree as if it had one class, which takes no loop. It then gets its true values."""
    numpy, counts = sys.modules["numpy"], options["n_classes"]
    if options["n_targets"] != 1 or counts[0] == 1:
        return None
    estimator = _export_tree(model, **{**options, "n_classes": numpy.ones_like(counts)})
    field = model.get_tree_accessor(options["tree_id"]).get_field
    begins = field("leaf_vector_begin").astype("intp")
    is_leaf = begins != field("leaf_vector_end")
    values = numpy.zeros((len(begins), 1, counts[0]))
    values[is_leaf, 0] = field("leaf_vector")[begins[is_leaf, None] + numpy.arange(counts[0])]
    make, (columns, _, *others), state = estimator.tree_.__reduce__()
    tree = make(columns, counts.astype("intp"), *others)
    tree.__setstate__({**state, "values": values})
    classes = numpy.arange(counts[0], dtype="float64")
    estimator.__dict__.update(tree_=tree, n_classes_=counts[0], classes_=classes)
    return Instead(lambda *_, **__: estimator)
