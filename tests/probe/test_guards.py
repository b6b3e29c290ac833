"""The guards and the other corrections, as far as they show on the libraries' own objects."""

import copy

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from _accelrun.base.hooks import Arguments
from _accelrun.entries.cuml import EstimatorCall
from _accelrun.guards import is_among
from _accelrun.routes.pandas import guards as for_pandas
from _accelrun.routes.sklearn import attributes, missing_attributes, optimum
from _accelrun.routes.sklearn import guards as for_estimators
from conftest import PROJECT
from sklearn import base, ensemble, linear_model, svm

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(60, 4)) * [1, 1e3, 0.01, 1] + [0, 5e4, 0, 1]
Y, WEIGHTS = X @ [1, 1e-3, 50, 0] + RANDOM.normal(size=60), RANDOM.random(60)

#: Runs each example with a route that is plain pandas, so that every guard is asked and every mend is made.
EXAMPLES = f"""
    import ast, sys, warnings
    sys.path.append({str(PROJECT / "tests/answers")!r})
    from _accelrun import policy
    from _accelrun.base import cuda
    from _accelrun.record import calls
    from _accelrun.route import Route
    from _accelrun.routes.pandas import cudf, guards
    from data import Names
    from describe import describe, differences

    for name in ("mending", "deliver", "refusal_in"):
        setattr(cudf.CorrectedCudf, name, getattr(Route, name))
    cudf.CorrectedCudf.run = lambda self, request: request.as_written()
    cudf.CorrectedCudf.start = lambda self: None
    policy.current, cuda._driver = policy.Policy(), object()
    warnings.simplefilter("ignore")

    def answer(source):
        *steps, last = ast.parse(source).body
        with calls.aside("verifying"):
            names = Names(200)
            names.provide({{node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}})
        try:
            exec(compile(ast.Module(steps, []), source, "exec"), names := dict(names, __name__="__main__"))
            result = eval(compile(ast.Expression(last.value), source, "eval"), names)
        except Exception as error:
            return {{"raised": type(error).__name__, "message": str(error)}}
        with calls.aside("verifying"):
            return describe(result)

    for guard in guards.every():
        with calls.aside("verifying"):
            expected = answer(guard.example)
        if found := differences(expected, answer(guard.example)):
            print(guard.example, found)
"""


def test_no_guard_spoils_a_right_answer_and_most_know_their_example_on_the_host(probed, run):
    # This release has the guards of those before it, and pandas 3.
    assert probed(EXAMPLES, accelerators=["cudf"], forecast=True, release="26.08") == ""
    reasons = {(call["file"], call["reason"]) for call in run.records("call")}
    keeping = [guard for guard in for_pandas.every() if guard.keeps_on_cpu and not guard.mended_in]
    assert sum((guard.example, guard.why) in reasons for guard in keeping) > 0.75 * len(keeping)
    assert [file for file, reason in reasons if "unusual" in str(reason)] == []


def test_each_guard_has_an_example_of_its_own():
    examples = [guard.example for guard in (*for_pandas.every(), *for_estimators.GUARDS)]
    assert len(set(examples)) == len(examples) > 100


def fit_of(model, *args, **kwargs):
    return EstimatorCall(model, model, "fit", Arguments(args, kwargs), type(model).fit)


def applying(call):
    current = (each for each in for_estimators.GUARDS if each.mended_in is None)
    return [each for each in current if is_among(call.function, each.functions) and each.when(call)]


@pytest.mark.parametrize("form", [np.array, list, pd.DataFrame])
@pytest.mark.parametrize("is_by_name", [False, True])
def test_a_guard_sees_data_in_any_form_however_it_is_passed(form, is_by_name):
    def fit(model, features, target):
        return (
            fit_of(model, X=form(features), y=target) if is_by_name else fit_of(model, form(features), target)
        )

    [guard] = applying(call := fit(linear_model.Ridge(), [[1], [10**9 + 1]], [0, 1]))
    args, kwargs = call.with_first(guard.prepare).given
    assert np.asarray([*args, *kwargs.values()][0]).tolist() == [[1.0], [10**9 + 1.0]]
    assert applying(fit(linear_model.Ridge(), [[1.5], [2]], [0, 1])) == [guard] * (form is list)
    assert any(each.keeps_on_cpu for each in applying(fit(linear_model.Lasso(), [[1.5], [2]], [[0], [1]])))


@pytest.mark.parametrize("weights", [None, WEIGHTS])
@pytest.mark.parametrize("has_intercept", [False, True])
@pytest.mark.parametrize("data", [X, X[:3], np.c_[X, X[:, 0], np.ones(60)], pd.DataFrame(X), X.tolist()])
def test_the_singular_values_are_scikit_learns(data, has_intercept, weights):
    given = data, Y[: len(data)], None if weights is None else weights[: len(data)]
    expected, model = (linear_model.LinearRegression(fit_intercept=has_intercept) for _ in range(2))
    missing_attributes.add_singular_values(fit_of(model, *given), None)
    assert model.rank_ == expected.fit(*given).rank_
    np.testing.assert_allclose(model.singular_, expected.singular_, rtol=1e-5, atol=1e-6)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("weights", [None, WEIGHTS])
@pytest.mark.parametrize("form", [np.array, scipy.sparse.csc_matrix])
@pytest.mark.parametrize(
    "model", [linear_model.Lasso(0.1), linear_model.ElasticNet(0.1, fit_intercept=False)]
)
def test_the_dual_gap_is_scikit_learns(model, form, weights):
    data = form(X / X.std(axis=0))
    expected = model.set_params(max_iter=1).fit(data, Y, sample_weight=weights).dual_gap_
    missing_attributes.add_dual_gap(fit_of(model, data, Y, sample_weight=weights), None)
    assert model.dual_gap_ == pytest.approx(expected, rel=1e-6) and expected > 1e-6


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_a_forests_inner_nodes_are_worked_out_from_its_leaves(criterion):
    expected = ensemble.RandomForestClassifier(2, criterion=criterion, bootstrap=False, max_depth=3)
    forest = copy.deepcopy(expected.fit(X, np.median(Y) < Y))
    for tree in (each.tree_ for each in forest.estimators_):
        tree.impurity[:], tree.value[tree.children_left >= 0] = np.nan, 0
    attributes.complete_forest(forest)
    np.testing.assert_allclose(forest.feature_importances_, expected.feature_importances_)


LABELS = np.digitize(Y, np.quantile(Y, [0.3, 0.7]))
SCALED = (X - X.mean(axis=0)) / X.std(axis=0) + 2


@pytest.mark.parametrize("form", [np.asarray, scipy.sparse.csr_matrix])
@pytest.mark.parametrize(
    ("model", "target"),
    [
        (linear_model.LogisticRegression(), LABELS),
        (linear_model.LogisticRegression(C=0.01, class_weight="balanced"), LABELS > 0),
        (linear_model.LogisticRegression(fit_intercept=False, class_weight={0: 5}), LABELS),
        (linear_model.LogisticRegression(solver="liblinear", l1_ratio=1), LABELS > 0),
        (linear_model.LogisticRegression(solver="saga", l1_ratio=0.5), LABELS),
        (svm.LinearSVC(), LABELS),
        (linear_model.Lasso(0.1), Y),
        (linear_model.ElasticNet(0.1), Y),
        (linear_model.Ridge(3.0), Y),
        (linear_model.LinearRegression(), Y),
    ],
)
def test_scikit_learns_own_optimum_passes_and_one_a_little_off_does_not(form, model, target):
    model = base.clone(model)
    vars(model).update(tol=1e-9, max_iter=100_000)
    model.fit(form(SCALED), target, WEIGHTS)
    given = Arguments((form(SCALED), target), {"sample_weight": WEIGHTS})
    call = EstimatorCall(model, model, "fit", given, type(model).fit)
    assert not optimum.is_missed(call, model)
    model.coef_ = model.coef_ * 0.95
    assert optimum.is_missed(call, model)
