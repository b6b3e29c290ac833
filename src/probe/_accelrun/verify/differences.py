"""Compares the CPU's result with a host copy of the GPU's. Rounding is no difference."""

import numbers
from typing import Any, NamedTuple

#: How far two floats may be apart, as a share of the largest in their column, by their width in bytes.
ROUNDING = {2: 1e-2, 4: 1e-4, 8: 1e-9}


class Difference(NamedTuple):
    #: "values", "shape", "order", "dtype", "type" or "raised".
    how: str
    detail: str
    #: How many values differ, out of how many, and by how much at most.
    differing: int | None = None
    of: int | None = None
    largest: float | None = None

    def as_order(self) -> "Difference":
        return self._replace(how="order", detail=f"the rows come in another order; {self.detail}")


def of_sides(how: str, cpu: object, gpu: object, what: str = "") -> Difference:
    return Difference(how, f"{what}the CPU gives {_short(cpu)}, and the GPU {_short(gpu)}")


def of_measures(what: str, cpu: float, gpu: float) -> Difference:
    detail = f"{what} is {cpu:.4g} on the CPU, and {gpu:.4g} on the GPU"
    return Difference("values", detail, largest=abs(float(cpu) - float(gpu)))


def of_many(cpu: object, gpu: object, where: str, count: int, of: int, largest: float | None) -> Difference:
    """`cpu` and `gpu` are the first pair of values that differ."""
    size = f"{count:,} of {of:,} values differ" + (f", by up to {largest:.3g}" if largest else "")
    found = of_sides("values", cpu, gpu, where + (f"{size}: " if of > 1 else ""))
    return found._replace(differing=count, of=of, largest=largest)


def _short(value: object) -> str:
    text = " ".join(str(value).split())
    return text if len(text) <= 70 else text[:69] + "…"


def of_endings(cpu: BaseException | None, gpu: BaseException | None) -> Difference | None:
    """For calls of which at least one raised."""
    if type(cpu) is type(gpu):
        return None
    said = [f"raises {type(error).__name__}" if error else "gives an answer" for error in (cpu, gpu)]
    return Difference("raised", f"the CPU {said[0]}, and the accelerator {said[1]}: {_short(gpu or cpu)}")


def _family(value: Any) -> str:
    import numpy
    import pandas

    for kind in (pandas.DataFrame, pandas.Series, pandas.Index, numpy.ndarray, list, tuple, dict, str):
        if isinstance(value, kind):
            return kind.__name__
    if isinstance(value, (numbers.Number, numpy.bool_)) and not isinstance(value, numpy.timedelta64):
        return "a number"
    return type(value).__name__


def between(cpu: Any, gpu: Any) -> Difference | None:
    import numpy
    import pandas

    family = _family(cpu)
    if pandas.api.types.is_scalar(cpu) and pandas.api.types.is_scalar(gpu) and pandas.isna([cpu, gpu]).all():
        return None if str(cpu) == str(gpu) else of_sides("values", cpu, gpu, "for a missing value, ")
    if family != _family(gpu):
        return of_sides("type", family, _family(gpu))
    if family in ("list", "tuple", "dict"):
        return _of_containers(cpu, gpu)
    if family == "str":
        pairs = zip([*cpu.splitlines(), "no more"], [*gpu.splitlines(), "no more"], strict=False)
        return next((of_sides("values", *map(repr, pair)) for pair in pairs if pair[0] != pair[1]), None)
    if family == "a number":
        return _of_values(pandas.Series([cpu]), pandas.Series([gpu]))
    if isinstance(cpu, (numpy.dtype, pandas.api.extensions.ExtensionDtype)):
        return None if str(cpu) == str(gpu) else of_sides("dtype", cpu, gpu)
    if not hasattr(cpu, "shape"):
        # An object such as a `Grouper` is equal only to itself, and is judged by the call that uses it.
        is_same = not any("__eq__" in vars(kind) for kind in type(cpu).__mro__[:-1]) or cpu == gpu
        return None if is_same else of_sides("values", cpu, gpu)
    if cpu.shape != gpu.shape:
        return of_sides("shape", cpu.shape, gpu.shape, "for the shape, ")
    if family == "Index":
        return _of_labels(cpu, gpu)
    if family in ("DataFrame", "Series"):
        return _of_tables(cpu, gpu)
    flat = [pandas.Series(each.ravel() if isinstance(each, numpy.ndarray) else each) for each in (cpu, gpu)]
    return _of_types(*flat) or _of_values(*flat)


def _of_containers(cpu: Any, gpu: Any) -> Difference | None:
    if len(cpu) != len(gpu):
        return of_sides("shape", len(cpu), len(gpu), "for the length, ")
    if isinstance(cpu, dict):
        cpu, gpu = list(cpu.items()), list(gpu.items())
    if all(type(item) in (int, float, str, bool) for item in (*cpu, *gpu)) and cpu == gpu:
        return None
    return next(filter(None, map(between, cpu, gpu)), None)


def _of_tables(cpu: Any, gpu: Any) -> Difference | None:
    if cpu.ndim == 1:
        if between(cpu.name, gpu.name):
            return of_sides("values", cpu.name, gpu.name, "for the name, ")
        pairs = [("", cpu, gpu)]
    elif found := _of_labels(cpu.columns, gpu.columns, "in the columns' labels, "):
        return found
    else:
        labels = enumerate(cpu.columns)
        pairs = [(f"in column {label!r}, ", cpu.iloc[:, at], gpu.iloc[:, at]) for at, label in labels]
    found = _of_labels(cpu.index, gpu.index, "in the index, ")
    for where, ours, theirs in pairs:
        found = found or _of_types(ours, theirs, where) or _of_values(ours, theirs, where)
    if found and found.how == "values" and _have_the_same_rows(cpu, gpu):
        return found.as_order()
    return found


def _have_the_same_rows(cpu: Any, gpu: Any) -> bool:
    from pandas.util import hash_pandas_object

    try:
        ours, theirs = (hash_pandas_object(each, index=False).to_numpy() for each in (cpu, gpu))
    except TypeError:
        return False
    return bool((ours != theirs).any() and sorted(ours) == sorted(theirs))


def _of_labels(cpu: Any, gpu: Any, where: str = "") -> Difference | None:
    if list(cpu.names) != list(gpu.names):
        return of_sides("values", list(cpu.names), list(gpu.names), f"{where}for the names, ")
    for level in range(cpu.nlevels if len(cpu) else 0):
        ours, theirs = (each.get_level_values(level).to_series() for each in (cpu, gpu))
        # Text labels are objects on one side or the other, to no effect.
        found = None if "object" in (ours.dtype, theirs.dtype) else _of_types(ours, theirs, where)
        if found := found or _of_values(ours, theirs, where):
            is_order = found.how == "values" and _have_the_same_rows(cpu, gpu)
            return found._replace(how="order") if is_order else found
    ours, theirs = (getattr(each, "freqstr", None) for each in (cpu, gpu))
    return None if ours == theirs else of_sides("dtype", ours, theirs, f"{where}for the frequency, ")


def _of_types(cpu: Any, gpu: Any, where: str = "") -> Difference | None:
    def named(dtype: Any) -> str:
        if str(dtype) != "category":
            return str(dtype)
        return f"{'an ordered' if dtype.ordered else 'a'} category of {len(dtype.categories)}"

    ours, theirs = named(cpu.dtype), named(gpu.dtype)
    if ours == theirs == "object":
        ours, theirs = (" and ".join(sorted({str(gap) for gap in each[each.isna()]})) for each in (cpu, gpu))
        is_same = ours == theirs or not (ours and theirs)
        return None if is_same else of_sides("values", ours, theirs, f"{where}for a missing value, ")
    return None if ours == theirs else of_sides("dtype", ours, theirs, where)


def _of_values(cpu: Any, gpu: Any, where: str = "", share: float | None = None) -> Difference | None:
    import numpy
    import pandas

    if cpu.array.equals(gpu.array):
        return None
    cpu, gpu = cpu.reset_index(drop=True), gpu.reset_index(drop=True)
    gaps, largest = (cpu.isna().to_numpy(), gpu.isna().to_numpy()), None
    if all(each.dtype.kind in "iufb" for each in (cpu, gpu)):
        ours, theirs = (each.to_numpy("float64", na_value=numpy.nan) for each in (cpu, gpu))
        apart = numpy.abs(ours - theirs)
        widths = [each.dtype.itemsize for each in (cpu, gpu) if each.dtype.kind == "f"]
        scale = numpy.abs(ours[numpy.isfinite(ours)]).max(initial=0.0)
        # A sum that cancels out is rounded at the size of its terms, which is not known here.
        allowed = (
            (share or ROUNDING[min(widths)]) * (scale if len(cpu) > 1 else max(scale, 1.0)) if widths else 0
        )
        unequal = apart > allowed if widths else (cpu != gpu).to_numpy(bool, na_value=False)
        largest = float(apart[unequal & numpy.isfinite(apart)].max(initial=0.0)) or None
    elif cpu.dtype.kind == gpu.dtype.kind and cpu.dtype.kind in "mM":
        unequal = ((cpu - gpu).abs() > pandas.Timedelta(microseconds=2)).to_numpy()
    else:
        unequal = numpy.fromiter(map(_are_unequal, cpu.astype(object), gpu.astype(object)), bool, len(cpu))
    unequal = (unequal & ~gaps[0] & ~gaps[1]) | (gaps[0] != gaps[1])
    if not (count := int(unequal.sum())):
        return None
    first = int(unequal.argmax())
    return of_many(cpu[first], gpu[first], where, count, len(cpu), largest)


def _are_unequal(cpu: Any, gpu: Any) -> bool:
    return cpu != gpu if type(cpu) is str is type(gpu) else between(cpu, gpu) is not None


def of_model_outputs(cpu: Any, gpu: Any, share: float, strays: float) -> Difference | None:
    """Numbers may be apart by `share` of the largest, and a part `strays` of all values by any amount."""
    import numpy
    import pandas

    if _family(cpu) != _family(gpu):
        return of_sides("type", _family(cpu), _family(gpu))
    if isinstance(cpu, (list, tuple)):
        return next(
            filter(None, (of_model_outputs(*pair, share, strays) for pair in zip(cpu, gpu, strict=True))),
            None,
        )
    if numpy.shape(cpu) != numpy.shape(gpu):
        return of_sides("shape", numpy.shape(cpu), numpy.shape(gpu), "for the shape, ")
    if hasattr(cpu, "tocsr"):
        return of_model_outputs(cpu.tocsr()[:1000].toarray(), gpu.tocsr()[:1000].toarray(), share, strays)
    ours, theirs = (pandas.Series(numpy.ravel(each)) for each in (cpu, gpu))
    found = _of_values(ours, theirs, share=share)
    return None if found is None or (found.differing or 0) <= strays * len(ours) else found
