"""Counts how often pandas runs the script's own code, also in calls that fail."""

import contextlib
import functools
import sqlite3

import numpy as np
import pandas as pd


class Counter:
    calls = 0

    def key(self, label):
        self.calls += 1
        return label % 2

    def __call__(self, *_):
        self.calls += 1
        raise ValueError

    __iter__ = __call__


table, counter = pd.DataFrame({"a": [1, 1, 2]}), Counter()
database = sqlite3.connect(":memory:")
database.execute("create table t (a integer unique)")
database.set_trace_callback(lambda statement: "INSERT" in statement and print("insert"))
for call in (
    lambda: table["a"].apply(counter),
    lambda: table["a"].map(functools.partial(counter, 1)),
    lambda: table["a"].apply(lambda value: counter(value)),
    lambda: table.apply([lambda column: counter(column)]),
    lambda: table.groupby(counter.key).sum(),
    lambda: pd.Series(counter),
    lambda: table.to_sql(name="t", con=database, if_exists="append", index=False),
):
    with contextlib.suppress(Exception):
        call()
    print(counter.calls)

np.random.seed(0)
for _ in range(3):
    print(table.sample(1).index[0], np.random.randint(99))
