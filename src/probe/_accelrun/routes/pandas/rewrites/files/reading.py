"""`read_csv`: the GPU splits the file into text, and each column is then given pandas's values."""

import os
import sys
from typing import Any

import numpy as np

from .....base.traits import as_list, is_on_gpu, on_host
from .....request import Request
from .....route import Kept, Rewritten
from .... import cores
from .. import sides
from ..sides import pd
from . import fields, rows, unzipping
from .chunks import Chunks
from .routes import CHUNKS

HOW = "a reading as text, and pandas's conversions"
#: So many rows are also read as written. They give the labels and the types to expect.
TRIAL_ROWS = 1_000
#: Columns of numbers are converted together, up to so many cells, since each step has a fixed cost.
CELLS_AT_ONCE = 20_000_000
_OF_VALUES = "decimal thousands keep_default_na na_filter true_values false_values engine dayfirst".split()
_OF_LAYOUT = "sep delimiter header names skiprows encoding encoding_errors compression engine".split()


def rewrite(call: Request) -> Rewritten:
    if call.subject is not None:
        return Rewritten(vars(call.subject)[CHUNKS].answer(call), HOW, True)
    options = {name: value for name, value in call.kwargs.items() if name != "filepath_or_buffer"}
    if call.function == "read_table" and options.keys().isdisjoint(("sep", "delimiter")):
        options["sep"] = "\t"
    return Rewritten(read(call.first, options, sys.modules["cudf"]), HOW, True)


def read(path: Any, options: dict[str, Any], library: Any) -> Any:
    """`library` splits rows into text. It is cuDF, and pandas can stand in for it."""
    file = File(path, options, library)
    if options.get("chunksize") or options.get("iterator"):
        return Chunks(file, options).reader
    with file.handles:
        return file.read(options.get("nrows"))


class File:
    def __init__(self, path: Any, options: dict[str, Any], library: Any) -> None:
        self.path, self._library = os.path.expanduser(os.fspath(path)), library
        ignored = ("nrows", "chunksize", "iterator")
        is_in_parts = any(map(options.get, ignored))
        trial_rows = min(
            TRIAL_ROWS, options.get("nrows") or TRIAL_ROWS, options.get("chunksize") or TRIAL_ROWS
        )
        options = self._options = {name: value for name, value in options.items() if name not in ignored}
        self._first_rows = pd.read_csv(self.path, nrows=trial_rows, **options)
        layout = {name: options[name] for name in _OF_LAYOUT if name in options}
        self._labels = list(pd.read_csv(self.path, nrows=0, **layout).columns)
        if options.get("engine") == "python" and (is_in_parts or len(self._labels) == 1):
            raise Kept("pandas's Python engine counts blank lines in its own way")
        picked = options.get("usecols")
        picked = None if picked is None else {self._label(each) for each in picked}
        self._wanted = [label for label in self._labels if picked is None or label in picked]
        index = options.get("index_col")
        self._index = [self._label(each, self._wanted) for each in ([] if index is False else as_list(index))]
        self._separator = options.get("delimiter") or options.get("sep", ",")
        header = options.get("header", "infer")
        self._header_rows = int(header == 0 or (header == "infer" and options.get("names") is None))
        self.handles = pd.io.common.get_handle(
            self.path, "rb", compression=options.get("compression", "infer"), is_text=False
        )
        is_gzip = self.handles.compression["method"] == "gzip"
        self._unpacked = unzipping.in_memory(self.path) if is_gzip and not is_in_parts else None
        encoding = options.get("encoding") or "utf-8"
        self._source = rows.Source(
            self._unpacked or self.handles.handle, encoding, self._separator, len(self._labels)
        )
        self._rows_read = 0

    def _label(self, given: Any, labels: list[Any] | None = None) -> Any:
        return (labels or self._labels)[given] if isinstance(given, int | np.integer) else given

    def read(self, count: int | None) -> Any:
        """None once there are no more rows."""
        source, header, self._header_rows = self._source, self._header_rows, 0
        is_whole = count is None and not (self._options.get("skiprows") or self._rows_read)
        is_packed = self.handles.compression["method"] is not None
        found = None
        if is_whole and (self._unpacked or not is_packed):
            found = source.whole_file(None if is_packed else self.path)
        if found is None:
            source.skip(0 if self._rows_read else self._options.get("skiprows") or 0)
            found = source.rest() if count is None else source.take(count + header)
        may_be_empty = not is_whole or self._first_rows.index.empty
        if may_be_empty and (length := found.counted()) <= header:
            if not self._rows_read:
                raise Kept("the file has no rows")
            return None
        with cores.meanwhile((lambda: length) if may_be_empty else found.counted) as counted:
            frame = self._converted(self._text(found.file, header))
            if len(frame) + header != counted():
                raise Kept("the GPU finds other rows in this file")
        frame.index = sides.library_of(frame).RangeIndex(self._rows_read, self._rows_read + len(frame))
        if self._index:
            frame = frame.set_index(self._index)
            frame.index.names = self._first_rows.index.names
            frame.columns = self._first_rows.columns
        if not self._rows_read:
            self._check(frame)
        self._rows_read += len(frame)
        return frame

    def _text(self, file: Any, header: int) -> dict[Any, Any]:
        names = [f"c{position}" for position in range(len(self._labels))]
        wanted = {label: names[self._labels.index(label)] for label in self._wanted}
        text = self._library.read_csv(
            file,
            sep=self._separator,
            header=None,
            names=names,
            usecols=list(wanted.values()) if len(wanted) < len(names) else None,
            dtype=dict.fromkeys(wanted.values(), "str"),
            na_filter=False,
            compression=None,
        )
        text = sides.unlabelled(text.iloc[header:]) if header else text
        return {
            label: text[name].fillna("") if text[name].hasnans else text[name]
            for label, name in wanted.items()
        }

    def _options_of(self, label: Any) -> dict[str, Any]:
        options = {name: self._options[name] for name in _OF_VALUES if name in self._options}
        for name in ("dtype", "na_values", "date_format"):
            given = self._options.get(name)
            given = given.get(label, given.get(self._labels.index(label))) if type(given) is dict else given
            options |= {} if given is None else {name: given}
        if "na_values" in options and type(self._options["na_values"]) is dict:
            # pandas 2 takes a number in a dict for that number alone, and one in a list for more.
            options["na_values"] = {"a": options["na_values"]}
        dates = self._options.get("parse_dates", "date_format" in options)
        dated = self._index if dates is True else [self._label(each, self._wanted) for each in dates or ()]
        if label in dated:
            return options | {"parse_dates": ["a"]}
        return {name: value for name, value in options.items() if name != "date_format"}

    def _like(self, label: Any) -> Any:
        first = self._first_rows
        is_index = label in self._index
        return pd.Series(first.index.get_level_values(self._index.index(label))) if is_index else first[label]

    def _converted(self, text: dict[Any, Any]) -> Any:
        batches: dict[str, list[Any]] = {}
        for label in text:
            batches.setdefault(repr((self._options_of(label), self._like(label).dtype)), []).append(label)
        made: dict[Any, Any] = {}
        for labels in batches.values():
            reader = fields.Reader(self._options_of(labels[0]), self._block())
            step = max(CELLS_AT_ONCE // len(text[labels[0]]), 1)
            for start in range(0, len(labels), step):
                made |= self._together(
                    reader, {label: text.pop(label) for label in labels[start : start + step]}
                )
        columns = [made[label] for label in self._wanted]
        if not all(map(is_on_gpu, columns)):
            columns = [on_host(column) for column in columns]
        frame = sides.library_of(columns[0]).concat(
            [column.rename(str(at)) for at, column in enumerate(columns)], axis=1
        )
        frame.columns = pd.Index(self._wanted)
        return frame

    def _together(self, reader: fields.Reader, text: dict[Any, Any]) -> dict[Any, Any]:
        """Columns whose first rows have floats are floats. Those with whole numbers are, if all stay so."""
        likes, length = [*map(self._like, text)], len(next(iter(text.values())))
        is_of_numbers = all(like.dtype in ("int64", "float64") and like.notna().any() for like in likes)
        has_first_rows = not self._rows_read and length >= len(self._first_rows)
        if len(text) > 1 and is_of_numbers and (has_first_rows or likes[0].dtype == "int64"):
            joined = reader.numbers(self._library.concat(list(text.values()), ignore_index=True))
            if joined is not None and joined.dtype == likes[0].dtype:
                parts = (joined.iloc[at * length : (at + 1) * length] for at in range(len(text)))
                return dict(zip(text, map(sides.unlabelled, parts), strict=True))
        return {label: reader.column(text[label], like) for label, like in zip(text, likes, strict=True)}

    def _block(self) -> int | None:
        """How many rows pandas takes at a time: the largest power of two below 2**20 cells."""
        if self._options.get("low_memory") is False or self._options.get("engine") == "python":
            return None
        return 1 << max(((1 << 20) // len(self._labels) - 1).bit_length() - 1, 0)

    def _check(self, frame: Any) -> None:
        """A safety net. What follows the first rows may have turned their whole numbers into floats."""
        expected, found = self._first_rows, on_host(frame.head(len(self._first_rows)))
        expected = expected.head(len(found))
        pairs = [(expected.index.to_frame(), found.index.to_frame()), (expected, found)]
        is_same = list(expected.columns) == list(found.columns) and all(
            _are_alike(theirs.iloc[:, at], ours.iloc[:, at])
            for theirs, ours in pairs
            if not theirs.equals(ours)
            for at in range(theirs.shape[1])
        )
        if not is_same:
            raise Kept("the GPU reads this file's first rows in another way")


def _are_alike(expected: Any, found: Any) -> bool:
    if expected.dtype.kind in "biuf" and sides.is_text(found):
        return True
    is_present = expected.notna().to_numpy()
    return (
        bool(np.array_equal(is_present, found.notna()))
        and expected[is_present].tolist() == found[is_present].tolist()
    )
