"""Prints what the installed cuDF is known to lack, as the probe's `routes/pandas/support.json` has it.

usage: python tests/forecast/learn_cudf.py > src/probe/_accelrun/routes/pandas/support.json

It needs no GPU. For each of pandas's classes, and for its functions, it lists:

has               the methods, and the fields of `.dt`, that cuDF has too
lacks             those that cuDF does not have, or that do nothing but raise
unknown keywords  the parameters that only pandas's method has
defaults only     the parameters for which cuDF's method begins by refusing all but pandas's default
"""

import ast
import contextlib
import inspect
import json
import os
import textwrap
from types import FunctionType

os.environ["RAPIDS_NO_INITIALIZE"] = "1"
import cudf
import cudf.pandas

cudf.pandas.install()
import pandas  # noqa: E402
from cudf.pandas import fast_slow_proxy as proxies  # noqa: E402
from cudf.pandas._wrappers import pandas as wrappers  # noqa: E402

CLASSES = """
    DataFrame Series DataFrameGroupBy SeriesGroupBy Rolling Expanding ExponentialMovingWindow
    DatetimeIndexResampler StringMethods _CategoricalAccessor DatetimeProperties TimedeltaProperties
    _DataFrameLocIndexer _DataFrameIlocIndexer _AtIndexer _iAtIndexer
""".split()  # noqa: SIM905
COLUMNS = {
    "DatetimeProperties": cudf.core.column.DatetimeColumn,
    "TimedeltaProperties": cudf.core.column.TimeDeltaColumn,
}
OPERATORS = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow", "and", "or", "xor")
SPECIAL = "getitem setitem lt le gt ge eq ne neg invert abs round matmul array_ufunc "
SPECIAL += " ".join(side + name for side in ("", "r", "i") for name in OPERATORS)
#: The proxy has its own versions of these, which gather the caller's variables and then dispatch.
DISPATCHED_LATER = ("eval", "query")
#: `pipe` would hide the calls that its function makes. The others are attributes that do no work.
LEFT_OUT = ("pipe", "freq", "tz", "unit")
FUNCTIONS = """
    bdate_range concat crosstab cut date_range factorize get_dummies json_normalize melt merge merge_asof
    merge_ordered pivot pivot_table qcut to_datetime to_numeric to_timedelta unique wide_to_long
""".split()  # noqa: SIM905


def statements(function):
    getter = getattr(function, "fget", None) or getattr(function, "func", function)
    with contextlib.suppress(OSError, TypeError):
        source = inspect.getsource(inspect.unwrap(getter))
        body = ast.parse(f"if True:\n{textwrap.indent(source, ' ')}").body[0].body[0].body
        return [each for each in body if not isinstance(getattr(each, "value", None), ast.Constant)]
    return []


def refuses(body):
    return len(body) == 1 and isinstance(body[0], ast.Raise)


def only_value(test):
    """The parameter that a condition is about, and the one value for which it is false."""
    match test:
        case ast.Name(name):
            return name, False
        case ast.UnaryOp(ast.Not(), ast.Name(name)):
            return name, True
        case ast.Compare(ast.Name(name), [ast.IsNot() | ast.NotEq()], [ast.Constant(value)]):
            return name, value
    return None, None


def defaults_only(ours, parameters):
    assigned = set()
    for each in statements(ours):
        if isinstance(each, ast.If) and refuses(each.body) and "NotImplemented" in ast.unparse(each.body[0]):
            for test in each.test.values if isinstance(getattr(each.test, "op", 0), ast.Or) else [each.test]:
                name, value = only_value(test)
                if name in parameters and name not in assigned and parameters[name].default == value:
                    yield name
        if any(isinstance(node, ast.Return) for node in ast.walk(each)):
            return
        stored = (node for node in ast.walk(each) if isinstance(getattr(node, "ctx", None), ast.Store))
        assigned.update(getattr(node, "id", None) for node in stored)


def describe(pairs):
    entry = {"has": [], "lacks": [], "unknown keywords": {}, "defaults only": {}}
    for name, theirs, ours in pairs:
        is_missing = ours is None or isinstance(ours, proxies._Unusable) or refuses(statements(ours))
        entry["lacks" if is_missing else "has"].append(name)
        if is_missing or not callable(ours) or name.startswith("_"):
            continue
        wanted, taken = (inspect.signature(each).parameters for each in (theirs, ours))
        is_open = any(each.kind is each.VAR_KEYWORD for each in taken.values())
        named = [
            each.name for each in wanted.values() if each.kind not in (each.VAR_KEYWORD, each.VAR_POSITIONAL)
        ]
        for key, found in [
            ("unknown keywords", [] if is_open else [each for each in named if each not in taken]),
            ("defaults only", list(defaults_only(ours, wanted))),
        ]:
            if found:
                entry[key][name] = " ".join(found)
    return {key: " ".join(value) if isinstance(value, list) else value for key, value in entry.items()}


def methods(proxy):
    # What the GPU's `resample` gives has a proxy of its own.
    is_resampler = proxy is wrappers.DatetimeIndexResampler
    slow, fast = proxy._fsproxy_slow, (wrappers.DataFrameResampler if is_resampler else proxy)._fsproxy_fast
    public = [name for name in dir(slow) if not name.startswith("_") and name not in LEFT_OUT]
    for name in sorted(public + [f"__{name}__" for name in SPECIAL.split()]):
        theirs = inspect.getattr_static(slow, name, None)
        # A method that the proxy has written for itself does not go through the dispatcher.
        is_dispatched = isinstance(inspect.getattr_static(proxy, name, None), proxies._FastSlowAttribute)
        # A field of `.dt` is an attribute, but it does a method's work.
        is_field = isinstance(theirs, property) and slow.__name__.endswith("Properties")
        is_method = isinstance(theirs, FunctionType)
        if (is_method or is_field) and (is_dispatched or name.startswith("_") or name in DISPATCHED_LATER):
            ours = getattr(fast, name, None)
            if is_field and list(map(ast.unparse, statements(ours))) == [
                f"return self.series._column.{name}"
            ]:
                ours = getattr(COLUMNS[slow.__name__], name)
            yield name, theirs, ours


def functions():
    for name in sorted(FUNCTIONS + [name for name in dir(pandas) if name.startswith("read_")]):
        proxy = getattr(pandas, name)
        if isinstance(proxy, proxies._FunctionProxy):
            yield name, proxy._fsproxy_slow, proxy._fsproxy_fast


def path(cls):
    """Where it is defined, which is the same in pandas 2 and 3."""
    return f"{vars(cls).get('_module_source', cls.__module__)}.{cls.__name__}"


known = {
    "release": ".".join(cudf.__version__.split(".")[:2]),
    "classes": {
        path(proxy._fsproxy_slow): describe(methods(proxy)) for proxy in map(vars(wrappers).get, CLASSES)
    },
    "functions": describe(functions()),
}
print(json.dumps(known, indent=1))
