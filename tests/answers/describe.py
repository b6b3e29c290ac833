"""Describes a result with no pandas object in it, so that two processes' results can be compared."""

import os
import re
from typing import NamedTuple

import numpy as np

#: Of a longer array, the ends and an even spread are compared.
MOST_VALUES = 6_000
OUTPUTS = "predict predict_proba predict_log_proba decision_function transform score score_samples".split()
OUTPUTS += ["kneighbors", "kneighbors_graph"]


class Score(NamedTuple):
    """A model's quality, where higher is better. The other side may be better, or worse by `slack`."""

    value: float
    slack: float = 0.005


class Near(NamedTuple):
    """Numbers on which two right fits agree, in type and to within this share of the largest."""

    value: object
    share: float = 1e-3


def types_of(value):
    """The class of a value or of each of its items, with any array's type and shape."""
    if isinstance(value, (list, tuple)):
        return [type(value).__name__, *map(types_of, value[:5])]
    shape = getattr(value, "shape", "")
    return f"{type(real(value)).__name__} {getattr(value, 'dtype', '')} {shape}"


def kinds_in(model, data, target):
    """The class and the dtype of each attribute that a fitted estimator documents, and of each output."""
    names = re.findall(r"^ *([a-z]\w*_) ?:", str(real_class(model).__doc__), re.MULTILINE)
    # The GPU does not tell which rows a tree was given.
    names = [name for name in names if name != "estimators_samples_"]
    found = {name: getattr(model, name) for name in names if hasattr(model, name)}
    for name in filter(lambda name: hasattr(model, name), OUTPUTS):
        found[name] = getattr(model, name)(*[data, target][: 1 + (name == "score" and target is not None)])
    parts = {name: value if type(value) is tuple else [value] for name, value in found.items()}
    return Kinds(
        {
            name: [f"{type(each).__name__} {getattr(each, 'dtype', '')}" for each in parts[name]]
            for name in parts
        }
    )


def real_class(model):
    return getattr(type(model), "_cpu_class", type(model))


class Kinds(dict):
    """Each item is compared, under its own name."""


def real(value):
    return value._fsproxy_slow if hasattr(type(value), "_fsproxy_slow") else value


def some(length):
    if length <= MOST_VALUES:
        return slice(None)
    third = MOST_VALUES // 3
    return np.r_[:third, np.linspace(third, length - third - 1, third).astype(int), length - third : length]


def values(column):
    """The type of a column, an index or an array, and its values in NumPy."""
    dtype, name = column.dtype, str(column.dtype)
    array = np.ravel(column) if isinstance(column, np.ndarray) else getattr(column, "array", column)
    array = array[some(len(array))]
    if isinstance(dtype, np.dtype) and dtype.kind in "biufmM":
        return name, np.array(array)
    if name == "category":
        name = f"category[{dtype.categories.dtype},{dtype.ordered},{len(dtype.categories)}]"
        return name, np.array([*map(str, dtype.categories), "<gap>"], object)[np.asarray(array.codes)]
    if name.startswith(("datetime64[", "period")):
        return name, np.array(array.asi8)
    if name in ("str", "string"):
        return name, array.to_numpy(dtype=object, na_value="<gap>")
    if name[:3] in ("Int", "UIn", "Flo") or name == "boolean":
        return name, array.to_numpy(dtype="f8", na_value=np.nan)
    return name, np.array([spelled(item) for item in np.asarray(array, dtype=object)], object)


def spelled(item):
    """NumPy's scalars count as Python's."""
    item = item.item() if isinstance(item, (np.number, np.bool_)) and item.dtype.kind != "m" else item
    return f"{item:.8g}f" if isinstance(item, float) else re.sub(r"0x\w+", "", repr(item))


def describe_index(index, at):
    found = {f"{at}names": spelled(list(index.names)), f"{at}freq": getattr(index, "freqstr", None)}
    found[f"{at}class"] = type(index).__name__.replace("RangeIndex", "Index")
    for level in range(index.nlevels):
        found[f"{at}dtype{level}"], found[f"{at}values{level}"] = values(index.get_level_values(level))
    return found


def describe_polars(frame, at):
    """NaN and null are told apart."""
    found = {f"{at}schema": str(frame.schema), f"{at}shape": frame.shape}
    for place, column in enumerate(frame.get_columns()[:40]):
        found[f"{at}{place}.null count"] = column.null_count()
        column = column if len(column) <= MOST_VALUES else column.gather(some(len(column)))
        found[f"{at}{place}.nulls"] = column.is_null().to_numpy()
        if column.dtype.is_float():
            found[f"{at}{place}.values"] = column.fill_null(0).to_numpy()
        elif column.dtype.is_integer() or column.dtype.is_temporal():
            found[f"{at}{place}.values"] = column.to_physical().fill_null(0).to_numpy()
        else:
            found[f"{at}{place}.values"] = np.array([*map(spelled, column.to_list())], object)
    return found


def describe(value, at=""):
    if isinstance(value, Kinds):
        return {f"{at}{name}": " ".join(kinds) for name, kinds in value.items()} | {at: " ".join(value)}
    if isinstance(value, Score):
        return {f"{at}score": Score(float(value.value), value.slack)}
    if isinstance(value, Near):
        numbers = value.value.toarray() if hasattr(value.value, "toarray") else np.asarray(real(value.value))
        numbers = numbers.ravel()[some(numbers.size)]
        return {f"{at}type": types_of(value.value), f"{at}numbers": Near(numbers, value.share)}
    if type(value).__module__.startswith("polars.") and hasattr(value, "shape"):
        return describe_polars(value if hasattr(value, "columns") else value.to_frame(), at)
    value = real(value)
    kinds = [kind.__name__ for kind in type(value).__mro__]
    if isinstance(value, (float, np.floating)):
        return {f"{at}type": "float", f"{at}values": np.array([value])}
    if isinstance(value, (int, np.integer, np.bool_)) and "timedelta64" not in kinds:
        return {f"{at}type": "whole", f"{at}value": spelled(value)}
    found = {f"{at}type": f"{type(value).__module__.partition('.')[0]}.{kinds[0].replace('Range', '')}"}
    if "DataFrame" in kinds or "Series" in kinds:
        found |= {f"{at}shape": value.shape, **describe_index(value.index, f"{at}index.")}
        if value.ndim == 1:
            name = value.name
            found[f"{at}name"] = [*map(spelled, name)] if isinstance(name, tuple) else spelled(name)
            found[f"{at}dtype"], found[f"{at}values"] = values(value)
            return found
        found |= describe_index(value.columns, f"{at}columns.")
        for place in range(min(value.shape[1], 24)):
            found[f"{at}{place}.dtype"], found[f"{at}{place}.values"] = values(value.iloc[:, place])
    elif "Index" in kinds:
        found |= {f"{at}shape": value.shape, **describe_index(value, at)}
    elif "ndarray" in kinds or "ExtensionArray" in kinds:
        found[f"{at}shape"] = value.shape
        found[f"{at}dtype"], found[f"{at}values"] = values(value)
    elif isinstance(value, (list, tuple, dict)):
        found[f"{at}length"] = len(value)
        for place, item in enumerate(list(value.items() if isinstance(value, dict) else value)[:30]):
            found |= describe(item, f"{at}[{place}]")
    else:
        found[f"{at}value"] = value if type(value) is str else spelled(value)
    return found


def unequal(ours, theirs):
    kinds = ours.dtype.kind + theirs.dtype.kind
    if set(kinds) <= set("biuf") and "f" in kinds:
        rounding = 1e-3 if np.float32 in (ours.dtype, theirs.dtype) else 1e-7
        return ~np.isclose(ours.astype("f8"), theirs.astype("f8"), rounding, rounding, equal_nan=True)
    if kinds in ("mm", "MM"):
        return (ours != theirs) & ~(np.isnat(ours) & np.isnat(theirs))
    return ours.astype(object) != theirs.astype(object)


def differences(plain, other):
    """How two descriptions differ, each in a few words, with plain Python's side first."""
    if "raised" in plain or "raised" in other:
        endings = [each.get("message", "an answer") for each in (plain, other)]
        return [] if plain.get("raised") == other.get("raised") else [" => ".join(endings)]
    found = []
    for key in (key for key in plain if key in other):
        ours, theirs = plain[key], other[key]
        if isinstance(ours, Score):
            if not theirs.value >= ours.value - ours.slack:
                found.append(f"{key} {ours.value:.5g} => {theirs.value:.5g}")
        elif isinstance(ours, Near):
            if ours.value.shape == theirs.value.shape and ours.value.size:
                ours, share, theirs = *ours, theirs.value
                allowed = share * np.abs(ours[np.isfinite(ours)]).max(initial=0.0) + 1e-12
                if not np.allclose(ours, theirs, 0, allowed, equal_nan=True):
                    found.append(
                        f"{key} up to {np.nanmax(np.abs(ours - theirs)):.3g} apart, for {allowed:.3g}"
                    )
        elif isinstance(ours, np.ndarray):
            wrong = np.flatnonzero(unequal(ours, theirs)) if ours.shape == theirs.shape else []
            if len(wrong):
                first = wrong[0]
                found.append(
                    f"{key} {len(wrong)}/{len(ours)} @{first} {ours[first]!s:.40} => {theirs[first]!s:.40}"
                )
        elif ours != theirs:
            start = max(0, len(os.path.commonprefix([str(ours), str(theirs)])) - 30)
            found.append(f"{key} {str(ours)[start : start + 80]!r} => {str(theirs)[start : start + 80]!r}")
    return found
