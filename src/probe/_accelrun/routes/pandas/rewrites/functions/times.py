"""Times and spans with no gaps, whose fields pandas gives for a whole column at once."""

import datetime
import operator
import re
from typing import Any

from ..... import accelerator
from ..sides import pd
from .many import Cases, Many, Objects, Operation
from .numbers import Numbers

_FIELDS = """
    year month day hour minute second microsecond quarter dayofweek day_of_week dayofyear day_of_year
    days_in_month is_leap_year is_month_start is_month_end days seconds
""".split()
#: These depend on a time's day alone.
_OF_THE_DAY = (
    "date",
    "day_name",
    "month_name",
    "isocalendar",
    "isoweekday",
    "toordinal",
    "week",
    "weekofyear",
)
_OPERATORS: tuple[Any, ...] = (
    operator.add,
    operator.sub,
    operator.eq,
    operator.ne,
    operator.lt,
    operator.le,
    operator.gt,
)
_OPERATORS += (operator.ge,)
_CONSTANTS = (pd.Timestamp, pd.Timedelta, datetime.datetime, datetime.timedelta)


class Times(Many):
    def __init__(self, index: Any) -> None:
        self.index = index

    def take(self, is_kept: Any) -> "Times":
        return Times(self.index[is_kept])

    def objects(self) -> Objects:
        codes, values = self.index.factorize()
        return Objects(values.tolist(), codes)

    def example(self) -> Any:
        return self.index[0]

    def operate(self, cases: Cases, operation: Operation) -> Any:
        function, args, kwargs = operation
        if function in (pd.isna, pd.notna, type) or (
            function is isinstance and not isinstance(args[1], Many)
        ):
            return function(self.example(), *args[1:])
        if function in _OPERATORS:
            return _combined(function, [accelerator.bare(each) for each in args])
        name = operation.attribute or operation.method
        if args[0] is not self or kwargs or not hasattr(self.example(), name or "?"):
            return NotImplemented
        if operation.attribute in _FIELDS:
            return Numbers(_as_array(getattr(self.index, str(name))))
        if operation.method == "weekday":
            return Numbers(_as_array(self.index.weekday))
        if (
            operation.method == "total_seconds"
            and not (self.index.microseconds | self.index.nanoseconds).any()
        ):
            return Numbers(
                (_as_array(self.index.days) * 86400 + _as_array(self.index.seconds)).astype("float64")
            )
        is_of_the_day = name in _OF_THE_DAY or (name == "strftime" and _is_format_of_a_day(args[1]))
        if is_of_the_day and self.index.tz is None:
            return cases.one_by_one(Operation(function, [Times(self.index.normalize()), *args[1:]], {}))
        return NotImplemented


def _as_array(field: Any) -> Any:
    return field.to_numpy("int64") if hasattr(field, "to_numpy") else field


def _is_format_of_a_day(pattern: Any) -> bool:
    return type(pattern) is str and "%" not in re.sub("%[aAbBdGjmuUVwWyY]", "", pattern)


def _combined(function: Any, args: list[Any]) -> Any:
    if not all(isinstance(each, Times) or type(each) in _CONSTANTS for each in args):
        return NotImplemented
    result = function(*(each.index if isinstance(each, Times) else each for each in args))
    return Times(result) if isinstance(result, pd.Index) else Numbers(result)
