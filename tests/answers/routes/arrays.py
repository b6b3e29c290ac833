"""The other routes through CuPy. Each has to give scikit-learn's answer, to rounding."""

import numpy as np
import pandas as pd
from _accelrun.routes.sklearn.through_cupy import distances
from checking import COUNT, chance, check, learnt, rng, some, table
from scipy import sparse
from sklearn import linear_model, metrics, mixture, naive_bayes, neural_network, svm

distances.CELLS_AT_ONCE = 300_000


def case(rows, classes):
    dtype = chance.choice(["float64", "float64", "float32"])
    data, target = table(rows, classes, dtype)
    data = data[:, :6]
    target = np.array(list("wxyz"))[target] if classes and chance.random() < 0.3 else target
    return (
        pd.DataFrame(data).add_prefix("c") if chance.random() < 0.4 else data,
        target,
        1e-8 if dtype == "float64" else 2e-3,
    )


for _ in range(COUNT):
    classes = chance.choice([0, 2, 4])
    data, target, within = case(430, classes)
    if classes != 4 and chance.random() < 0.3:
        target = np.c_[target == target[0], rng.random(len(target)) < 0.5].astype(int)
    options = some(
        hidden_layer_sizes=[7, (9, 5), ()], activation=["tanh", "logistic", "identity"], alpha=[0.3]
    )
    options |= some(solver=["sgd"], nesterovs_momentum=[False], learning_rate=["invscaling", "adaptive"])
    options |= some(
        batch_size=[64, 1000], shuffle=[False], early_stopping=[True], random_state=[1], tol=[0.5]
    )
    kind = neural_network.MLPClassifier if classes else neural_network.MLPRegressor

    def network():
        model = kind(max_iter=4, n_iter_no_change=1, **options).fit(data, target)
        first = learnt(model)
        first[1]["loss_curve_"], first[1]["loss_"] = list(map(float, model.loss_curve_)), float(model.loss_)
        first[1]["best_loss_"] = float(model.best_loss_ or 0)
        return first, model.set_params(early_stopping=False).partial_fit(
            data, target
        ).coefs_ if not model.early_stopping else 0

    check(network, kind.__name__, options, within=within)

    data, target, within = case(1200, 4)
    options = some(covariance_type=["diag", "tied", "spherical"], n_init=[2], random_state=[1], max_iter=[2])
    options |= some(init_params=["k-means++", "random", "random_from_data"])
    columns = data.iloc[:, :4] if hasattr(data, "iloc") else data[:, :4]

    def mixed():
        model = mixture.GaussianMixture(3, **options)
        labels = model.fit_predict(columns)
        return learnt(model.fit(columns)), labels if within < 1e-6 else labels.dtype

    check(mixed, "GaussianMixture", options, within=within * 10)

    options = some(metric=["cosine", "l2"])
    check(
        lambda: metrics.silhouette_samples(data, target, **options),
        "silhouettes",
        options,
        within=within * 10,
    )
    options |= some(sample_size=[500], random_state=[1])
    check(
        lambda: metrics.silhouette_score(data, labels=target, **options), "silhouette", options, within=within
    )
    name = chance.choice(
        "pairwise_distances euclidean_distances cosine_distances cosine_similarity rbf_kernel".split()
    )
    others = chance.choice([(), (data[:50],), (data,)])
    check(lambda: getattr(metrics.pairwise, name)(data, *others), name, len(others), within=max(within, 1e-7))

    options = some(
        C=[0.3, 5.0], gamma=["auto", 0.05], class_weight=["balanced"], decision_function_shape=["ovo"]
    )

    def votes():
        model = svm.SVC(tol=1e-7, **options).fit(data[:300], target[:300])
        attributes = learnt(model)[0], model.n_iter_.shape, model.n_support_.dtype, model.intercept_
        return attributes, model.decision_function(
            data
        ) if "decision_function_shape" in options else model.score(data, target)

    check(votes, "SVC", options, within=3e-3)

    options = some(C=[30.0], class_weight=["balanced"], fit_intercept=[False], max_iter=[3], tol=[0.01, 1.0])
    weighted = some(sample_weight=[rng.random(len(data))])
    terms = chance.choice([sparse.csr_matrix, sparse.csc_array])(
        np.c_[data, rng.random((len(data), 300)) < 0.02].astype(np.asarray(data).dtype)
    )
    labels = chance.choice([target, target == target[0]])

    def logistic():
        model = linear_model.LogisticRegression(**options).fit(terms, labels, **weighted)
        return learnt(model)[0], model.coef_, model.intercept_, model.predict_proba(terms)

    check(logistic, "LogisticRegression", options, within=1e-3, is_routed=terms.dtype == "float64")

    for kind in (
        naive_bayes.GaussianNB,
        linear_model.RidgeClassifierCV,
        linear_model.RidgeCV,
        linear_model.PoissonRegressor,
    ):
        labels = (
            target
            if hasattr(kind, "predict_proba") or "Classifier" in kind.__name__
            else rng.poisson(np.exp(np.asarray(data)[:, 0] / 2))
        )
        check(
            lambda: (learnt(model := kind().fit(data, labels)), model.predict(data[:20])),
            kind.__name__,
            within=within * 10,
            is_routed=within < 1e-6,
        )

data, target = table(1100, 3)
terms = sparse.csr_array(np.c_[data[:, :4], rng.random((len(data), 300)) < 0.02])


def short_fits(labels):
    """Too short for rounding to grow, so every step has to be the solver's own."""
    model = linear_model.LogisticRegression(max_iter=14, warm_start=True)
    return [learnt(model.fit(terms, labels)) for _ in range(2)]


for labels in (target, target > 0):
    check(lambda: short_fits(labels), "the steps of LogisticRegression")
for labels in (pd.Series(target, dtype="Int64"), pd.Categorical(np.sort(target).astype(str))):
    check(lambda: naive_bayes.GaussianNB().fit(data, labels).classes_, labels.dtype)
for about, call in {
    "sparse": lambda: metrics.silhouette_score(sparse.csr_array(data), target),
    "manhattan": lambda: metrics.pairwise_distances(data, data[:3], "manhattan"),
    "diagonal": lambda: metrics.pairwise_distances(data[:200] + 1000, n_jobs=2).diagonal().any(),
    "one cluster": lambda: metrics.silhouette_score(data, target * 0),
    "collapsed": lambda: mixture.GaussianMixture(2, reg_covar=0).fit(data).means_,
    "lbfgs": lambda: neural_network.MLPRegressor(solver="lbfgs", max_iter=2).fit(data, target).coefs_,
    "overflow": lambda: (
        neural_network.MLPRegressor(solver="sgd", learning_rate_init=1e9).fit(data, target).loss_
    ),
}.items():
    check(call, about, is_routed=False)
