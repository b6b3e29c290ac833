"""Numbers in NumPy's arrays, with the steps that give the very bits of Python's own arithmetic."""

import math
import operator
from itertools import repeat
from typing import Any

import numpy as np

from .....route import Refused
from ..sides import pd
from .many import Cases, Many, Objects, Operation

#: Below this size, a whole number is also a float, and a sum of two can't overflow.
EXACT = 2**53
_COMPARISONS = (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge)
_ARITHMETIC = (operator.add, operator.sub, operator.mul, operator.truediv, operator.floordiv, operator.mod)
_BITWISE = (operator.and_, operator.or_, operator.xor)
_TO_WHOLE = {int: np.trunc, round: np.rint, math.trunc: np.trunc, math.floor: np.floor, math.ceil: np.ceil}
#: IEEE 754 fixes these results. NumPy's other functions can differ from the C library's in the last bit.
_OF_FLOATS = {
    float: np.asarray,
    math.sqrt: np.sqrt,
    math.fabs: np.abs,
    math.radians: lambda degrees: degrees * (math.pi / 180),
    math.degrees: lambda radians: radians * (180 / math.pi),
}
_QUESTIONS = {math.isnan: np.isnan, math.isinf: np.isinf, math.isfinite: np.isfinite}
_QUESTIONS |= {pd.isna: np.isnan, pd.notna: lambda values: ~np.isnan(values)}
_FROM_LIBM = "acos asin atan atan2 cos cosh erf exp expm1 hypot log log10 log1p log2 pow sin sinh tan tanh"
_ONE_AT_A_TIME = [getattr(math, name) for name in _FROM_LIBM.split()]
_TYPES = {bool: "?", int: "i8", float: "f8", np.bool_: "?", np.int64: "i8", np.float64: "f8"}


class Numbers(Many):
    """Booleans, whole numbers below `EXACT`, or float64. They stand for Python's scalars, or for NumPy's."""

    def __init__(self, array: Any, are_numpys: bool = False) -> None:
        if array.dtype.kind in "iu":
            if _largest(array) >= EXACT:
                raise Refused("its whole numbers are too large for a column")
            array = array.astype("int64", copy=False)
        self.array, self.are_numpys = array, are_numpys

    def take(self, is_kept: Any) -> "Numbers":
        return Numbers(self.array[is_kept], self.are_numpys)

    def truths(self) -> Any:
        return self.array.astype(bool, copy=False)

    def objects(self) -> Objects:
        bits = self.array.view("i8") if self.array.dtype.kind == "f" else self.array
        codes, values = pd.factorize(bits)
        values = values.view(self.array.dtype)
        return Objects(list(values) if self.are_numpys else values.tolist(), codes)

    def example(self) -> Any:
        return self.array[0] if self.are_numpys else self.array[0].item()

    def operate(self, cases: Cases, operation: Operation) -> Any:
        function, args, kwargs = operation
        if function is type or (function is isinstance and not isinstance(args[1], Many)):
            return function(self.example(), *args[1:])
        if function in (operator.is_, operator.is_not) and args[1] is None:
            return function is operator.is_not
        if function is operator.contains and type(args[0]) in (tuple, list, set, frozenset, range):
            return self._is_in(args[0])
        if kwargs or not all(isinstance(each, Numbers) or _is_a_number(each) for each in args):
            return NotImplemented
        # Where Python raises or NumPy warns, the rewrite ends, and the call as written does so.
        with np.errstate(all="raise", under="ignore"):
            return _result(function, [_plain(each) for each in args], any(map(_is_numpys, args)), args)

    def _is_in(self, items: Any) -> Any:
        if len(items) > 100 or not all(_is_a_number(each) and each == each for each in items):
            return NotImplemented
        return Numbers(np.isin(self.array, [float(each) for each in items]))


def _largest(values: Any) -> int:
    return max(int(np.max(values, initial=0)), -int(np.min(values, initial=0)))


def _is_a_number(value: Any) -> bool:
    return type(value) in _TYPES and (isinstance(value, float) or abs(int(value)) < EXACT)


def _is_numpys(value: Any) -> bool:
    return value.are_numpys if isinstance(value, Numbers) else isinstance(value, np.generic)


def _plain(value: Any) -> Any:
    return value.array if isinstance(value, Numbers) else np.asarray(value, _TYPES[type(value)])


def _result(function: Any, arrays: list[Any], are_numpys: bool, given: list[Any]) -> Any:
    kinds = "".join(each.dtype.kind for each in arrays)
    if function in _COMPARISONS or (function in _BITWISE and "f" not in kinds):
        return Numbers(function(*arrays), are_numpys)
    if function in (bool, operator.not_):
        return Numbers(arrays[0].astype(bool) == (function is bool))
    if (
        isinstance(function, np.ufunc)
        and function.nout == 1
        and "b" not in kinds
        and function is not np.power
    ):
        return (
            Numbers(function(*arrays), True)
            if "f" in kinds or function.types[0][0] in "efd"
            else NotImplemented
        )
    if are_numpys and set(kinds) == {"b"}:
        # NumPy's booleans are no small numbers: two of them add up to True.
        return NotImplemented
    arrays = [each.astype("int64") if each.dtype.kind == "b" else each for each in arrays]
    if function in _ARITHMETIC:
        return _arithmetic(function, arrays, are_numpys)
    if function in (operator.neg, operator.pos, abs):
        return Numbers(function(*arrays), are_numpys)
    if function in (operator.pow, pow) and len(arrays) == 2:
        return _power(arrays[0], arrays[1], are_numpys)
    if function is round and len(arrays) == 2 and kinds[0] == "f" and type(given[1]) is int:
        return _rounded(arrays[0], given[1], are_numpys) if 0 <= given[1] < 15 else NotImplemented
    if function in _ONE_AT_A_TIME:
        return Numbers(_each(function, arrays))
    if len(arrays) > 1 or not callable(function) or type(function).__hash__ is None:
        return NotImplemented
    if function in _TO_WHOLE:
        return Numbers(_TO_WHOLE[function](arrays[0]).astype("int64"))
    rule = _OF_FLOATS.get(function) or _QUESTIONS.get(function)
    return Numbers(rule(arrays[0].astype("float64", copy=False))) if rule else NotImplemented


def _arithmetic(function: Any, arrays: list[Any], are_numpys: bool) -> Any:
    left, right = arrays
    if function in _ARITHMETIC[3:] and not right.all():
        raise Refused("it divides by zero")
    is_whole = left.dtype.kind == right.dtype.kind == "i"
    if function is operator.mul and is_whole and _largest(left) * _largest(right) >= EXACT:
        raise Refused("its whole numbers are too large for a column")
    return Numbers(function(left, right), are_numpys)


def _power(base: Any, exponent: Any, are_numpys: bool) -> Any:
    if base.dtype.kind != "i" or exponent.dtype.kind != "i":
        if are_numpys and not np.isfinite(base).all():
            return NotImplemented
        return Numbers(_each(math.pow, [base, exponent]), are_numpys)
    if exponent.min() < 0 or _largest(exponent) * math.log2(_largest(base) + 1) >= 53:
        return NotImplemented
    return Numbers(base**exponent, are_numpys)


def _each(function: Any, arrays: list[Any]) -> Any:
    parts = (memoryview(np.ascontiguousarray(each)) if each.ndim else repeat(each.item()) for each in arrays)
    return np.fromiter(map(function, *parts), "float64", max(each.size for each in arrays))


def _rounded(values: Any, places: int, are_numpys: bool) -> Numbers:
    """Python rounds the exact decimal value. Scaling can land on the other side only of a near half."""
    scaled = values * 10.0**places
    rounded = np.rint(scaled) / 10.0**places
    with np.errstate(invalid="ignore"):
        is_in_doubt = (abs(abs(scaled) % 1 - 0.5) < 1e-4) | (abs(scaled) > 1e11)
    doubtful = values[is_in_doubt]
    rounded[is_in_doubt] = [round(each, places) for each in (doubtful if are_numpys else doubtful.tolist())]
    return Numbers(rounded, are_numpys)


def _from_objects(values: list[Any]) -> Numbers | None:
    if type(values[0]) not in _TYPES or (
        type(values[0]) in (int, np.int64) and max(map(abs, values)) >= EXACT
    ):
        return None
    return Numbers(np.array(values, _TYPES[type(values[0])]), isinstance(values[0], np.generic))


Objects.columns_for.append(_from_objects)
