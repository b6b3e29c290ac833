"""Holds the rewrites of scikit-learn's calls to those calls as written."""

import os
import textwrap

import pytest

SEEDS = range(int(os.environ.get("SEEDS", "1")))
#: `check` makes a call as written, and then with every rewrite taken whatever it costs.
PRELUDE = """
    import pickle, random, warnings
    import numpy as np, pandas as pd
    from _accelrun.policy import default
    from _accelrun.record import calls
    from _accelrun.routes import cores
    from _accelrun.routes.sklearn import zeros

    default.LEAST_SAVING, cores.LEAST_SECONDS_EACH = -1e9, 1e-4
    zeros.LEAST_CELLS, zeros.MOST_TIME = 0, 5
    chance, rng = random.Random(SEED), np.random.default_rng(SEED)

    def some(**choices):
        return {name: chance.choice(values) for name, values in choices.items() if chance.random() < 0.4}

    def outcome(call):
        with warnings.catch_warnings(record=True) as seen:
            warnings.simplefilter("always")
            try:
                result = call()
            except Exception as error:
                return repr(error)
        return result, [(str(each.message), each.filename) for each in seen]

    def check(call, *about):
        with calls.aside("verifying"):
            expected = outcome(call)
        if (found := outcome(call)) != expected:
            print(*about, str(expected)[:300], str(found)[:300], sep="\\n    ")
"""


@pytest.fixture
def differences(probed):
    def check(script, seed=0):
        source = f"SEED = {seed}" + textwrap.dedent(PRELUDE) + textwrap.dedent(script)
        return probed(source, accelerators=["cuml"], fastest=True, cores=2)

    return check


def rewritten(run):
    return sum(call["count"] for call in run.records("call") if call["rewritten_as"])


TEXT = r"""
    from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

    WORDS = "the The a of cat cats CAT naïve naive İstanbul ß ﬁn 東京 x_y 3.5 don't 😀 Σας".split()
    WORDS += ["\ud800", "\0", "e\u0301"]

    def documents(count):
        gaps = [" "] * 6 + ["  ", "\n", "\t ", ", ", "\xa0", ""]
        lengths = (chance.choice([0, 1, 2, 5, 30]) for _ in range(count))
        texts = ["".join(chance.choice(WORDS) + chance.choice(gaps) for _ in range(n)) for n in lengths]
        return chance.choice([list, tuple, np.array, lambda each: pd.Series(each, dtype=object)])(texts)

    def exactly(matrix):
        parts = matrix.data, matrix.indices, matrix.indptr
        return type(matrix), matrix.shape, [(part.dtype, part.tobytes()) for part in parts]

    def use(kind, options, first, second):
        model = kind(**options)
        results = model.fit_transform(first), model.transform(raw_documents=second)
        assert model.fit(second) is model and b"accelrun" not in pickle.dumps(model)
        return list(map(exactly, results)), repr(model.vocabulary_), list(vars(model))
"""


@pytest.mark.parametrize("seed", SEEDS)
def test_vectorisers_give_the_same_bytes_and_vocabulary(differences, run, seed):
    script = r"""
    for _ in range(100):
        options = some(
            analyzer=["char", "char_wb"],
            ngram_range=[(1, 2), (2, 2), (1, 3), (3, 6), (4, 5), (0, 1)],
            min_df=[2, 5, 0.1, 0.9],
            max_df=[0.5, 20],
            max_features=[3, 40],
            stop_words=["english", ["cat", "don't"]],
            strip_accents=["ascii", "unicode"],
            token_pattern=[r"\S+", r"(\w)\w*", r"\w*", r"[^,]+"],
            lowercase=[False],
            binary=[True],
            dtype=[np.float32, np.int8],
        )
        if chance.random() < 0.1:
            options["vocabulary"] = ["the cat", "zebra", "cat", "at"]
        case = chance.choice([CountVectorizer, TfidfVectorizer]), options, documents(60), documents(40)
        check(lambda: use(*case), *case[:2])
    """
    assert differences(TEXT + script, seed) == ""
    assert rewritten(run) > 150


def test_a_vectoriser_that_cannot_be_rewritten_is_timed_as_before(differences, run):
    script = """
    texts, seen = ["one two", "two three"], []
    for case in ([*texts, None], [*texts, np.nan], [b"one", b"two"], ["", "a"], [], "one text"):
        check(lambda: use(TfidfVectorizer, {}, case, texts[:0]), case)
    check(lambda: exactly(CountVectorizer().fit_transform(iter(texts))))
    CountVectorizer(tokenizer=lambda text: seen.append(text) or [text], token_pattern=None).fit(texts)
    assert seen == texts
    """
    assert differences(TEXT + script) == ""
    assert set(run.calls("accelerator", "package", "outcome")) == {(None, "sklearn", "cpu_only")}


TREES = """
    from sklearn import ensemble, tree

    rows = 400
    table = pd.DataFrame({"a": rng.integers(0, 40, rows), "b": rng.zipf(1.5, rows) % 30})
    score = table["a"] % 3 + rng.normal(size=rows)
    frame = pd.get_dummies(table, columns=["a", "b"]).assign(
        signed=(score + rng.normal(size=rows)).round(1),
        far=10**9 + rng.integers(0, 999, rows),
        rare=rng.normal(size=rows) * (rng.random(rows) < 0.2),
        tiny=rng.choice([0, -0.0, 1e-60, 1e-8], rows),
        empty=0,
    )

    def trees_of(model):
        return [each.tree_ for each in np.ravel(getattr(model, "estimators_", [model]))]

    def fitted(kind, options, data, target, **more):
        model = kind(random_state=SEED, **{"max_depth": 10, **options})
        assert model.fit(X=data, y=target, **more) is model
        trees = [np.r_[it.feature, it.threshold, it.value.ravel()].tolist() for it in trees_of(model)]
        return trees, sorted(vars(model)), repr(getattr(model, "feature_names_in_", None))
"""


@pytest.mark.parametrize("seed", SEEDS)
def test_classifiers_grow_the_same_trees_from_a_sparse_matrix(differences, run, seed):
    script = """
    kinds = [tree.DecisionTreeClassifier, ensemble.RandomForestClassifier, ensemble.ExtraTreesClassifier]
    forms = [frame, frame.to_numpy(float), np.asfortranarray(frame, "f4"), frame.iloc[:, :-5]]
    for _ in range(60):
        kind, data = chance.choice(kinds), chance.choice(forms)
        options = some(
            criterion=["entropy"], max_depth=[3, 12], min_samples_leaf=[5, 0.02], max_features=[0.5, "log2"],
            max_leaf_nodes=[20], ccp_alpha=[0.003], class_weight=[{0: 3}],
        )
        options |= {} if kind is tree.DecisionTreeClassifier else {"n_estimators": 3, **some(n_jobs=[2])}
        target, more = (score.abs() % chance.choice([2, 4])).astype(int), some(sample_weight=[table["b"] % 3])
        check(lambda: fitted(kind, options, data, target, **more), kind, options, type(data), list(more))
    """
    assert differences(TREES + script, seed) == ""
    assert rewritten(run) == 60


def test_regressions_and_boosting_differ_only_where_splits_tie(differences, run):
    script = """
    def predicted(model, target):
        model.set_params(random_state=0, max_depth=3, min_samples_leaf=10).fit(frame, target)
        return getattr(model, "decision_function", model.predict)(frame).round(9).tolist()

    kinds = tree.DecisionTreeRegressor, ensemble.GradientBoostingRegressor, ensemble.ExtraTreesRegressor
    for kind in kinds:
        check(lambda: predicted(kind(), score), kind)
    check(lambda: predicted(ensemble.GradientBoostingClassifier(n_estimators=9, subsample=0.5), score > 1))
    """
    assert differences(TREES + script) == ""
    assert rewritten(run) == 4


def test_trees_get_other_data_as_it_is(differences, run):
    script = """
    late = frame.index == rows - 1
    for data in (
        frame.assign(rare=frame["rare"].mask(late)),
        frame.assign(rare=frame["rare"].mask(late, 1e300)),
        frame.rename(columns={"rare": 0}),
        frame.astype({"far": "Int64"}),
        frame.assign(text="1"),
        frame.iloc[:, -5:],
    ):
        check(lambda: fitted(tree.DecisionTreeClassifier, {}, data, score > 1), data.dtypes)
    check(lambda: fitted(tree.DecisionTreeClassifier, {}, frame, score))
    tree.DecisionTreeClassifier(max_depth=None).fit(frame, score > 1)
    shown = []
    model = ensemble.GradientBoostingRegressor()
    model.fit(frame, score, monitor=lambda *seen: not shown.append(seen[2]["X"]))
    assert type(shown[0]) is np.ndarray
    """
    assert differences(TREES + script) == ""
    assert rewritten(run) == 0


def test_a_deep_forest_on_zeros_and_an_encoder_of_objects_stay_off_the_gpu(probed, run):
    script = """
        import numpy as np
        from sklearn import ensemble, preprocessing

        flags, labels = np.eye(500).repeat(5, 0), np.arange(2_500) % 2
        forest = ensemble.RandomForestClassifier(1, min_samples_split=10**6)
        forest.fit(flags, labels).predict(flags)
        forest.fit(flags[:999], labels[:999]).predict(flags)
        forest.fit(flags + 1, labels).predict(flags)
        preprocessing.OneHotEncoder().fit(np.array([["a"], ["b"]], object))
        preprocessing.OneHotEncoder().fit(np.array([[1], [2]]))
    """
    probed(script, accelerators=["cuml"], forecast=True)
    assert set(run.calls("line", "outcome")) == {
        (7, "kept"),
        (8, "gpu"),
        (9, "gpu"),
        (10, "kept"),
        (11, "gpu"),
    }
