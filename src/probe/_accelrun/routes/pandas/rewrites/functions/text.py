"""Text in a column of cuDF's or of Arrow's, whose methods agree with Python's on printable ASCII."""

import operator
import re
from typing import Any

from .....base.traits import on_host
from .. import sides
from ..sides import pd
from . import patterns
from .many import Cases, Many, Objects, Operation
from .numbers import Numbers

#: The sides treat any other character, and a gap, in their own ways.
NOT_PRINTABLE = "[^ -~]"
_TESTS = {
    "isdigit": "0-9",
    "isnumeric": "0-9",
    "isdecimal": "0-9",
    "isalpha": "a-zA-Z",
    "isalnum": "0-9a-zA-Z",
}
_SEARCHES = ("search", "match", "fullmatch", "sub", "findall")
MOST_PARTS = 20


def _is_printable(value: Any) -> bool:
    return type(value) is str and not re.search(NOT_PRINTABLE, value)


def _numbers(column: Any) -> Numbers:
    values = on_host(column).to_numpy()
    return Numbers(values if values.dtype == bool else values.astype("int64"))


class _OfText(Many):
    """What is worked out from a column of text only once it is known how it is used."""

    def __init__(self, column: Any) -> None:
        self.column = column

    def take(self, is_kept: Any) -> "_OfText":
        taken = object.__new__(type(self))
        vars(taken).update(vars(self), column=self.column[is_kept].reset_index(drop=True))
        return taken

    def objects(self) -> Objects:
        codes, values = sides.distinct(self.column)
        return Objects([*map(self.from_text, values.tolist())], sides.codes_on_host(codes, len(values)))

    def from_text(self, text: str) -> Any:
        return text

    def _has(self, pattern: str) -> Numbers:
        return _numbers(self.column.str.contains(pattern, regex=True))

    def _extracted(self, pattern: str) -> "Text":
        """The caller knows that every value matches. The GPU can give a gap for an empty group."""
        return Text(self.column.str.extract(pattern, expand=False).fillna(""))


class Text(_OfText):
    def truths(self) -> Any:
        return _numbers(self.column.str.len()).truths()

    def example(self) -> str:
        return ""

    def operate(self, cases: Cases, operation: Operation) -> Any:
        function, args, kwargs = operation
        if function in (pd.isna, pd.notna, type) or (
            function is isinstance and not isinstance(args[1], Many)
        ):
            return function("", *args[1:])
        if function is operator.add or function in (operator.eq, operator.ne):
            if not all(isinstance(each, Text) or _is_printable(each) for each in args):
                return NotImplemented
            result = function(*(getattr(each, "column", each) for each in args))
            return Text(result) if function is operator.add else _numbers(result)
        if kwargs.keys() - {"flags"} or sum(isinstance(each, Many) for each in args) != 1:
            return NotImplemented
        if search := _search_in(operation):
            return self._search(*search)
        if kwargs or args[0] is not self:
            return self._is_in(args[0]) if function is operator.contains else NotImplemented
        if operation.method:
            return self._method(operation.method, *args[1:])
        return self._function(function, *args[1:])

    def _is_in(self, items: Any) -> Any:
        is_plain = type(items) in (tuple, list, set, frozenset, dict) and all(
            type(each) is str for each in items
        )
        return _numbers(self.column.isin(list(items))) if is_plain and items else NotImplemented

    def _function(self, function: Any, *args: Any) -> Any:
        strings = self.column.str
        if (function is str and not args) or (function is format and args == ("",)):
            return self
        if function is len:
            return _numbers(strings.len())
        if function in (operator.is_, operator.is_not):
            return function is operator.is_not
        if function is operator.contains and args[0] and _is_printable(args[0]):
            return _numbers(strings.contains(args[0], regex=False))
        if function is not operator.getitem:
            return NotImplemented
        key = args[0]
        if type(key) is int and _numbers(strings.len()).array.min() >= (key + 1 if key >= 0 else -key):
            key = slice(key, key + 1 or None)
        is_plain = (
            type(key) is slice and key.step is None and {type(key.start), type(key.stop)} <= {int, type(None)}
        )
        return Text(strings.slice(key.start, key.stop).fillna("")) if is_plain else NotImplemented

    def _method(self, name: str, *args: Any) -> Any:
        strings = self.column.str
        if not all(each and _is_printable(each) for each in args[:1]) or not all(map(_is_printable, args)):
            return NotImplemented
        if name in ("lower", "upper") and not args:
            return Text(getattr(strings, name)())
        if name in _TESTS and not args:
            return self._has(f"^[{_TESTS[name]}]+$")
        if name in ("strip", "lstrip", "rstrip") and len(args) < 2:
            return Text(getattr(strings, name)(args[0] if args else " ").fillna(""))
        if name in ("startswith", "endswith") and len(args) == 1:
            return _numbers(getattr(strings, name)(args[0]))
        if name == "count" and len(args) == 1:
            return _numbers(strings.count(patterns.escaped(args[0])))
        if name == "replace" and len(args) == 2:
            return Text(strings.replace(*args, regex=False))
        if name == "split" and len(args) < 2 and len("".join(args)) < 2:
            return _Parts(self.column, args[0] if args else None)
        return NotImplemented

    def _search(self, name: str, pattern: re.Pattern[str], others: list[Any]) -> Any:
        if name in ("search", "match", "fullmatch") and not others:
            found = _Match(self.column, pattern, name)
            return found if found.spelt(only_tests=True) else NotImplemented
        spelt = patterns.spelt(pattern, only_tests=False)
        if spelt is None or spelt[0] == "^":
            return NotImplemented
        if name == "sub" and len(others) == 1 and _is_printable(others[0]) and "\\" not in others[0]:
            return Text(self.column.str.replace(spelt, others[0], regex=True))
        return _Matches(self.column, pattern, spelt) if name == "findall" and not others else NotImplemented


def _search_in(operation: Operation) -> tuple[str, re.Pattern[str], list[Any]] | None:
    """For a function of `re`, or a pattern's method, whose last argument is the text."""
    function, (pattern, *others), kwargs = operation
    name = operation.method or getattr(function, "__name__", "")
    if name not in _SEARCHES or not others or not isinstance(others.pop(), Text):
        return None
    if function is getattr(re, name) and isinstance(pattern, str | re.Pattern):
        pattern = re.compile(pattern, **kwargs)
    return (
        (name, pattern, others) if isinstance(pattern, re.Pattern) and type(pattern.pattern) is str else None
    )


class _Parts(_OfText):
    """What `split` gives, for a separator of one character or for spaces."""

    def __init__(self, column: Any, separator: str | None) -> None:
        self.column, self._separator = column, separator

    def from_text(self, text: str) -> list[str]:
        return text.split(self._separator)

    def is_fixed(self) -> bool:
        return False

    def _count(self) -> Numbers:
        if self._separator is None:
            return _numbers(self.column.str.count("[^ ]+"))
        return Numbers(_numbers(self.column.str.count(patterns.escaped(self._separator))).array + 1)

    def operate(self, cases: Cases, operation: Operation) -> Any:
        if operation.function is len:
            return self._count()
        at = operation.args[-1]
        if operation.function is not operator.getitem or type(at) is not int or not -1 <= at < MOST_PARTS:
            return NotImplemented
        if self._count().array.min() <= max(at, 0):
            return NotImplemented
        if self._separator is None:
            return self._extracted("([^ ]+) *$" if at < 0 else "^ *" + "[^ ]+ +" * at + "([^ ]+)")
        separator = patterns.escaped(self._separator)
        part, padded = f"[^{separator}]*", Text(self._separator + self.column)
        # With a separator in front, no match is empty.
        before = separator if at < 0 else f"^{separator}" + f"{part}{separator}" * at
        return padded._extracted(f"{before}({part})" + "$" * (at < 0))


class _Match(_OfText):
    """What a search gives: a match or None."""

    def __init__(self, column: Any, pattern: re.Pattern[str], search: str) -> None:
        self.column, self._pattern, self._search = column, pattern, search

    def from_text(self, text: str) -> Any:
        return getattr(self._pattern, self._search)(text)

    def spelt(self, only_tests: bool, group: int | None = None) -> str | None:
        spelt = patterns.spelt(self._pattern, only_tests, group)
        if spelt and self._search != "search":
            spelt = "^" + spelt.removeprefix("^")
        return spelt.removesuffix("$") + "$" if spelt and self._search == "fullmatch" else spelt

    def truths(self) -> Any:
        return self._has(str(self.spelt(only_tests=True))).array

    def operate(self, cases: Cases, operation: Operation) -> Any:
        function, (first, *others), kwargs = operation
        if function is bool or (function in (operator.is_, operator.is_not) and others == [None]):
            return Numbers(self.truths() != (function is operator.is_))
        if (
            (operation.method == "group" or function is operator.getitem)
            and first is self
            and len(others) < 2
        ):
            group = others[0] if others else 0
            group = self._pattern.groupindex.get(group) if type(group) is str else group
            is_known = type(group) is int and 0 <= group <= self._pattern.groups
            if is_known and (spelt := self.spelt(False, group)) and self.truths().all():
                return self._extracted(spelt)
        return NotImplemented


class _Matches(_OfText):
    """What `findall` gives."""

    def __init__(self, column: Any, pattern: re.Pattern[str], spelt: str) -> None:
        self.column, self._pattern, self._spelt = column, pattern, spelt

    def from_text(self, text: str) -> list[Any]:
        return self._pattern.findall(text)

    def is_fixed(self) -> bool:
        return False

    def operate(self, cases: Cases, operation: Operation) -> Any:
        return _numbers(self.column.str.count(self._spelt)) if operation.function is len else NotImplemented
