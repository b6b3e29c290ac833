"""Text, and regular expressions."""

import re
from typing import Any

from ....base.traits import any_has, each_column, has, has_gaps, has_nullable, is_on_gpu
from ....guards import Guard
from ....request import Request

_SEARCHES = "contains,match,fullmatch,count,findall,extract,replace,split,rsplit"
#: The characters that the GPU and pandas treat alike: printable ASCII and, for case, most of Latin-1.
_PLAIN, _PLAIN_IN_CASE = "\t -~", "\t\n -´¶-Þà-þ"


def _has_more_than(characters: str, call: Request) -> bool:
    return has(call.data, "text") and bool(call.data.str.contains(f"[^{characters}]", na=False).any())


def _pattern(call: Request) -> str:
    """The call's regular expression, or nothing if it is to match plain text."""
    given, regex = call.arg("pat"), call.arg("regex")
    text = getattr(given, "pattern", given)
    is_plain = regex is False or (
        call.method in ("split", "rsplit") and regex is None and len(text or "") < 2
    )
    return text if isinstance(text, str) and not is_plain else ""


def _is_read_otherwise(call: Request) -> bool:
    pattern = _pattern(call)
    if "[:" in pattern or "[^\\W" in pattern:
        return True
    if not pattern or call.method in ("contains", "match", "fullmatch", "extract"):
        return bool(call.arg("pat") == "")
    compiled = re.compile(pattern)
    if call.method == "count" and re.search(r"\\b|(?<!\[)\^", pattern):
        return True
    return compiled.fullmatch("") is not None or (call.method.endswith("split") and compiled.groups > 0)


def _without_gaps(call: Request, result: Any) -> Any:
    return each_column(result, lambda column: column.fillna(call.method.strip("_") == "ne"))


GUARDS = [
    Guard(
        "{Series,DataFrame}.{__eq__,__ne__,__lt__,__le__,__gt__,__ge__,eq,ne,lt,le,gt,ge,between}",
        when=lambda call: any_has(call.operands(), "text") and not any(map(has_nullable, call.operands())),
        mend=_without_gaps,
        why="on the GPU, comparing missing text gives a gap, so that filters lose rows",
        example="df[kn != 'p']",
    ),
    Guard(
        "str.*",
        when=lambda call: has_nullable(call.data),
        why="on the GPU, the `string` type gives results of other types",
        example="s.astype('string').str.len()",
    ),
    Guard(
        "str.*",
        when=lambda call: has(call.data, "category"),
        why="on the GPU, text from categories has another type",
        example="cu.str.upper()",
    ),
    Guard(
        "str.{contains,match,fullmatch,startswith,endswith,istitle}",
        when=lambda call: (
            (str(call.data.dtype) == "object" or call.method == "istitle") and has_gaps(call.data)
        ),
        why="the GPU gives another answer for missing text",
        example="s.str.istitle()",
    ),
    Guard(
        "str.{get,__getitem__}",
        when=lambda call: is_on_gpu(call.data) and type(call.data.dtype).__name__ == "ListDtype",
        mend=lambda call, result: result.astype("object") if has(result, "text") else result,
        why="on the GPU, an item of a list has another type",
        example="s.str.split().str[1]",
    ),
    Guard(
        "str.replace",
        when=lambda call: "regex" not in call.kwargs and re.escape(call.arg("pat")) != call.arg("pat"),
        mend=lambda call, _: call.subject.replace(*call.args, **call.kwargs, regex=False),
        why="unless it is told otherwise, the GPU takes the text for a regular expression",
        example="rep('$1.50').str.replace('$', '')",
    ),
    Guard(
        "str.replace",
        when=lambda call: _pattern(call) and "\\" in str(call.arg("repl")),
        why="the GPU inserts `\\1` as it stands",
        example="s.str.replace(r'(\\d)', r'\\1x', regex=True)",
    ),
    Guard(
        f"str.{{{_SEARCHES}}}",
        when=_is_read_otherwise,
        why="the GPU reads this regular expression in another way",
        example="s.str.replace('a*', '-', regex=True)",
    ),
    Guard(
        f"str.{{{_SEARCHES}}}",
        when=lambda call: re.search(r"\\[wWdDsSbB]|\$", _pattern(call)) and _has_more_than(_PLAIN, call),
        why="outside plain ASCII, `\\w`, `\\d`, `\\s`, `\\b` and `$` match other characters on the GPU",
        example="u.str.contains(r'^\\w+$')",
    ),
    Guard(
        "str.{strip,lstrip,rstrip,split,rsplit,isdigit,isspace}",
        when=lambda call: not call.arg("to_strip") and not call.arg("pat") and _has_more_than(_PLAIN, call),
        why="outside plain ASCII, the GPU takes other characters for spaces and digits",
        example="u.str.strip()",
    ),
    Guard(
        "str.{upper,lower,swapcase,title,capitalize}",
        when=lambda call: _has_more_than(_PLAIN_IN_CASE, call),
        why="the GPU changes the case of some letters, such as ß and Σ, in another way",
        example="rep('straße', 'ΟΔΟΣ').str.upper()",
    ),
    Guard(
        "str.{len,count,find,rfind}",
        when=lambda call: str(call.data.dtype) != "string",
        mend=lambda call, result: result.astype("float64" if result.hasnans else "int64"),
        why="the GPU's result has so few bits that arithmetic on it overflows",
        example="s.str.len() * 10**9",
    ),
    Guard(
        "str.cat",
        when=lambda call: call.arg("others") is None and has_gaps(call.data),
        why="the GPU writes a separator for a gap at the end",
        example="rep('a', None).str.cat(sep='|')",
    ),
]
