"""Compares two of Polars's frames. It needs neither pandas nor NumPy, which the script may not have."""

from typing import Any

from ...verify.differences import ROUNDING, Difference, of_many, of_sides


def between(polars: Any, cpu: Any, gpu: Any, is_unordered: bool) -> Difference | None:
    if cpu.shape != gpu.shape:
        return of_sides("shape", cpu.shape, gpu.shape, "for the shape, ")
    if cpu.columns != gpu.columns:
        return of_sides("values", cpu.columns, gpu.columns, "in the columns' labels, ")
    for name, dtype in cpu.schema.items():
        if dtype != gpu.schema[name]:
            return of_sides("dtype", dtype, gpu.schema[name], f"in column {name!r}, ")
    if (found := _of_values(polars, cpu, gpu)) is None:
        return None
    # Floats come last, since their rounding could change the order.
    keys = sorted(cpu.columns, key=lambda name: cpu.schema[name].is_float())
    keys = [name for name in keys if not cpu.schema[name].is_nested()]
    if keys and (in_order := _of_values(polars, cpu.sort(keys), gpu.sort(keys))):
        return in_order if is_unordered else found
    return None if is_unordered else found.as_order()


def _of_values(polars: Any, cpu: Any, gpu: Any) -> Difference | None:
    for ours, theirs in zip(cpu.get_columns(), gpu.get_columns(), strict=True):
        unequal, largest = ours.ne_missing(theirs), None
        if ours.dtype.is_float() and unequal.any():
            apart = (ours - theirs).abs()
            scale = max(ours.filter(ours.is_finite()).abs().max() or 0.0, float(len(ours) == 1))
            allowed = ROUNDING[4 if ours.dtype == polars.Float32 else 8] * scale
            unequal &= (apart > allowed).fill_null(True)
            largest = apart.filter(unequal & apart.is_finite()).max()
        if count := unequal.sum():
            first = unequal.arg_max()
            return of_many(
                ours[first], theirs[first], f"in column {ours.name!r}, ", count, len(ours), largest
            )
    return None
