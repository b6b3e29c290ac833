"""The guards for faults that cuML no longer has in 26.10."""

import math

from ...base.traits import is_frame, is_sparse
from ...guards import Guard
from ...request import Request
from . import arrays, missing_attributes

_FORESTS = "RandomForest{Classifier,Regressor}"


def _has_constant_columns(call: Request) -> bool:
    data = arrays.floats(call.first, arrays.module_of(call.first))
    return is_sparse(data) or bool((data.min(axis=0) == data.max(axis=0)).any())


def _has_gaps(call: Request) -> bool:
    data = arrays.floats(call.first, arrays.module_of(call.first))
    return not is_sparse(data) and math.isnan(data.min())


def _has_another_shape(call: Request) -> bool:
    target = call.arg("y")
    is_for_labels = call.function.startswith("Label")
    is_one_column = getattr(target, "shape", ())[1:] == (1,)
    has_fixed_text = getattr(getattr(target, "dtype", None), "kind", "") == "U"
    return not is_for_labels and (getattr(call.first, "ndim", 2) == 1 or is_one_column or has_fixed_text)


GUARDS = [
    Guard(
        "KMeans.{transform,fit_transform}",
        why="the GPU gives the squares of the distances",
        example="np.sort(cluster.KMeans(1).fit(X).transform(X[:9]))",
        mended_in=(26, 10),
    ),
    Guard(
        "KMeans.{fit,fit_predict,score}",
        when=lambda call: call.arg("sample_weight") is not None,
        why="the GPU leaves the weights out of the inertia",
        example="cluster.KMeans(1).fit(X, sample_weight=np.full(len(X), 3.0)).inertia_",
        mended_in=(26, 10),
    ),
    Guard(
        "TargetEncoder.{fit,fit_transform}",
        why="the GPU smooths in another way",
        example="preprocessing.TargetEncoder().fit(df[['k']], x).transform(df[['k']])",
        mended_in=(26, 10),
    ),
    Guard(
        f"{_FORESTS}.fit",
        when=lambda call: call.subject.max_features not in (None, 1.0) and _has_constant_columns(call),
        why="the GPU counts constant columns among those that it tries, and so splits worse",
        example="Z = np.c_[X, np.zeros((len(X), 400))]; "
        "Score(ensemble.RandomForestClassifier(9).fit(Z, label).score(Z, label))",
        mended_in=(26, 10),
    ),
    Guard(
        f"{_FORESTS}.{{fit,predict,predict_proba,score}}",
        when=_has_gaps,
        why="the GPU takes NaN for a number",
        example="Z = np.where(label[:, None] > 0, nan, X); "
        "Score(ensemble.RandomForestClassifier(9).fit(Z, label).score(Z, label))",
        mended_in=(26, 6),
    ),
    Guard(
        "*",
        when=lambda call: "fit" in call.method and is_frame(call.first),
        mend=missing_attributes.add_feature_names,
        why="a fit on the GPU gives no `feature_names_in_`",
        example="linear_model.Ridge().fit(nf[['i', 'x']], x).feature_names_in_",
        mended_in=(26, 6),
    ),
    Guard(
        "*",
        when=lambda call: "fit" in call.method and _has_another_shape(call),
        why="the GPU takes flat data, and gives other shapes and types for a target of one column or of text",
        example="linear_model.LinearRegression().fit(X, y[:, None]).coef_.shape",
        mended_in=(26, 6),
    ),
]
