"""Imputers and encoders. As written, they make an object of each cell of text, or sort each column."""

import functools
import sys
from collections.abc import Callable
from typing import Any

from ....base.hooks import unseen
from ....base.traits import dtypes, has, is_frame, kind, on_host
from ....costs import Parts, Work
from ....entries.cuml import EstimatorCall
from ....route import Refused, Rewritten
from ...noted_warnings import warnings_noted
from ...real_frames import rewriting
from . import distinct
from .base import Rewrite

LEAST_ROWS = 10_000


def _is_long_table(data: Any) -> bool:
    is_table = is_frame(data) or (type(data) is sys.modules["numpy"].ndarray and data.ndim == 2)
    return is_table and len(data) >= LEAST_ROWS


def _for_each_step(request: EstimatorCall, *amounts: float) -> tuple[float, ...]:
    """The amounts of the call's `fit`, and then those of its `transform`."""
    return tuple(amount * (step in request.method) for step in ("fit", "transform") for amount in amounts)


def _has_minus_zero(column: Any) -> bool:
    """Which of two zeros a sort puts first depends on all the other values."""
    values = sys.modules["numpy"].asarray(column)
    return values.dtype.kind == "f" and bool(sys.modules["numpy"].signbit(values[values == 0]).any())


class Medians(Rewrite):
    """scikit-learn is shown only the middle of each column."""

    functions = "SimpleImputer.{fit,fit_transform}"
    needs = {"sklearn.impute": "SimpleImputer._dense_fit"}
    rewrites_as = "medians found without a sort"

    def work(self, request: EstimatorCall) -> Work | None:
        model, gap = request.subject, request.subject.missing_values
        if not (model.strategy == "median" and gap != gap and _is_long_table(request.first)):
            return None
        if has(request.first, "other"):
            # Sparse columns are among these, and scikit-learn has another way for them.
            return None
        return Work("medians", parts=Parts((1, *_for_each_step(request, request.first.size)), (), ()))

    @unseen
    def run(self, request: EstimatorCall) -> Rewritten:
        return self.with_methods(request, _dense_fit=_fit_to_the_middles)


def _fit_to_the_middles(model: Any, table: Any, *args: Any) -> Any:
    """Two rows have the values in the middle. Two more repeat them, or have gaps if the column has any."""
    numpy = sys.modules["numpy"]
    middles = numpy.full((4, table.shape[1]), numpy.nan, table.dtype)
    for at, column in enumerate(table.T):
        if len(values := column[column == column]):
            places = [(len(values) - 1) // 2, len(values) // 2]
            values.partition(places)
            if not values[places].any() and _has_minus_zero(values):
                raise Refused("a median may be zero with either sign")
            middles[:2, at] = values[places]
        if len(values) == len(column):
            middles[2:, at] = middles[:2, at]
    return type(model)._dense_fit(model, middles, *args)


class _ByDistinctValues(Rewrite):
    rewrites_as = "once for each distinct value"

    def has_few_values(self, data: Any) -> bool:
        with rewriting():
            return "pandas" in sys.modules and distinct.are_few(data)

    def distinct_values(self, request: EstimatorCall) -> distinct.Distinct:
        with rewriting():
            return distinct.of(on_host(request.first))


def _quietly(step: Callable[..., Any], *args: Any, **options: Any) -> Any:
    """If the step warns, the call is made as written. Otherwise a later error would have it warn twice."""
    with rewriting(), warnings_noted() as messages:
        result = step(*args, **options)
    if messages:
        raise Refused("scikit-learn has a warning for it")
    return result


class FillingText(_ByDistinctValues):
    """Equal texts become one object, and scikit-learn checks each of them once."""

    functions = "SimpleImputer.{fit,fit_transform,transform}"
    needs = {"sklearn.impute": "SimpleImputer._validate_input"}

    def work(self, request: EstimatorCall) -> Work | None:
        model, data = request.subject, request.first
        takes_text = model.strategy in ("most_frequent", "constant") and model.copy
        if not (takes_text and is_frame(data) and _is_long_table(data)) or not (
            texts := _cells_to_convert(data, "text")
        ):
            return None
        counted = data.size * (request.is_fit and model.strategy == "most_frequent")
        parts = Parts((1, counted, *_for_each_step(request, texts, data.size - texts)), (), ())
        return Work("filling text", parts=parts) if self.has_few_values(data) else None

    @unseen
    def run(self, request: EstimatorCall) -> Rewritten:
        values = self.distinct_values(request)

        def validate(model: Any, _table: object, in_fit: bool) -> Any:
            return values.spread(_quietly(type(model)._validate_input, model, values.few, in_fit))

        return self.with_methods(request, _validate_input=validate)


def _cells_to_convert(data: Any, *kinds: str) -> int:
    """Those of these kinds that are not yet objects of Python's."""
    return len(data) * sum(kind(each) in kinds and str(each) != "object" for each in _types_of_columns(data))


def _types_of_columns(data: Any) -> list[Any]:
    return dtypes(data) if is_frame(data) else [data.dtype] * data.shape[1]


class Encoding(_ByDistinctValues):
    """scikit-learn encodes the distinct values, and each cell takes the code of its own."""

    functions = "{OneHot,Ordinal}Encoder.{fit,fit_transform,transform}"
    needs = {"sklearn.preprocessing._encoders": "_BaseEncoder._fit _BaseEncoder._transform"}

    def work(self, request: EstimatorCall) -> Work | None:
        data, is_fitted_on_gpu = request.first, request.fitted is not request.subject
        if not _is_long_table(data) or (is_fitted_on_gpu and not request.is_fit):
            return None
        if request.method == "fit" and _counts_values(request.subject):
            return None
        converted = _cells_to_convert(data, "text", "category")
        objects = len(data) * sum(str(each) == "object" for each in _types_of_columns(data))
        parts = Parts(
            (1, *_for_each_step(request, converted, objects, data.size - converted - objects)), (), ()
        )
        return Work("encoding", parts=parts) if self.has_few_values(data) else None

    @unseen
    def run(self, request: EstimatorCall) -> Rewritten:
        values = self.distinct_values(request)
        if request.is_fit and any(map(_has_minus_zero, distinct.columns(values.few))):
            raise Refused("a category may be zero with either sign")

        def on_few(name: str, model: Any, _table: object, **options: Any) -> Any:
            return _quietly(getattr(type(model), name), model, values.few, **options)

        def transform(*args: Any, **options: Any) -> tuple[Any, ...]:
            return tuple(map(values.spread, on_few("_transform", *args, **options)))

        fit = {} if _counts_values(request.subject) else {"_fit": functools.partial(on_few, "_fit")}
        return self.with_methods(request, _transform=transform, **fit)


def _counts_values(model: Any) -> bool:
    return model.min_frequency is not None or model.max_categories is not None
