"""Values that differ from case to case, and the cases that the interpreter is following."""

import copy
import operator
from collections.abc import Callable, Iterable
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from .....route import Refused
from ..sides import SCALARS, pd
from . import harmless


class Method(NamedTuple):
    """A function that calls this method of its first argument."""

    name: str

    def __call__(self, holder: Any, /, *args: Any, **kwargs: Any) -> Any:
        return getattr(holder, self.name)(*args, **kwargs)


class Operation(NamedTuple):
    function: Any
    args: list[Any]
    kwargs: dict[str, Any]

    @property
    def method(self) -> str | None:
        return self.function.name if type(self.function) is Method else None

    @property
    def attribute(self) -> str | None:
        return self.args[1] if self.function is getattr else None


class Many:
    """One value for each case. A subclass holds values of one type in a column, and has rules for them."""

    #: How many times the cases had been narrowed when it was made.
    step = 0

    def take(self, is_kept: Any) -> "Many":
        raise NotImplementedError

    def objects(self) -> "Objects":
        """The very values that Python would have."""
        raise Refused("your function does something with a group that has no form in column operations")

    def operate(self, cases: "Cases", operation: Operation) -> Any:
        """`NotImplemented` where it has no rule that gives exactly Python's result."""
        return NotImplemented

    def truths(self) -> Any:
        found = self.objects()
        truths = np.fromiter(map(bool, found.values), bool, len(found.values))
        return truths if found.codes is None else truths[found.codes]

    def is_fixed(self) -> bool:
        return True

    def as_column(self) -> "Many":
        """In a form that has rules, if there is one."""
        return self


class Objects(Many):
    """Any Python objects, which are worked on one at a time. With `codes`, cases share the distinct ones."""

    #: Gives values that all have one type in a form with rules, or else None.
    columns_for: list[Callable[[list[Any]], "Many | None"]] = []

    def __init__(self, values: list[Any], codes: Any = None) -> None:
        self.values, self.codes = values, codes

    def take(self, is_kept: Any) -> "Objects":
        if self.codes is None:
            return Objects([self.values[at] for at in np.flatnonzero(is_kept).tolist()])
        codes = self.codes[is_kept]
        is_used = np.bincount(codes, minlength=len(self.values)) > 0
        values = [self.values[at] for at in np.flatnonzero(is_used).tolist()]
        return Objects(values, (np.cumsum(is_used) - 1)[codes])

    def objects(self) -> "Objects":
        return self

    def is_fixed(self) -> bool:
        return set(map(type, self.values)) <= set(SCALARS) or all(map(harmless.is_fixed, self.values))

    def as_column(self) -> Many:
        if len(set(map(type, self.values))) == 1:
            for convert in self.columns_for:
                if (column := convert(self.values)) is not None:
                    return column if self.codes is None else column.take(self.codes)
        return self

    def numbered(self) -> Any:
        return np.arange(len(self.values)) if self.codes is None else self.codes


class Cases:
    def __init__(self, count: int, allowance: float) -> None:
        self._count, self._allowance = count, allowance
        #: Which cases each path that is still to be followed has. None stands for all.
        self._waiting: list[Any] = [None]
        self._narrowings: list[Any] = []
        #: Those of the current path, among all.
        self.positions: Any = None

    def begin_next(self) -> bool:
        if not self._waiting:
            return False
        self.positions, self._narrowings = np.arange(self._count), []
        if (is_kept := self._waiting.pop()) is not None:
            self._narrow(is_kept)
        return True

    def _narrow(self, is_kept: Any) -> None:
        self._narrowings.append(is_kept)
        self.positions = self.positions[is_kept]

    def current(self, value: Any) -> Any:
        """For the cases that are left. A value that was made before any narrowing serves every path."""
        if isinstance(value, Many) and value.step < len(self._narrowings):
            narrowings = self._narrowings[value.step :]
            is_kept = narrowings[0].copy()
            for later in narrowings[1:]:
                is_kept[is_kept.copy()] = later
            return self.made(value.take(is_kept))
        return value

    def made(self, value: Any) -> Any:
        """Marks a value as being for the current cases."""
        if isinstance(value, Many) and value.step != len(self._narrowings):
            value = copy.copy(value)
            value.step = len(self._narrowings)
        return value

    def truth(self, value: Any) -> bool:
        """If the cases disagree, the larger side goes on, and the other waits for its turn."""
        if not isinstance(value, Many):
            return bool(value)
        truths = self.current(value).truths()
        true = np.count_nonzero(truths)
        answer = bool(2 * true >= len(truths))
        if 0 < true < len(truths):
            waiting = np.zeros(self._count, bool)
            waiting[self.positions[truths != answer]] = True
            self._waiting.append(waiting)
            self._narrow(truths == answer)
        return answer

    def has_no_floats(self, value: Any) -> bool:
        values = self.current(value).objects().values if isinstance(value, Many) else [value]
        return not any(isinstance(each, float) for each in values)

    def apply(self, function: Any, *args: Any) -> Any:
        return self.operate(Operation(function, list(args), {}))

    def operate(self, operation: Operation) -> Any:
        function, args, kwargs = operation
        if function is dict and type(args[0]) is tuple and (record := Record.of(self, args[0])):
            return record
        args = [self.current(pack(self, each)) for each in args]
        kwargs = {name: self.current(pack(self, each)) for name, each in kwargs.items()}
        many = [each for each in (*args, *kwargs.values()) if isinstance(each, Many)]
        if not many:
            return function(*args, **kwargs)
        if len(many) > 1 and not _share_codes(many):
            args = [self.made(each.as_column()) if isinstance(each, Many) else each for each in args]
        operation = Operation(function, args, kwargs)
        for each in (*args, *kwargs.values()):
            if isinstance(each, Many) and (result := each.operate(self, operation)) is not NotImplemented:
                return self.made(result)
        return self.made(self.one_by_one(operation))

    def one_by_one(self, operation: Operation) -> Objects:
        """Python itself takes the step, once for each distinct set of arguments."""
        given = [*operation.args, *operation.kwargs.values()]
        found = {at: each.objects() for at, each in enumerate(given) if isinstance(each, Many)}
        codes, columns = aligned(list(found.values()))
        self._allowance -= len(columns[0])
        if self._allowance < 0:
            raise Refused("your function takes too many steps that have no form in column operations")
        parts: dict[int, Iterable[Any]] = {at: repeat(each) for at, each in enumerate(given)}
        parts |= dict(zip(found, columns, strict=True))
        function, count, names = operation.function, len(operation.args), list(operation.kwargs)
        if not names:
            return Objects(list(map(function, *parts.values())), codes)
        rows = zip(*parts.values(), strict=False)
        return Objects(
            [function(*row[:count], **dict(zip(names, row[count:], strict=True))) for row in rows], codes
        )


def _share_codes(many: list[Any]) -> bool:
    return all(type(each) is Objects and each.codes is many[0].codes for each in many)


def aligned(many: list[Objects]) -> tuple[Any, list[list[Any]]]:
    """Codes for the combinations that occur, and each of `many`'s values for those."""
    if _share_codes(many):
        return many[0].codes, [each.values for each in many]
    codes = many[0].numbered()
    for each in many[1:]:
        codes = pd.factorize(codes * len(each.values) + each.numbered())[0]
    examples = np.empty(codes.max() + 1, "intp")
    examples[codes] = np.arange(len(codes))
    return codes, [[each.values[at] for at in each.numbered()[examples].tolist()] for each in many]


def pack(cases: Cases, value: Any) -> Any:
    """A tuple that holds values for many cases becomes a tuple for each case."""
    if type(value) is not tuple or not _holds_many(value):
        return value
    parts = [cases.current(pack(cases, each)) for each in value]
    return cases.made(cases.one_by_one(Operation(lambda *items: items, parts, {})))


def _holds_many(value: Any) -> bool:
    return isinstance(value, Many) or (type(value) is tuple and any(map(_holds_many, value)))


class Record(Many):
    """A dict with the same keys in every case, or a column that `pandas.Series` has made of one."""

    def __init__(self, fields: dict[str, Any], is_a_series: bool = False) -> None:
        self.fields, self.is_a_series = fields, is_a_series

    @staticmethod
    def of(cases: Cases, pairs: tuple[Any, ...]) -> Any:
        if not _holds_many(pairs) or not all(type(pair) is tuple and type(pair[0]) is str for pair in pairs):
            return None
        return cases.made(Record({key: cases.current(pack(cases, value)) for key, value in pairs}))

    def take(self, is_kept: Any) -> "Record":
        fields = {
            key: each.take(is_kept) if isinstance(each, Many) else each for key, each in self.fields.items()
        }
        return Record(fields, self.is_a_series)

    def operate(self, cases: Cases, operation: Operation) -> Any:
        if operation.function is pd.Series and len(operation.args) == 1 and not operation.kwargs:
            return Record(self.fields, is_a_series=True)
        if operation.function is operator.getitem and type(operation.args[1]) is str and not self.is_a_series:
            return self.fields[operation.args[1]]
        return NotImplemented
