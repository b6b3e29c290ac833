"""Estimators of scikit-learn, and of libraries that follow it."""

import sys
from collections.abc import Callable
from typing import Any

from ...base.traits import has, is_frame, is_list, is_sparse, kind, major_and_minor
from ...guards import Guard
from ...record import source
from ...request import ITEMS_SEEN, Request
from . import arrays, earlier_releases, missing_attributes, neighbours, optimum

#: Rows that lie this many times their spread from zero have few of float32's digits left for their distances.
FAR, ROWS_SEEN = 30, 10_000
TSNE_ROUNDS = 1000
#: No forest from the GPU knows which rows each tree drew, nor a regression the impurity of its leaves.
_WHAT_A_FOREST_LACKS = {
    "RandomForestClassifier": "estimators_samples_",
    "IsolationForest": "estimators_samples_",
    "RandomForestRegressor": "estimators_samples_ impurity plot_tree export_graphviz",
}


def _as_array(data: Any) -> Any:
    """A list counts as the array that its first rows make."""
    return sys.modules["numpy"].asarray(data[:ITEMS_SEEN]) if is_list(data) else data


def _types(data: Any) -> list[Any]:
    return list(data.dtypes) if is_frame(data) else [getattr(_as_array(data), "dtype", None)]


def _would_be_narrowed(call: Request) -> bool:
    kinds = set(map(kind, _types(call.first)))
    return kinds <= {"int", "bool"} or (is_list(call.first) and kinds == {"float"})


def _has_float32(call: Request) -> bool:
    return "float32" in map(str, _types(call.first))


def _as_float64(data: Any) -> Any:
    return sys.modules["numpy"].asarray(data, "float64") if is_list(data) else data.astype("float64")


def _as(dtype: str) -> Callable[[Request, Any], Any]:
    """Widens a result, or distances and their indices. Only float32 input rightly gives float32."""

    def widened(call: Request, result: Any) -> Any:
        if isinstance(result, tuple):
            return widened(call, result[0]), *(each.astype("int64") for each in result[1:])
        is_narrow = all(str(each) == "float32" for each in (*_types(call.first), result.dtype))
        return result.astype(dtype) if kind(result.dtype) == kind(dtype) and not is_narrow else result

    return widened


def _has_dense_rows(call: Request) -> bool:
    """A model that lies on the GPU has no rows on the CPU."""
    rows = call.first if call.method == "fit" else vars(call.subject).get("_fit_X")
    return rows is not None and not is_sparse(rows)


def _has_dependent_columns(call: Any, _result: object) -> bool:
    return bool(call.subject.rank_ < len(call.estimator.coef_.T))


def _is_fitted_in_float64(call: Request) -> bool:
    """From 1.9 on, the default solver keeps float32."""
    version = major_and_minor(sys.modules["sklearn"].__version__)
    return version < (1, 9) and call.subject.solver == "lbfgs" and _has_float32(call)


def _as_the_model_is(call: Any, result: Any) -> Any:
    return result.astype(call.estimator.coef_.dtype)


def _is_far_from_zero(call: Request) -> bool:
    if is_sparse(call.first):
        return False
    first = call.first.head(ROWS_SEEN) if is_frame(call.first) else call.first[:ROWS_SEEN]
    data = arrays.floats(first, arrays.module_of(first))
    return bool(abs(data.mean(axis=0)).max() > FAR * data.std(axis=0).max())


GUARDS = [
    Guard(
        "{LinearRegression,Ridge,Lasso,ElasticNet,LogisticRegression,KernelRidge,PCA,TruncatedSVD,KMeans}"
        ".{fit,fit_transform,fit_predict}",
        when=_would_be_narrowed,
        prepare=_as_float64,
        why="the GPU turns lists and whole numbers into float32, which has seven digits",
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
        f"{neighbours.ESTIMATORS}.*",
        when=_has_dense_rows,
        why="cuML would store the rows in float32, and then find other neighbours",
        example="neighbors.NearestNeighbors().fit(X + 1e6).kneighbors(X[:9] + 1e6)[1]",
    ),
    Guard(
        f"{neighbours.ESTIMATORS}.{{kneighbors,kneighbors_graph,predict_proba}}",
        when=lambda call: call.method != "kneighbors" or call.arg("return_distance"),
        mend=_as("float64"),
        why="the GPU gives float32",
        example="neighbors.NearestNeighbors().fit(sparse.csr_array(X)).kneighbors()[0].dtype.name",
    ),
    Guard(
        "LinearRegression.fit",
        when=lambda call: not is_sparse(call.first),
        mend=missing_attributes.add_singular_values,
        why="a fit on the GPU gives no `rank_` or `singular_`, and they could not be worked out there",
        example="(lambda fit: (fit.rank_, fit.singular_))(linear_model.LinearRegression().fit(X, y))",
    ),
    Guard(
        "LinearRegression.fit",
        when=lambda call: not is_sparse(call.first),
        is_wrong=_has_dependent_columns,
        why="where columns depend on each other, or nearly so, the GPU picks other coefficients",
        example="Near(linear_model.LinearRegression().fit(np.c_[X, X[:, 0] * 1e7], y).coef_[[0]])",
    ),
    Guard(
        "LinearSVC.fit",
        when=lambda call: call.subject.loss == "hinge",
        why="with this loss, the GPU stops short of the best fit",
        example="Near(svm.LinearSVC(loss='hinge', random_state=0).fit(X, label).coef_)",
    ),
    Guard(
        "{LogisticRegression,LinearSVC,Lasso,ElasticNet}.fit",
        is_wrong=optimum.is_missed,
        why="the GPU stopped short of the best fit, as it does where columns are not standardised",
        example="Near(linear_model.LogisticRegression().fit(X * 10.0 ** np.arange(len(X.T)), label).coef_)",
    ),
    Guard(
        "{Lasso,ElasticNet}.fit",
        mend=missing_attributes.add_dual_gap,
        why="a fit on the GPU gives no `dual_gap_`, and it could not be worked out there",
        example="bool(0 <= linear_model.Lasso(0.01).fit(X, y).dual_gap_ < 1)",
    ),
    Guard(
        "Spectral{Clustering,Embedding}.{fit,fit_predict,fit_transform}",
        mend=missing_attributes.add_affinity_matrix,
        why="a fit on the GPU gives no `affinity_matrix_`, and it could not be worked out there",
        example="manifold.SpectralEmbedding().fit(X[:200]).affinity_matrix_.toarray()",
    ),
    Guard(
        "RandomForestRegressor.predict RandomForestClassifier.{predict_proba,predict_log_proba}",
        mend=lambda call, result: result.astype("float64"),
        why="the GPU gives float32",
        example="types_of(ensemble.RandomForestRegressor(3).fit(X.astype('f4'), y).predict(X.astype('f4')))",
    ),
    Guard(
        "{RandomForestRegressor,RandomForestClassifier,IsolationForest}.{fit,fit_predict}",
        when=lambda call: source.first_mention(_WHAT_A_FOREST_LACKS[type(call.subject).__name__]),
        why="the script uses `{}`, and the GPU does not record what that needs",
        example="ensemble.RandomForestClassifier(2, random_state=0).fit(X, label).estimators_samples_",
    ),
    Guard(
        "DBSCAN.{fit,fit_predict}",
        when=lambda call: call.subject.metric == "cosine",
        why="with `metric='cosine'`, the GPU reaches further than `eps`",
        example="cluster.DBSCAN(0.02, metric='cosine').fit_predict(rng.normal(size=(500, 3))) < 0",
    ),
    Guard(
        "{HDBSCAN,TSNE,UMAP,SpectralClustering,SpectralEmbedding}.{fit,fit_predict,fit_transform}",
        when=_is_far_from_zero,
        why="the GPU measures distances in float32, which has too few digits for rows so far from zero",
        example="Score(manifold.trustworthiness(Z := X[:300], manifold.TSNE().fit_transform(Z + 1e8)), 0.05)",
    ),
    Guard(
        "{SVR,LinearSVR}.predict KernelDensity.score_samples SpectralEmbedding.fit_transform"
        " EmpiricalCovariance.mahalanobis",
        mend=lambda call, result: result.astype("float64"),
        why="the GPU gives float32",
        example="types_of(svm.SVR().fit(X.astype('f4'), y).predict(X.astype('f4')))",
    ),
    Guard(
        "KernelRidge.{fit,predict}",
        when=lambda call: (
            call.subject.kernel not in ("linear", "rbf", "poly", "polynomial") and _has_float32(call)
        ),
        why="with this kernel, scikit-learn may work in float64, and the GPU does not",
        example="Z = X[:99].astype('f4'); "
        "kernel_ridge.KernelRidge(kernel='laplacian').fit(Z, Z[:, 0]).predict(Z).dtype",
    ),
    Guard(
        "{KernelDensity,LedoitWolf,EmpiricalCovariance}.score",
        mend=lambda call, result: sys.modules["numpy"].float64(result),
        why="the GPU gives a float of Python's, and not NumPy's",
        example="types_of(covariance.LedoitWolf().fit(X).score(X))",
    ),
    Guard(
        "LogisticRegression.fit",
        when=_is_fitted_in_float64,
        prepare=_as_float64,
        why="scikit-learn fits this model in float64, whatever it is given",
        example="",
    ),
    Guard(
        "{LinearRegression,Ridge,Lasso,ElasticNet}.predict",
        mend=_as("float64"),
        why="the GPU gives float32 for columns of several types",
        example="Z = df[['x', 'b']]; linear_model.ElasticNet().fit(Z, i).predict(Z).dtype",
        mended_in=(26, 6),
    ),
    Guard(
        "LogisticRegression.{predict_proba,predict_log_proba}",
        when=lambda call: all(str(each) == "float32" for each in _types(call.first)),
        mend=_as_the_model_is,
        why="the GPU gives float64 for a model of float32",
        example="linear_model.LogisticRegression().fit(Z := X.astype('f4'), y > 0).predict_proba(Z).dtype",
    ),
    Guard(
        "{LinearRegression,Ridge}.fit",
        when=_has_float32,
        is_wrong=optimum.is_missed,
        why="in float32, the GPU loses the columns that vary least",
        example="Z = (X * 10.0 ** np.arange(-3, 3)).astype('f4'); "
        "Score(linear_model.LinearRegression().fit(Z, y).score(Z, y))",
    ),
    Guard(
        "{KMeans,DBSCAN,PCA,SVC,SVR,KernelDensity}.{fit,fit_predict,fit_transform}",
        when=lambda call: _has_float32(call) and _is_far_from_zero(call),
        why="the GPU measures distances in float32, which has too few digits for rows so far from zero",
        example="Near(cluster.KMeans(1).fit((X + 1e6).astype('f4')).inertia_, 0.01)",
    ),
    Guard(
        "TSNE.{fit,fit_transform}",
        when=lambda call: (call.subject.max_iter or TSNE_ROUNDS) < TSNE_ROUNDS,
        why="with fewer rounds than the default, the GPU's embedding is worse",
        example="Z = rng.normal(size=(120, 3)); short = manifold.TSNE(perplexity=12, max_iter=350); "
        "Score(manifold.trustworthiness(Z, short.fit_transform(Z)))",
    ),
    *earlier_releases.GUARDS,
]
