"""Imputers and encoders, which have to give scikit-learn's very arrays, attributes, warnings and errors."""

import contextlib
import sys
import warnings

import numpy as np
import pandas as pd
from _accelrun.policy import default
from _accelrun.routes.sklearn.rewrites import preparing
from checking import COUNT, chance, check, learnt, rng, some
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder

preparing.LEAST_ROWS, ROWS = 100, 300
# cuML has encoders too.
default.Policy.seconds_on_gpu = lambda self, route, request: route.needs_gpu
#: Python's own strings come back from the GPU as an object for each cell, and such a column takes no route.
STORAGES = ["pyarrow"] if "cudf" in sys.modules else ["python", "pyarrow"]
WORDS = ["a", "b", "B", "", " ", "nan", "None", "é", "a\0b", "a\0c", "東京"]


def drawn(values, dtype):
    values = chance.sample(values, chance.randint(1, len(values)))
    return pd.Series([chance.choice(values) for _ in range(ROWS)], dtype=dtype)


TEXT = {
    "str": lambda: drawn([*WORDS, np.nan], None),
    "string": lambda: drawn(WORDS, f"string[{chance.choice(STORAGES)}]"),
    "objects": lambda: drawn([*WORDS, np.nan, None], object),
    "category": lambda: drawn([*WORDS[:8], np.nan], pd.CategoricalDtype([*WORDS[:8], "unused"])),
}
OTHERS = {
    "whole": lambda: drawn([3, -1, 2**60, 2**60 + 1], "int64"),
    "floats": lambda: drawn([0.0, 1.5, np.nan, 7.0], chance.choice(["float32", "float64"])),
    "flags": lambda: drawn([True, False], bool),
    "numbered": lambda: drawn([5, 2, np.nan], pd.CategoricalDtype([5, 2])),
    "alike": lambda: drawn([1, 1.0, True, 0], object),
}


def frames(**kinds):
    """One to fit to, and another with the same columns."""
    index = rng.permutation(ROWS)
    return [pd.DataFrame({name: make() for name, make in kinds.items()}).set_axis(index) for _ in range(2)]


def exactly(result):
    if hasattr(result, "nnz"):
        return type(result).__name__, result.shape, result.data, result.indices, result.indptr
    labels = [list(each) for each in getattr(result, "axes", ())], str(getattr(result, "dtypes", ""))
    array = np.asarray(result)
    return labels, isinstance(result, pd.DataFrame), str(array.dtype), repr(array.tolist())


def use(model, first, second):
    """An error is among the results, since most of these calls have some that succeed before it."""
    results = []
    for method, data in (("fit_transform", first), ("transform", second), ("fit", second)):
        try:
            result = getattr(model, method)(data)
        except Exception as error:
            results.append(repr(error))
        else:
            results.append(result is model or exactly(result))
    return results, repr(learnt(model))


def check_model(kind, options, tables, **how):
    output = chance.choice(["default", "pandas"]) if not options.get("sparse_output") else "default"
    about = kind.__name__, options, output, list(getattr(tables[0], "columns", ()))
    check(lambda: use(kind(**options).set_output(transform=output), *tables), *about, within=0, **how)


def any_of(kinds, least):
    return dict(chance.sample(list(kinds.items()), chance.randint(least, 3)))


for _ in range(COUNT):
    shared = some(add_indicator=[True], keep_empty_features=[True])
    gaps = [0, 0.01, 0.5, 1]
    tables = [
        np.where(rng.random((ROWS, 4)) < chance.sample(gaps, 4), np.nan, rng.normal(9, 2, (ROWS, 4)).round(1))
        for _ in range(2)
    ]
    form = chance.choice([np.asarray, np.asfortranarray, pd.DataFrame, np.float32])
    check_model(SimpleImputer, {"strategy": "median", **shared}, list(map(form, tables)))

    options = {"strategy": chance.choice(["most_frequent", "constant"]), **shared, **some(fill_value=["?"])}
    kinds = {"category": TEXT["category"], "string": TEXT["string"], "str": TEXT["str"], **any_of(OTHERS, 0)}
    kinds.pop("alike", None)
    check_model(SimpleImputer, options, frames(**kinds))

    tables = frames(**any_of(TEXT, 1), **any_of(OTHERS, 0))
    if chance.random() < 0.3:
        tables = [table.to_numpy() for table in frames(a=TEXT["objects"], b=OTHERS["alike"])]
    rare = some(min_frequency=[30], max_categories=[3])
    options = some(
        handle_unknown=["ignore", "infrequent_if_exist"], drop=["first", "if_binary"], dtype=["int8"]
    )
    check_model(OneHotEncoder, {"sparse_output": chance.random() < 0.5, **options, **rare}, tables)
    options = some(encoded_missing_value=[-2])
    options |= chance.choice([{}, {"handle_unknown": "use_encoded_value", "unknown_value": -1}])
    check_model(OrdinalEncoder, {**options, **rare}, tables)

# A later fit to an array forgets the columns' names.
table, model = frames(str=TEXT["str"])[0], OrdinalEncoder
check(lambda: repr(learnt(model().fit(table).fit(np.ones((ROWS, 1))))), "fitted again")
zeros = rng.choice([0.0, -0.0, 1.0], (ROWS, 1))
check(lambda: repr(OrdinalEncoder().fit(zeros).categories_), "signed zeros", is_routed=False)
named = OrdinalEncoder().fit(np.array([["unknown"]], object))
with warnings.catch_warnings(record=True) as seen, contextlib.suppress(ValueError):
    warnings.simplefilter("always")
    named.transform(pd.DataFrame({"name": ["new"] * ROWS}))
assert len(seen) == 1, "it has to warn once, before its error"
median = {"strategy": "median"}
for kind, options, tables in (
    (SimpleImputer, median, [rng.choice([0.0, -0.0], (ROWS, 1))] * 2),
    (SimpleImputer, median, frames(sparse=lambda: drawn([1.0, np.nan], "Sparse[float]"))),
    (SimpleImputer, {**median, "missing_values": 0}, [rng.integers(0, 3, (ROWS, 2))] * 2),
    (SimpleImputer, median, frames(text=lambda: drawn(["a"], None))),
    (OrdinalEncoder, {}, frames(nullable=lambda: drawn([2**60, 2**60 + 1], "Int64"))),
    (OrdinalEncoder, {}, frames(mixed=lambda: pd.Series(["a", 1] * (ROWS // 2)))),
    (OrdinalEncoder, {}, frames(all_differ=lambda: pd.Series(rng.random(ROWS)))),
):
    check_model(kind, options, tables, is_routed=False)
