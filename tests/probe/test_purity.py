"""Which functions may be called less often than pandas would. Any other has to run exactly as written."""

import collections
import datetime
import functools
import itertools
import os
import random
import re
import time
from urllib.parse import urlparse

import numpy as np
import pandas as pd
import pytest
from _accelrun.route import Refused
from _accelrun.routes.pandas.rewrites.functions import definitions, lookups, purity

SEEN, TABLE, COUNTS, NUMBERS = [], {"a": [1]}, collections.defaultdict(int), itertools.count()
ARRAY, FRAME, PATTERN = np.zeros(3), pd.DataFrame({"a": [1]}), re.compile("a")
calls = 0


class Logger:
    def lower(self):
        print("called")


LOGGER, OF_LOGGERS = Logger(), {"a": Logger()}


def counts_its_calls(x):
    global calls
    calls += 1


def through_an_alias(x):
    found = TABLE["a"]
    found += [x]


def through_a_helper(x):
    return _extended(SEEN, x)


def _extended(items, x):
    items += [x]


def with_a_default(x, seen=[]):  # noqa: B006
    seen.append(x)


def stores(x):
    TABLE[x] = 1


def sets_an_attribute(x):
    stores.last = x


def with_a_closure():
    total = 0

    def add(x):
        nonlocal total
        total += x

    return add


def imports(x):
    import random

    return random.random()


@functools.cache
def remembered(x):
    return x


IMPURE = [
    *(counts_its_calls, through_an_alias, through_a_helper, with_a_default, stores, sets_an_attribute),
    *(with_a_closure(), imports, remembered, print, SEEN.append, functools.partial(print, 1), LOGGER.lower),
    lambda x: print(x),
    lambda x: SEEN.append(x),
    lambda x: [*map(SEEN.append, x)],
    lambda x: TABLE.pop(x),
    lambda x: TABLE.setdefault(x, 1),
    lambda x: TABLE["a"].sort(),
    lambda x: COUNTS[x],
    lambda x: next(NUMBERS),
    lambda x: random.random(),
    lambda x: np.random.rand(),
    lambda x: time.time(),
    lambda x: datetime.datetime.now(),
    lambda x: datetime.date.today(),
    lambda x: pd.Timestamp("now"),
    lambda x: os.environ.get(x),
    lambda x: os.path.exists(x),
    lambda x: open(x).read(),  # noqa: SIM115
    lambda x: eval(x),
    lambda x: getattr(x, x),
    lambda x: id(x),
    lambda x: x.__class__,
    lambda x: x.sample(1),
    lambda x: x.to_csv("a"),
    lambda x: FRAME.fillna(x, inplace=True),
    lambda x: np.add(x, 1, ARRAY),
    lambda x: np.add(x, 1, out=ARRAY),
    lambda x: ARRAY.partition(x),
    lambda x: LOGGER.lower(),
    lambda x: OF_LOGGERS[x].lower(),
    lambda x: not_yet_defined(x),  # noqa: F821
    eval("lambda x: x"),
]


def builds_its_own(x):
    words, counts = [], {}
    for word in x.split():
        words.append(word)
        counts[word] = counts.get(word, 0) + 1
    return len(words) + len(TABLE)


PURE = [builds_its_own, len, str.lower, TABLE.get, "{}".format, functools.partial(round, ndigits=1)]
PURE += [lambda x: TABLE[x][0] + FRAME.a.sum() + ARRAY[0], lambda x: PATTERN.sub("", urlparse(x).netloc)]


@pytest.mark.parametrize("function", IMPURE, ids=range(len(IMPURE)))
def test_a_side_effect_or_a_hidden_input_is_found(function):
    with pytest.raises(Refused):
        purity.seconds_each(function, takes_a_scalar=True)


@pytest.mark.parametrize("function", PURE, ids=range(len(PURE)))
def test_reading_from_outside_and_changing_its_own_objects_is_pure(function):
    assert purity.seconds_each(function, takes_a_scalar=True) > 0


def test_an_argument_that_may_be_a_list_must_not_be_changed():
    def doubled(x):
        x *= 2
        return x

    assert purity.seconds_each(doubled, takes_a_scalar=True) > 0
    with pytest.raises(Refused, match="may change `x`"):
        purity.seconds_each(doubled)


def test_each_lambda_of_a_line_is_told_from_the_others():
    functions = lambda x: x + 1, lambda x: x + 1.0, lambda x: x - 1
    assert [definitions.ast.unparse(definitions.of(each).body) for each in functions] == [
        "x + 1",
        "x + 1.0",
        "x - 1",
    ]


def test_source_that_has_changed_since_is_not_believed(tmp_path):
    (file := tmp_path / "changed.py").write_text("f = lambda x: x + 2\n")
    exec(compile("f = lambda x: x + 1\n", str(file), "exec"), names := {})
    with pytest.raises(Refused, match="can't be read"):
        definitions.of(names["f"])


def test_the_columns_of_a_row_are_known_only_if_nothing_else_is_done_with_it():
    assert lookups.of_function(lambda row: row["a"] + row.b + sum(row for row in [1])) == {"a", "b"}
    others = [
        lambda row: row.name,
        lambda row: row.sum(),
        lambda row: row[0],
        lambda row: len(row),
        lambda row: row,
    ]
    assert [*map(lookups.of_function, others)] == [None] * len(others)
