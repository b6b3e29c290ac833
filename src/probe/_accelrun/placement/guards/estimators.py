"""Estimators of scikit-learn, and of libraries that follow it."""

from collections.abc import Callable
from typing import Any

from ..request import Request
from .row import Guard
from .traits import has, is_frame, kind


def _is_read_later(*attributes: str) -> Callable[[Request], bool]:
    return lambda call: any(f".{attribute}" in call.source() for attribute in attributes)


def _has_only_whole_numbers(call: Request) -> bool:
    data: Any = call.args[0] if call.args else None
    types = list(data.dtypes) if is_frame(data) else [getattr(data, "dtype", None)]
    return all(kind(dtype) in ("int", "bool") for dtype in types)


def _as(dtype: str) -> Callable[[Request, Any], Any]:
    """Widens a result, or the first of a pair. Only float32 input rightly gives float32."""

    def widened(call: Request, result: Any) -> Any:
        if isinstance(result, tuple):
            return widened(call, result[0]), *result[1:]
        is_narrow = str(getattr(call.arg("X"), "dtype", "")) == str(result.dtype) == "float32"
        return result.astype(dtype) if kind(result.dtype) == kind(dtype) and not is_narrow else result

    return widened


GUARDS = [
    Guard(
        "{LinearRegression,Ridge,Lasso,ElasticNet,LogisticRegression,KernelRidge,PCA,TruncatedSVD,KMeans}"
        ".{fit,fit_transform,fit_predict}",
        when=_has_only_whole_numbers,
        prepare=lambda data: data.astype("float64"),
        why="the GPU turns whole numbers into float32, which has seven digits",
        example="linear_model.Ridge().fit(X.round().astype(int) + 10**9, y).coef_",
    ),
    Guard(
        "{Lasso,ElasticNet}.fit",
        when=lambda call: getattr(call.arg("y"), "shape", ())[1:] == (1,),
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
        when=lambda call: kind(getattr(call.arg("y"), "dtype", "str")) in ("text", "category"),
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
        when=_is_read_later("rank_", "singular_"),
        why="the script reads `rank_` or `singular_`, which a fit on the GPU does not give",
        example="linear_model.LinearRegression().fit(X, y).rank_",
    ),
    Guard(
        "{Lasso,ElasticNet}.fit",
        when=_is_read_later("dual_gap_"),
        why="the script reads `dual_gap_`, which a fit on the GPU does not give",
        example="linear_model.Lasso().fit(X, y).dual_gap_",
    ),
    Guard(
        "Spectral{Clustering,Embedding}.{fit,fit_predict,fit_transform}",
        when=_is_read_later("affinity_matrix_"),
        why="the script reads `affinity_matrix_`, which a fit on the GPU does not give",
        example="manifold.SpectralEmbedding().fit(X[:200]).affinity_matrix_.shape",
    ),
]
