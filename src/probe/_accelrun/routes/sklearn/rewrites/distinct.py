"""A table's distinct values, column by column, for work that treats each cell by itself."""

import sys
from typing import Any, NamedTuple

from ....base.traits import is_frame, pandas_itself, some_rows
from ....route import Refused

ROWS_SEEN = 2000
#: The share of those rows that may have a value which no other of them has.
MOST_SINGLE = 0.25


class Distinct(NamedTuple):
    #: A short table of the same types, with each column's values in the order of their first appearance.
    few: Any
    #: For each column, which of those rows has each cell's value.
    codes: list[Any]

    def spread(self, result: Any) -> Any:
        """Turn an array that has a cell for each of `few`, into one for the whole table."""
        order = "C" if result.flags.c_contiguous else "F"
        whole = sys.modules["numpy"].empty((len(self.codes[0]), len(self.codes)), result.dtype, order)
        for at, codes in enumerate(self.codes):
            whole[:, at] = result[:, at].take(codes)
        return whole


def are_few(table: Any) -> bool:
    """Going by rows that are evenly spread."""
    rows, numpy = some_rows(table, ROWS_SEEN), sys.modules["numpy"]
    singles = ((numpy.bincount(_codes(column)) == 1).sum() for column in columns(rows))
    return all(count <= MOST_SINGLE * len(rows) for count in singles)


def of(table: Any) -> Distinct:
    numpy, whole = sys.modules["numpy"], columns(table)
    codes = list(map(_codes, whole))
    # Codes are given out in order, so the highest so far rises at each value's first appearance.
    highest = map(numpy.maximum.accumulate, codes)
    firsts = [each.searchsorted(numpy.arange(each[-1] + 1)) for each in highest]
    # With a single row, an array would not show whether it lies by rows or by columns.
    length = max(2, *map(len, firsts))
    parts = [column.take(numpy.resize(rows, length)) for column, rows in zip(whole, firsts, strict=True)]
    if not is_frame(table):
        return Distinct(numpy.stack(parts, axis=1), codes)
    few = pandas_itself().concat([part.reset_index(drop=True) for part in parts], axis=1)
    return Distinct(few.set_axis(table.columns, axis=1), codes)


def columns(table: Any) -> list[Any]:
    return [table.iloc[:, at] if is_frame(table) else table[:, at] for at in range(table.shape[1])]


def _codes(column: Any) -> Any:
    """Values share a code only if nothing could tell them apart: 1 and True don't, nor do None and NaN."""
    numpy, pandas, dtype = sys.modules["numpy"], pandas_itself(), column.dtype
    if isinstance(dtype, pandas.CategoricalDtype):
        column = column.cat.codes
    elif isinstance(dtype, pandas.StringDtype) and dtype.storage != "python":
        return column.factorize(use_na_sentinel=False)[0]
    elif not isinstance(dtype, (numpy.dtype, pandas.StringDtype)):
        raise Refused(f"it has a column of {dtype}")
    values = numpy.asarray(column)
    # The bytes of an array of objects are their addresses.
    return pandas.factorize(numpy.frombuffer(values.tobytes(), f"i{values.itemsize}"))[0]
