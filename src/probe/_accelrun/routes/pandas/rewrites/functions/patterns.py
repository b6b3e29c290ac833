"""Spells a regular expression so that every engine reads it as Python does, on printable ASCII.

Each set of characters is written out. What is left are sequences, greedy repeats, groups and anchors.
"""

import functools
import re
import sys
from typing import Any

_PARSER: Any = sys.modules.get("re._parser") or sys.modules["sre_parse"]
_COMPILER: Any = sys.modules.get("re._compiler") or sys.modules["sre_compile"]
PRINTABLE = "".join(map(chr, range(32, 127)))
_SINGLE = ("LITERAL", "NOT_LITERAL", "ANY", "IN")
MOST_REPEATS = 50


class _Unusual(Exception):
    pass


def escaped(text: str) -> str:
    """The GPU misreads a character's number, such as `\\x60`, within brackets."""
    return "".join(each if each.isalnum() else f"\\{each}" for each in text)


@functools.lru_cache(maxsize=256)
def spelt(pattern: re.Pattern[str], only_tests: bool, group: int | None = None) -> str | None:
    """None where that can't be done. Only `group` captures, and 0 stands for the whole match.

    With `only_tests`, it does not matter which of several matches is found, so there may be alternatives.
    """
    parsed = _PARSER.parse(pattern.pattern, pattern.flags)

    def sequence(items: Any) -> str:
        return "".join(part(code.name, value, (code, value)) for code, value in items)

    def part(name: str, value: Any, item: Any) -> str:
        if name in _SINGLE:
            return _set_of(_COMPILER.compile(_PARSER.SubPattern(parsed.state, [item]), pattern.flags))
        if name == "MAX_REPEAT" and len(value[2]) == 1 and value[2][0][0].name in _SINGLE:
            return _repeated(sequence(value[2]), *value[:2])
        if name == "SUBPATTERN" and not value[1] and not value[2]:
            is_captured = group is not None and value[0] == group
            return f"({sequence(value[3])})" if is_captured else f"(?:{sequence(value[3])})"
        if name == "BRANCH" and only_tests and all(each.getwidth()[0] for each in value[1]):
            return f"(?:{'|'.join(map(sequence, value[1]))})"
        raise _Unusual

    items = list(parsed)
    start = "^" if items and str(items[0][1]).startswith("AT_BEGINNING") else ""
    end = "$" if items and str(items[-1][1]).startswith("AT_END") else ""
    try:
        middle = sequence(items[len(start) : len(items) - len(end)])
    except _Unusual:
        return None
    # Engines differ on matches of no length.
    return start + (f"({middle})" if group == 0 else middle) + end if parsed.getwidth()[0] else None


def _set_of(single: re.Pattern[str]) -> str:
    runs = [found.group() for found in re.finditer("[^\0]+", _marked(single))]
    if not runs:
        raise _Unusual
    return "[" + "".join(escaped(run[0]) + ("-" + escaped(run[-1]) if run[1:] else "") for run in runs) + "]"


def _marked(single: re.Pattern[str]) -> str:
    return "".join(each if single.match(each) else "\0" for each in PRINTABLE)


def _repeated(single: str, least: int, most: int) -> str:
    is_endless = most == _PARSER.MAXREPEAT
    if (least if is_endless else most) > MOST_REPEATS:
        raise _Unusual
    return single * least + (f"{single}*" if is_endless else f"{single}?" * (most - least))
