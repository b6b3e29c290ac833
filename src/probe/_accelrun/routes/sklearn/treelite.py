"""Patches Treelite, through which a forest passes between the GPU and scikit-learn."""

import sys
from types import SimpleNamespace
from typing import Any

from ... import imports
from ...base.hooks import Arguments, Instead, around, hook, patch_later

_EXPORTER = "treelite.sklearn.exporter"


def attach() -> None:
    patch_later(_EXPORTER, "_export_tree", _copy_leaves_at_once)
    patch_later(_EXPORTER, "_export_tree", after=_count_rows)
    imports.after("treelite.core", _filter_warnings)


@hook
def _filter_warnings(core: Any) -> None:
    # A filter in `warnings` would be visible to the script, and pytest would reset it.
    core.warnings = SimpleNamespace(warn=around(core.warnings.warn, _skip_the_false_alarm))


@hook
def _skip_the_false_alarm(message: object, *_: object, **__: object) -> Instead | None:
    """nvForest has an older Treelite built in, which warns of the format of every forest that it is given."""
    is_false_alarm = "nvforest" in str(message) and "from a newer Treelite version" in str(message)
    return Instead(lambda *_, **__: None) if is_false_alarm else None


@hook
def _count_rows(given: Arguments, estimator: Any, error: object) -> None:
    """Before 4.8, Treelite leaves out how many rows reach each node. Importances follow from those counts."""
    if error is None and estimator.tree_.n_node_samples[0] < 0:
        counts = given.args[0].get_tree_accessor(given.kwargs["tree_id"]).get_field("data_count")
        if len(counts):
            estimator.tree_.n_node_samples[:] = counts


@hook
def _copy_leaves_at_once(model: Any, **options: Any) -> Instead | None:
    """Treelite copies a classifier's leaves in a slow loop, which a tree of one class is spared."""
    numpy, counts = sys.modules["numpy"], options["n_classes"]
    if options["n_targets"] != 1 or counts[0] == 1:
        return None
    estimator = sys.modules[_EXPORTER]._export_tree(
        model, **{**options, "n_classes": numpy.ones_like(counts)}
    )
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
