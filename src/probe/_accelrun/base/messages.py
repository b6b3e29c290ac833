"""An exception in words that are safe to share: its message may quote the user's data, and a report may not.

A word stays if it is in the source of the library's functions that raised the exception, or is one that
compiled code commonly uses. Any other is taken for a value, and becomes `…`.
"""

import dis
import functools
import re
from types import CodeType, TracebackType

from . import interruptions
from .journal import REASON_LENGTH, shorten

_COMMON = frozenset(
    """a an and any are argument array as at attribute axis base be been bool bounds but by bytes
    can cannot cast category class column columns compare contain convert could data date datetime
    dict did division does dtype duplicate empty error expected fail failed file float for format
    found from function got has have in index int integer into invalid is it key large length list
    literal match missing mixed must name nan no non none not null number numeric object of on only
    or out overflow parse position range shape should str string support supported t than that the
    this time to too type types unable unexpected unknown unsupported value values was when with
    zero""".split()
)
_TYPE = re.compile(r"(u?int|float|complex|datetime|timedelta)\d+|ns|us|ms|cudaError\w+|CUDA_\w+")
#: CUDA, and the libraries on top of it, tell of themselves.
_OF_THE_GPU = re.compile(r"[A-Z]+ failure at|CUDA error|Fatal CUDA|std::bad_alloc|cudaError")
#: A longer constant is a docstring, whose examples could be anyone's values.
_LONGEST_MESSAGE = 400
_RAISE = dis.opmap["RAISE_VARARGS"]


def describe(error: BaseException | None) -> str:
    with interruptions.errors_ignored():
        return shorten(type(error).__name__, without_data(error, str(error)))
    return type(error).__name__


def quote(error: BaseException) -> str:
    """The whole message, for an exception that none of the user's data has reached."""
    with interruptions.errors_ignored():
        return shorten(type(error).__name__, str(error)[: 4 * REASON_LENGTH])
    return type(error).__name__


def without_data(error: BaseException | None, text: str) -> str:
    """`text` is the error's message, or a part of it."""
    text = text[: 4 * REASON_LENGTH]
    if error is None or isinstance(error, (ImportError, MemoryError)) or _OF_THE_GPU.match(text):
        return text
    frames = _frames(error)
    if type(error) in (TypeError, AttributeError, NameError) and frames and _is_pythons_own(frames[-1]):
        return text
    frames += _frames(error.__cause__ or error.__context__)
    return _masked(text, tuple(entry.tb_frame.f_code for entry in frames))


def _frames(error: BaseException | None) -> list[TracebackType]:
    entries, entry = [], error and error.__traceback__
    while entry:
        entries.append(entry)
        entry = entry.tb_next
    return entries[-4:]


def _is_pythons_own(entry: TracebackType) -> bool:
    """The interpreter's complaints name types and attributes."""
    code = entry.tb_frame.f_code
    return code.co_filename.endswith(".py") and code.co_code[entry.tb_lasti] != _RAISE


@functools.lru_cache(maxsize=256)
def _masked(text: str, codes: tuple[CodeType, ...]) -> str:
    known = _COMMON.union(*map(_words_of, codes))

    def shown(found: re.Match[str]) -> str:
        words = re.findall(r"\w+", found[0])
        return found[0] if all(word.lower() in known or _TYPE.fullmatch(word) for word in words) else "…"

    return re.sub(r"…([^\w\[\](){}]*…)+", "…", re.sub(r"\w(?:[^\s,;()\[\]{}=]*\w)?", shown, text))


@functools.lru_cache(maxsize=256)
def _words_of(code: CodeType) -> frozenset[str]:
    if not re.search(r"/(site-packages|dist-packages|_accelrun|python3\.\d+)/", code.co_filename):
        return frozenset()
    texts = [text for text in code.co_consts if isinstance(text, str) and len(text) <= _LONGEST_MESSAGE]
    return frozenset(
        re.findall(r"\w+", " ".join([*texts, code.co_name, *code.co_varnames, *code.co_names]).lower())
    )
