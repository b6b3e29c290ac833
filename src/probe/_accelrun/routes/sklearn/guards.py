"""Estimators of scikit-learn, and of libraries that follow it."""

import sys
from collections.abc import Callable
from typing import Any

from ...base.traits import has, is_frame, is_list, is_sparse, kind
from ...guards import Guard
from ...request import ITEMS_SEEN, Request
from . import missing_attributes


def _as_array(data: Any) -> Any:
    """A list counts as the array that its first rows make."""
    return sys.modules["numpy"].asarray(data[:ITEMS_SEEN]) if is_list(data) else data


def _types(data: Any) -> list[Any]:
    return list(data.dtypes) if is_frame(data) else [getattr(_as_array(data), "dtype", None)]


def _as_float64(data: Any) -> Any:
    return sys.modules["numpy"].asarray(data, "float64") if is_list(data) else data.astype("float64")


def _as(dtype: str) -> Callable[[Request, Any], Any]:
    """Widens a result, or the first of a pair. Only float32 input rightly gives float32."""

    def widened(call: Request, result: Any) -> Any:
        if isinstance(result, tuple):
            return widened(call, result[0]), *result[1:]
        is_narrow = all(str(each) == "float32" for each in (*_types(call.first), result.dtype))
        return result.astype(dtype) if kind(result.dtype) == kind(dtype) and not is_narrow else result

    return widened


GUARDS = [
    Guard(
        "{LinearRegression,Ridge,Lasso,ElasticNet,LogisticRegression,KernelRidge,PCA,TruncatedSVD,KMeans}"
        ".{fit,fit_transform,fit_predict}",
        when=lambda call: all(kind(dtype) in ("int", "bool") for dtype in _types(call.first)),
        prepare=_as_float64,
        why="the GPU turns whole numbers into float32, which has seven digits",
        example="linear_model.Ridge().fit(X.round().astype(int) + 10**9, y).coef_",
    ),
    Guard(
        "{Lasso,ElasticNet}.fit",
        when=lambda call: getattr(_as_array(call.arg("y")), "shape", ())[1:] == (1,),
        why="on the GPU, a target of one column gives an intercept of another shape",
        example="np.shape(linear_model.Lasso().fit(X, y[:, None]).intercept_)",
    ),
    Guard(
        "PCA.{transform,inverse_transform}",
        when=lambda call: call.subject.whiten,
        why="the GPU whitens by the number of rows that it is given, and not by those it was fitted on",
        example="abs(decomposition.PCA(2, whiten=True).fit(X).transform(X[:9])).round(2)",
    ),
    Guard(
        "OneHotEncoder.{fit,fit_transform}",
        when=lambda call: has(call.arg("X"), "category"),
        why="scikit-learn sorts a column's categories, and the GPU keeps their order",
        example="preprocessing.OneHotEncoder().fit(c.to_frame()).get_feature_names_out()",
    ),
    Guard(
        "LabelBinarizer.{fit,fit_transform}",
        when=lambda call: kind(getattr(_as_array(call.first), "dtype", "str")) in ("text", "category"),
        why="on the GPU, classes in text are of another type",
        example="preprocessing.LabelBinarizer().fit(k).classes_",
    ),
    Guard(
        "{LabelEncoder,LabelBinarizer}.{transform,fit_transform} {DBSCAN,HDBSCAN}.fit_predict",
        mend=_as("int64"),
        why="the GPU's result has so few bits that arithmetic on it overflows",
        example="preprocessing.LabelEncoder().fit_transform(k) * 100",
    ),
    Guard(
        "{NearestNeighbors,KNeighborsClassifier,KNeighborsRegressor}.{kneighbors,predict_proba}",
        when=lambda call: call.method == "predict_proba" or call.arg("return_distance"),
        mend=_as("float64"),
        why="the GPU gives float32",
        example="neighbors.NearestNeighbors().fit(X).kneighbors(X[:9] + 0.1)[0].dtype.name",
    ),
    Guard(
        "LinearRegression.fit",
        when=lambda call: not is_sparse(call.first),
        mend=missing_attributes.add_singular_values,
        why="a fit on the GPU gives no `rank_` or `singular_`, and they could not be worked out there",
        example="(lambda fit: (fit.rank_, fit.singular_))(linear_model.LinearRegression().fit(X, y))",
    ),
    Guard(
        "{Lasso,ElasticNet}.fit",
        mend=missing_attributes.add_dual_gap,
        why="a fit on the GPU gives no `dual_gap_`, and it could not be worked out there",
        example="bool(0 <= linear_model.Lasso(0.01).fit(X, y).dual_gap_ < 0.01)",
    ),
    Guard(
        "Spectral{Clustering,Embedding}.{fit,fit_predict,fit_transform}",
        mend=missing_attributes.add_affinity_matrix,
        why="a fit on the GPU gives no `affinity_matrix_`, and it could not be worked out there",
        example="manifold.SpectralEmbedding().fit(X[:200]).affinity_matrix_.toarray()",
    ),
]
