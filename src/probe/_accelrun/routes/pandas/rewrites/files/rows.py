"""Finds the rows in a CSV file's bytes, and makes sure that every parser would find the same ones.

That holds where each row has the same number of fields, and a quote only opens a field, closes one or
doubles another. Anything else is left to pandas, wherever in the file it is.
"""

import codecs
import functools
import io
import mmap
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from .....route import Kept
from .... import cores

QUOTE, NEWLINE, RETURN = b'"\n\r'
#: So many bytes are read at a time, and so many are one thread's task.
BLOCK, SLICE = 16 << 20, 2 << 20


class Scan(NamedTuple):
    #: The position of each newline that ends a row, and how many separators come before it.
    ends: Any
    separators: Any


def _marks(data: Any, part: slice, separator: int, is_in_quotes: bool) -> tuple[Any, Any, int]:
    """`data` goes on for one byte on either side of `part`, except at the file's two ends."""
    piece = data[part]
    at = np.flatnonzero((piece == separator) | (piece <= RETURN) | (piece == QUOTE))
    marks = piece[at]
    if not marks.all():
        raise Kept("the file holds a zero byte")
    is_quote = marks == QUOTE
    if is_in_quotes or is_quote.any():
        is_within = np.logical_xor.accumulate(is_quote) ^ is_in_quotes
        beside = np.where(is_within, at - 1, at + 1)[is_quote] + part.start
        neighbours = data[beside[(beside >= 0) & (beside < len(data))]]
        if not np.isin(neighbours, [separator, QUOTE, NEWLINE, RETURN]).all():
            raise Kept("the file has a quote in the middle of a field, which the GPU reads in another way")
        at, marks = at[~is_within], marks[~is_within]
    after_returns = at[marks == RETURN] + part.start + 1
    if (data[after_returns[after_returns < len(data)]] != NEWLINE).any():
        raise Kept("the file has a carriage return on its own, which the GPU reads in another way")
    is_end, is_separator = marks == NEWLINE, marks == separator
    counted = is_end[is_end | is_separator]
    return (
        at[is_end] + part.start,
        np.flatnonzero(counted) - np.arange(counted.sum()),
        int(is_separator.sum()),
    )


def scan(content: Any, separator: int, is_whole: bool) -> Scan:
    """`content` begins at a row's start. If it is the whole rest of the file, its end closes a row too."""
    data = np.frombuffer(content, "uint8")
    parts = [slice(start, start + SLICE) for start in range(0, len(data), SLICE)]
    quotes = np.cumsum([0, *cores.in_threads(lambda part: np.count_nonzero(data[part] == QUOTE), parts)])
    if is_whole and quotes[-1] % 2:
        raise Kept("the file has a quote that is never closed")
    tasks = list(zip(parts, quotes % 2 == 1, strict=False))
    found = list(cores.in_threads(lambda task: _marks(data, task[0], separator, task[1]), tasks))
    totals = np.cumsum([0, *(total for _, _, total in found)])
    ends = [each[0] for each in found]
    separators = [each[1] + before for each, before in zip(found, totals, strict=False)]
    if is_whole and len(data) and data[-1] != NEWLINE:
        ends, separators = [*ends, [len(data)]], [*separators, totals[-1:]]
    return Scan(*(np.concatenate([np.empty(0, "intp"), *each]) for each in (ends, separators)))


def _newlines(content: Any) -> int:
    return int(np.count_nonzero(np.frombuffer(content, "uint8") == NEWLINE))


class Rows(NamedTuple):
    """Whole rows of a file, in UTF-8."""

    #: A path, or a file in memory.
    file: Any
    #: Checks them, and says how many are not blank. The GPU need not wait for that.
    counted: Callable[[], int]


class Source:
    """Hands out a file's rows in order. It holds no more of them than it is asked for."""

    def __init__(self, file: Any, encoding: str, separator: str, width: int) -> None:
        self._file, self._separator, self._width = file, ord(separator), width
        self._is_utf_8 = codecs.lookup(encoding).name in ("utf-8", "utf-8-sig")
        self._decoder = codecs.getincrementaldecoder(encoding)()
        self._is_ascii_alike = (
            self._is_utf_8
            or bytes(range(128)).decode(encoding, "replace").isascii()
            and "a".encode(encoding) == b"a"
        )
        self._held, self._is_at_start, self.has_ended = bytearray(), True, False

    def _read(self) -> bytes:
        block = self._file.read(BLOCK)
        self.has_ended = not block
        if not (self._is_ascii_alike and block.isascii() and not self._decoder.getstate()[0]):
            text = self._decoder.decode(block, final=self.has_ended)
            block = block if self._is_utf_8 else text.encode()
        is_at_start, self._is_at_start = self._is_at_start, False
        return block.removeprefix(codecs.BOM_UTF8) if is_at_start else block  # type: ignore[no-any-return]

    def skip(self, lines: int) -> None:
        """Blank ones count, as they do for `skiprows`."""
        if lines:
            while self._held.count(b"\n") < lines and not self.has_ended:
                self._held += self._read()
            skipped = b"\n".join(self._held.split(b"\n", lines)[:lines])
            if b'"' in skipped or b"\r" in skipped.replace(b"\r\n", b"").removesuffix(b"\r"):
                raise Kept("the lines that it skips hold a quote, which the GPU reads in another way")
            del self._held[: len(skipped) + 1]

    def take(self, wanted: int) -> Rows:
        """So many rows, or as many as are left."""
        lines, needed = _newlines(self._held), wanted
        while True:
            while not self.has_ended and lines < needed:
                block = self._read()
                self._held += block
                lines += _newlines(block)
            found = scan(self._held, self._separator, self.has_ended)
            ends = self._ends_of_rows(self._held, found, wanted)
            if self.has_ended or len(ends) == wanted:
                break
            needed = 2 * lines
        end = ends[-1] + 1 if len(ends) else len(self._held)
        content = io.BytesIO(memoryview(self._held)[:end])
        self._held = self._held[end:]
        return Rows(content, ends.__len__)

    def rest(self) -> Rows:
        content = io.BytesIO()
        content.write(self._held)
        self._held = bytearray()
        while not self.has_ended:
            content.write(self._read())
        content.seek(0)
        return Rows(content, functools.partial(self._count, content.getbuffer()))

    def _count(self, content: Any) -> int:
        return len(self._ends_of_rows(content, scan(content, self._separator, is_whole=True), None))

    def whole_file(self, path: str | None) -> Rows | None:
        """For a file that the GPU can read as it is. With no path, it lies in memory."""
        if not self._is_utf_8:
            return None
        content = (
            mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_READ) if path else self._file.getbuffer()
        )
        if content[:3] == codecs.BOM_UTF8:
            return None
        data = np.frombuffer(content, "uint8")
        parts = [data[start : start + SLICE] for start in range(0, len(data), SLICE)]
        for part, highest in zip(parts, cores.in_threads(np.max, parts), strict=True):
            if highest > 127 or self._decoder.getstate()[0]:
                self._decoder.decode(part.tobytes(), final=part is parts[-1])
        self.has_ended = True
        return Rows(path or self._file, functools.partial(self._count, content))

    def _ends_of_rows(self, content: Any, found: Scan, wanted: int | None) -> Any:
        data, ends = np.frombuffer(content, "uint8"), found.ends
        starts, fields = np.concatenate([[0], ends + 1])[:-1], np.diff(found.separators, prepend=0) + 1
        short = np.flatnonzero(ends - starts < 2)
        blank = short[
            (ends[short] == starts[short]) | (data[np.minimum(starts[short], len(data) - 1)] == RETURN)
        ]
        ends, starts, fields = (
            (np.delete(each, blank) if len(blank) else each)[:wanted] for each in (ends, starts, fields)
        )
        if (fields != self._width).any():
            raise Kept(
                "the file has a row with too few or too many fields, which the GPU reads in another way"
            )
        if self._width == 1 and np.isin(data[starts], list(b" \t")).any():
            raise Kept("the file has a line that begins with a space, which the GPU reads in another way")
        return ends
