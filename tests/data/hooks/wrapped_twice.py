"""Prints whether the probe has wrapped any function, and the names of those that it has wrapped twice."""

import gc
import types

import lightgbm  # noqa: F401
import pandas  # noqa: F401
import polars  # noqa: F401
import sklearn.ensemble  # noqa: F401
import sklearn.linear_model  # noqa: F401
import xgboost  # noqa: F401


def is_ours(function):
    is_a_function = type(function) is types.FunctionType and hasattr(function, "__wrapped__")
    return is_a_function and function.__globals__["__name__"].startswith("_accelrun.")


gc.unfreeze()
wrappers = list(filter(is_ours, gc.get_objects()))
print(bool(wrappers), sorted(each.__qualname__ for each in wrappers if is_ours(each.__wrapped__)))
