"""`to_csv` with pandas's very bytes. Arrow spells whole columns, in a thread for each core."""

import csv
import io
import os
import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .....base.traits import is_frame, is_on_gpu, kind, on_host
from .....request import Request
from .....route import CannotBeRepeated, Refused, Rewritten
from .... import cores
from .. import sides
from ..sides import pd

HOW = "whole columns spelt on all cores"
#: pandas spells so many cells at a time, and gives the times among them as many digits as any of them needs.
CELLS_OF_A_CHUNK = 100_000
OF_THE_FILE = ("encoding", "errors", "compression", "storage_options")
#: Between these sizes, Arrow and NumPy both write a float without an exponent.
_POSITIONAL = {4: (1.1e-4, 1e6), 8: (1.1e-4, 1e10)}
Speller = Callable[[slice], Any]


def rewrite(call: Request) -> Rewritten:
    options = {name: value for name, value in call.kwargs.items() if name != "path_or_buf"}
    frame = call.data if is_frame(call.data) else call.data.to_frame()
    frame = frame if options.get("columns") is None else frame[list(options["columns"])]
    layout = {name: value for name, value in options.items() if name not in (*OF_THE_FILE, "mode", "columns")}
    header = on_host(frame.head(0)).to_csv(None, **layout)
    table = _Table(frame, options)
    trial = on_host(frame.head(min(table.chunk_rows, 20)))
    if "".join(_Table(trial, options).pieces()) != trial.to_csv(None, **{**layout, "header": False}):
        raise Refused("its text differed from pandas's on a sample")
    if call.first is None:
        return Rewritten(header + "".join(table.pieces()), HOW)
    how = {name: options[name] for name in OF_THE_FILE if name in options}
    with pd.io.common.get_handle(
        call.first, options.get("mode", "w"), **{"compression": "infer", **how}
    ) as file:
        try:
            file.handle.write(header)
            for piece in table.pieces():
                file.handle.write(piece)
        except Exception as error:
            if isinstance(call.first, str | os.PathLike) and options.get("mode", "w") == "w":
                raise
            raise CannotBeRepeated from error
    return Rewritten(None, HOW)


class _Table:
    def __init__(self, frame: Any, options: dict[str, Any]) -> None:
        self._options, self._rows = options, len(frame)
        self._separator, self._gap = options.get("sep", ","), options.get("na_rep", "")
        self._newline = options.get("lineterminator") or os.linesep
        self.chunk_rows = options.get("chunksize") or max(CELLS_OF_A_CHUNK // frame.shape[1], 1)
        self._special = [each for each in f'{self._separator}"\r\n\0{self._newline}' if self._is_quoted(each)]
        if any(each in self._gap for each in self._special):
            raise Refused("its text for a gap needs quotes")
        numbered = sides.unlabelled(frame)
        numbered.columns = range(frame.shape[1])
        self._spellers = self._of_index(frame.index) if options.get("index", True) else []
        self._spellers += [self._of_column(numbered[at]) for at in range(frame.shape[1])]

    def _is_quoted(self, character: str) -> bool:
        """That differs between Python's versions."""
        line = io.StringIO(newline="")
        if character != "\0":
            csv.writer(line, delimiter=self._separator, lineterminator=self._newline).writerow(
                [f"a{character}"]
            )
        return line.getvalue().startswith('"')

    def pieces(self) -> Any:
        step = self.chunk_rows * max(CELLS_OF_A_CHUNK // (self.chunk_rows * len(self._spellers)), 1)
        return cores.in_threads(
            self._lines, [slice(start, start + step) for start in range(0, self._rows, step)]
        )

    def _lines(self, rows: slice) -> str:
        cells = [spell(rows).cast(pa.string()).fill_null(self._gap) for spell in self._spellers]
        if len(cells) == 1:
            cells[0] = pc.if_else(pc.equal(cells[0], ""), '""', cells[0])
        cells[-1] = pc.binary_join_element_wise(cells[-1], "", self._newline)
        lines = pc.binary_join_element_wise(*cells, self._separator)
        offsets = np.frombuffer(lines.buffers()[1], "int32")
        return str(
            memoryview(lines.buffers()[2])[offsets[lines.offset] : offsets[lines.offset + len(lines)]],
            "utf-8",
        )

    def _of_index(self, index: Any) -> list[Speller]:
        if index.nlevels == 1:
            if kind(index.dtype) in ("time", "zoned") and self._options.get("date_format"):
                raise Refused("it gives an index of times a format")
            return [self._of_column(sides.unlabelled(index.to_series()))]
        index = on_host(index).remove_unused_levels()
        return [
            self._of_distinct(level, codes) for level, codes in zip(index.levels, index.codes, strict=True)
        ]

    def _of_column(self, column: Any) -> Speller:
        if sides.is_text(column) or isinstance(column.dtype, pd.StringDtype):
            text = (
                column.to_arrow()
                if is_on_gpu(column)
                else pa.array(column, pa.large_string(), from_pandas=True)
            )
            text = text.combine_chunks() if isinstance(text, pa.ChunkedArray) else text
            return lambda rows: self._quoted(text[rows])
        column = on_host(column)
        letter = column.dtype.kind if isinstance(column.dtype, np.dtype) else None
        if letter in ("i", "u"):
            return lambda rows: pa.array(column.to_numpy()[rows])
        if (
            letter == "f"
            and column.dtype.itemsize in _POSITIONAL
            and (speller := self._of_floats(column.to_numpy()))
        ):
            return speller
        if letter == "M" and not self._options.get("date_format"):
            return self._of_times(column.to_numpy())
        is_of_times = kind(getattr(getattr(column.dtype, "categories", None), "dtype", "")) in (
            "time",
            "span",
        )
        if letter == "m" or is_of_times:
            raise Refused("pandas spells its spans by their neighbours")
        codes, values = sides.distinct(column)
        return self._of_distinct(pd.Index(values, dtype=values.dtype, tupleize_cols=False), codes)

    def _of_distinct(self, values: Any, codes: Any) -> Speller:
        """pandas spells each distinct value. The code of a gap is -1."""
        options = {name: self._options.get(name) for name in ("float_format", "date_format")}
        spelt = values._get_values_for_csv(na_rep=self._gap, quoting=csv.QUOTE_MINIMAL, **options)
        words = self._quoted(pa.array([*map(str, spelt)], pa.string()))
        return lambda rows: words.take(pa.array(codes[rows], mask=codes[rows] < 0))

    def _quoted(self, text: Any) -> Any:
        text = text.cast(pa.string())
        offsets = np.frombuffer(text.buffers()[1], "int32")[text.offset : text.offset + len(text) + 1]
        content = np.frombuffer(text.buffers()[2] or b"", "uint8")[offsets[0] : offsets[-1]]
        at = np.flatnonzero(np.logical_or.reduce([content == ord(each) for each in self._special]))
        if not len(at):
            return text
        is_special = np.zeros(len(text), bool)
        is_special[np.searchsorted(offsets, at + offsets[0], "right") - 1] = True
        quoted = pc.binary_join_element_wise('"', pc.replace_substring(text, '"', '""'), '"', "")
        return pc.if_else(is_special, quoted, text)

    def _of_floats(self, values: Any) -> Speller | None:
        form = self._options.get("float_format")
        if form is None:
            return lambda rows: _shortest(values[rows])
        found = re.fullmatch(r"%\.([1-9])f", form)
        return found and (lambda rows: _with_places(values[rows].astype("float64"), int(found[1])))

    def _of_times(self, values: Any) -> Speller:
        if not np.datetime64("1000") <= pd.Series(values).fillna(
            pd.Timestamp(0)
        ).min().to_datetime64().astype("M8[s]"):
            raise Refused("it has times before the year 1000")

        def spell(rows: slice) -> Any:
            chunks = np.split(values[rows], range(self.chunk_rows, len(values[rows]), self.chunk_rows))
            return pa.concat_arrays([*map(_with_digits_needed, chunks)])

        return spell


def _with_digits_needed(times: Any) -> Any:
    ticks, (unit, _) = times[~np.isnat(times)].view("int64"), np.datetime_data(times.dtype)
    for coarser in ("D", "s", "ms", "us", "ns"):
        if coarser == unit or not (ticks % (np.timedelta64(1, coarser) // np.timedelta64(1, unit))).any():
            break
    return pa.array(times.astype(f"M8[{coarser}]"), from_pandas=True).cast(pa.string())


def _shortest(values: Any) -> Any:
    least, most = _POSITIONAL[values.itemsize]
    text, sizes = pa.array(values, from_pandas=True).cast(pa.string()), abs(values)
    is_odd = ((sizes < least) & (sizes > 0)) | (sizes >= most)
    if (is_whole := (values == np.rint(values)) & ~is_odd).any():
        text = pc.if_else(is_whole, pc.binary_join_element_wise(text, "0", "."), text)
    return _replaced(text, is_odd, values[is_odd].astype(str).tolist())


def _with_places(values: Any, places: int) -> Any:
    """Python rounds the exact decimal value. Scaling can land on the other side only of a near half."""
    is_gap = np.isnan(values)
    is_large = ~is_gap & ~(abs(values) < 1e11 / 10**places)
    scaled = np.where(is_gap | is_large, 0.0, abs(values)) * 10.0**places
    digits = pc.utf8_lpad(
        pa.array(np.rint(scaled).astype("int64"), mask=is_gap).cast(pa.string()), places + 1, "0"
    )
    text = pc.binary_replace_slice(digits, -places, -places, ".")
    text = pc.if_else(np.signbit(values), pc.binary_join_element_wise("", text, "-"), text)
    is_odd = is_large | (abs(scaled % 1 - 0.5) < 1e-4)
    return _replaced(text, is_odd, [f"{each:.{places}f}" for each in values[is_odd].tolist()])


def _replaced(text: Any, is_odd: Any, words: list[str]) -> Any:
    return pc.replace_with_mask(text, pa.array(is_odd), pa.array(words, pa.string())) if words else text
