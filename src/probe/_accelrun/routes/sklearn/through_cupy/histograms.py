"""HistGradientBoosting. The GPU moves the rows and adds up their bins, and scikit-learn picks each split."""

import functools
import math
import sys
from typing import Any

from ....base.traits import shape_of
from ....costs import Parts, Work
from ....request import Request
from ...borrowing import rebound
from . import device
from .base import ThroughCupy, classes_of

PACKAGE = "sklearn.ensemble._hist_gradient_boosting"
#: Early stopping, which is on for large data, is taken to end a fit after so many rounds.
LIKELY_ROUNDS = 60
#: scikit-learn chooses the bins by so many rows.
ROWS_BINNED_BY = 200_000
BINS, ROWS_PER_SHARE, CELLS_AT_ONCE = 256, 8192, 1 << 25
#: The size of scikit-learn's record of one bin, which `take_sums` writes.
RECORD_BYTES = 20


class Histograms(ThroughCupy):
    functions = "HistGradientBoosting{Classifier,Regressor}.fit"
    needs = {
        **ThroughCupy.needs,
        f"{PACKAGE}.grower": "TreeGrower HistogramBuilder Splitter",
        f"{PACKAGE}.binning": "_BinMapper _find_binning_thresholds",
        f"{PACKAGE}.common": "HISTOGRAM_DTYPE",
    }
    rewrites_as = "scikit-learn's own trees, from histograms on CuPy"
    only = {"warm_start": (False,)}

    def refusal(self, request: Request) -> str | None:
        has_own_code = callable(request.subject.scoring) or not isinstance(request.subject.loss, str)
        return "it has a scorer or a loss of its own" if has_own_code else super().refusal(request)

    def work(self, request: Request) -> Work:
        model, (rows, columns) = request.subject, shape_of(request.first)
        classes = classes_of(request)
        trees = min(model.max_iter, LIKELY_ROUNDS if model.early_stopping else math.inf) * (
            classes if classes > 2 else 1
        )
        leaves = min(
            model.max_leaf_nodes or math.inf, 2 ** (model.max_depth or 30), rows / model.min_samples_leaf / 2
        )
        splits, passes = trees * leaves, trees * rows * math.log2(leaves + 1)
        on_cores = min(rows, ROWS_BINNED_BY) * columns, rows * columns, rows * trees
        parts = Parts((splits, splits * columns), on_cores, (passes * columns,), (passes,))
        return Work("histograms", parts=parts, threads=-1, gpu_bytes=rows * (columns + 60))

    def answer(self, request: Any, model: Any, /, *args: Any, **kwargs: Any) -> Any:
        fit = rebound(request.callee, TreeGrower=functools.partial(_new_grower, {}), _BinMapper=_new_mapper)
        fit(model, *args, **kwargs)
        del vars(model._bin_mapper)["fit"], vars(model._bin_mapper)["transform"]
        return model


def _new_mapper(**settings: Any) -> Any:
    mapper = sys.modules[f"{PACKAGE}.binning"]._BinMapper(**settings)
    transform = rebound(type(mapper).transform, _map_to_bins=_find_bins)
    fit = rebound(type(mapper).fit, _find_binning_thresholds=_find_thresholds)
    vars(mapper).update(fit=functools.partial(fit, mapper), transform=functools.partial(transform, mapper))
    return mapper


def _find_thresholds(column: Any, most_bins: int, **weights: Any) -> Any:
    """scikit-learn sorts the column slowly, and needs only its distinct values where those are few."""
    if weights.get("sample_weight") is None:
        column = sys.modules["numpy"].sort(column)
        distinct = sys.modules["numpy"].unique(column)
        column = distinct if len(distinct) <= most_bins else column
    return sys.modules[f"{PACKAGE}.binning"]._find_binning_thresholds(column, most_bins, **weights)


def _find_bins(
    data: Any, thresholds: Any, is_categorical: Any, bin_of_gaps: int, _threads: int, bins: Any
) -> None:
    xp, table = device.arrays(), sys.modules["numpy"].full((len(thresholds), BINS), math.inf)
    for column, own in enumerate(thresholds):
        table[column, : len(own)] = own
    settings, step = (
        (xp.asarray(table), xp.asarray(is_categorical), int(bin_of_gaps)),
        CELLS_AT_ONCE // len(table) + 1,
    )
    for start in range(0, len(data), step):
        part = xp.ascontiguousarray(xp.asarray(data[start : start + step]).T)
        found = xp.empty(part.shape, "uint8")
        device.launch("find_bins", "float64", part.size, part, *part.shape, *settings, found)
        bins[start : start + step] = device.fetch(found).T


def _new_grower(uploaded: dict[int, Any], **settings: Any) -> Any:
    """`uploaded` has the bins of each array of data, by its `id`."""
    module, data = sys.modules[f"{PACKAGE}.grower"], settings["X_binned"]
    if id(data) not in uploaded:
        uploaded[id(data)] = device.arrays().asarray(data.T)
    rows = _Rows(uploaded[id(data)], settings["gradients"], settings["hessians"], settings["n_bins"])
    grower = object.__new__(module.TreeGrower)
    rebound(module.TreeGrower.__init__, HistogramBuilder=rows.as_builder, Splitter=rows.as_splitter)(
        grower, **settings
    )
    vars(grower)["grow"] = functools.partial(rows.grow, grower)
    return grower


class _Rows:
    """Stands in for a grower's builder of histograms and for its splitter, and passes on all other calls.

    A node's rows are a span of the splitter's `partition`, which is filled in once the tree has grown.
    """

    def __init__(self, bins: Any, gradients: Any, hessians: Any, bin_count: int) -> None:
        xp = device.arrays()
        self._bins, self._bin_count, self._order = bins, bin_count, xp.arange(bins.shape[1], dtype="uint32")
        self._gradients, self._gradient_unit = device.in_whole_units(xp.asarray(gradients))
        self._sums = xp.zeros((len(bins), BINS, 3), "int64")
        # A split is short work, and to allocate these for each would take longer.
        self._scratch = xp.empty(2, "uint32"), xp.empty_like(self._order)
        self._records = xp.empty((len(bins), bin_count * RECORD_BYTES), "uint8")
        # One hessian stands for all, and the kernel takes 0 for none.
        self._hessians: Any
        self._hessians, self._hessian_unit = (
            device.in_whole_units(xp.asarray(hessians)) if len(hessians) > 1 else (0, 0.0)
        )

    def as_builder(self, *args: Any, **kwargs: Any) -> "_Rows":
        builder = sys.modules[f"{PACKAGE}.grower"].HistogramBuilder(*args, **kwargs)
        self.compute_histograms_subtraction = builder.compute_histograms_subtraction
        self.hessians, self.hessians_are_constant = builder.hessians, builder.hessians_are_constant
        return self

    def as_splitter(self, *args: Any, **kwargs: Any) -> "_Rows":
        splitter = sys.modules[f"{PACKAGE}.grower"].Splitter(*args, **kwargs)
        self.find_node_split, self.min_hessian_to_split = (
            splitter.find_node_split,
            splitter.min_hessian_to_split,
        )
        self.partition = sys.modules["numpy"].asarray(splitter.partition)
        self._address = self.partition.ctypes.data
        return self

    def grow(self, grower: Any) -> None:
        del vars(grower)["grow"]
        grower.grow()
        self.partition[:] = device.fetch(self._order)

    def _on_gpu(self, span: Any) -> tuple[Any, int, int]:
        """The order of all rows, and the start and the length of this span in it."""
        return self._order, (span.ctypes.data - self._address) // span.itemsize, len(span)

    def split_indices(self, split: Any, span: Any) -> tuple[Any, Any, int]:
        if split.is_categorical:
            words = sys.modules["numpy"].asarray(split.left_cat_bitset).tobytes()
        else:
            bits = (2 << split.bin_idx) - 1 | int(split.missing_go_to_left) << (self._bin_count - 1)
            words = bits.to_bytes(BINS // 8, "little")
        rows, count = (*self._on_gpu(span), *self._scratch), split.n_samples_left
        column = self._bins, split.feature_idx * len(self._order)
        device.launch("copy_rows", "float64", len(span), *rows)
        device.launch("split_rows", "float64", len(span), *rows, *column, count, *memoryview(words).cast("q"))
        return span[:count], span[count:], count

    def compute_histograms_brute(self, span: Any, _columns: object = None) -> Any:
        columns, shares = len(self._bins), len(span) // ROWS_PER_SHARE + 1
        data = *self._on_gpu(span), self._bins, *self._bins.shape, shares, self._gradients, self._hessians
        device.launch("add_up_bins", "float64", columns * shares * device.THREADS, *data, self._sums)
        sums = self._sums, columns, self._bin_count, self._gradient_unit, self._hessian_unit
        device.launch("take_sums", "float64", columns * BINS, *sums, self._records)
        return device.fetch(self._records).view(sys.modules[f"{PACKAGE}.common"].HISTOGRAM_DTYPE)
