"""Readers and writers."""

import os
from typing import Any

from ....base.traits import columns, dtypes, has, has_gaps, has_nullable, is_frame, is_list, kind, on_host
from ....guards import Guard
from ....request import Request
from .printing import prints_alike

#: So many rows of a file are also read by pandas, to see that the GPU reads it alike.
TRIAL_ROWS = 1_000
_COMPRESSED = (".gz", ".bz2", ".zip", ".xz", ".zst", ".tar")


def _is_path(value: object) -> bool:
    return isinstance(value, (str, os.PathLike))


def _is_elsewhere(path: Any) -> bool:
    """Whether it is a URL, a pipe or the like, which can't be read a second time at no cost."""
    if not _is_path(path):
        return False
    path = os.path.expanduser(path)
    return not os.path.isfile(path) and not os.path.isdir(path)


def _is_a_local_path(value: object) -> bool:
    return _is_path(value) and not _is_elsewhere(value)


def _first_rows(call: Request) -> Any:
    import pandas

    wanted = call.arg("nrows")
    rows = TRIAL_ROWS if wanted is None else min(wanted, TRIAL_ROWS)
    return getattr(pandas, call.function)(*call.args, **{**call.kwargs, "nrows": rows})


def _nearest_decimals(column: Any, expected: Any) -> Any:
    """The GPU's parser can miss by a last bit, so that 19.99 from a file is not equal to 19.99."""
    known = expected.dropna()
    places = next((places for places in range(1, 11) if known.round(places).equals(known)), None)
    if places is None:
        return column
    # Later rows may have more decimals than the first ones.
    scale = 10.0 ** (places + 2)
    rounded = (column * scale).round() / scale
    return rounded.where((rounded - column).abs() <= column.abs() * 1e-15, column)


def _read_as_pandas_does(call: Request, result: Any) -> Any:
    """Give the result pandas's unit of time and its last bits, and raise if it then starts otherwise."""
    expected = _first_rows(call)
    for label, dtype in expected.dtypes.items():
        if kind(dtype) == kind(result[label].dtype) == "time":
            result[label] = result[label].astype(dtype)
        elif dtype == result[label].dtype == "float64":
            result[label] = _nearest_decimals(result[label], expected[label])
        elif dtype == "bool" and result[label].hasnans:
            raise ValueError("pandas holds booleans with gaps as Python objects")
    first = on_host(result.head(TRIAL_ROWS))
    if len(result) > TRIAL_ROWS:
        # What follows the first rows may turn whole numbers into floats, or fill an empty column.
        for label, dtype in first.dtypes.items():
            if (kind(expected[label].dtype), kind(dtype)) == ("int", "float") or expected[label].isna().all():
                expected[label] = expected[label].astype(dtype)
    labels = [(list(each.columns), each.index.names, each.index.dtype) for each in (first, expected)]
    if labels[0] != labels[1] or list(first.dtypes) != list(expected.dtypes):
        raise ValueError("the labels or the types differ")
    floats = [label for label, dtype in first.dtypes.items() if kind(dtype) == "float"]
    gap = (first[floats] - expected[floats]).abs() > expected[floats].abs() * 1e-12
    if gap.any(axis=None) or not first.isna().equals(expected.isna()):
        raise ValueError("the numbers or the gaps differ")
    if not first.drop(columns=floats).equals(expected.drop(columns=floats)):
        raise ValueError("the values differ")
    return result


def _has_an_odd_line(call: Request, result: Any) -> bool:
    """Arrow refuses a line that is no JSON, or that gives a key another type than the lines before."""
    from pyarrow import json

    table = json.read_json(os.path.expanduser(call.arg("path_or_buf")))
    if len(table) != len(result) or table.column_names != list(result.columns):
        return True
    return any(
        table[label].null_count != result[label].isna().sum()
        or ("double" in str(table[label].type)) > has(result[label], "float")
        for label in table.column_names
    )


def _has_whole_floats(_call: Request, result: Any) -> bool:
    return any(has(each, "float") and not each.hasnans and (each % 1 == 0).all() for each in columns(result))


def _has_attrs_inside(call: Request) -> bool:
    from pyarrow import parquet

    schema = parquet.ParquetDataset(call.arg("path")).schema
    in_arrows_place = (schema.pandas_metadata or {}).get("attributes")
    return bool(in_arrows_place) or b"PANDAS_ATTRS" in (schema.metadata or {})


def _has_other_types(call: Request, result: Any) -> bool:
    from pyarrow import parquet

    expected = parquet.ParquetDataset(call.arg("path")).schema.empty_table().to_pandas()
    if call.arg("columns") is not None:
        expected = expected[call.arg("columns")]
    if list(expected.columns) != list(result.columns) or has(expected.index, "zoned", "category"):
        return True
    if any(str(each.dtype) == "bool" and each.hasnans for each in columns(result)):
        return True
    return any(
        str(ours) != str(theirs) and (str(ours), str(theirs)) != ("int64", "float64")
        for ours, theirs in zip(dtypes(expected), dtypes(result), strict=True)
    )


def _is_written_otherwise(call: Request) -> bool:
    frame = call.data
    parts = [frame, frame.index] if call.arg("index") else [frame]
    if any(has(part, "time", "zoned", "span", "category", "other") for part in parts):
        return True
    return has(parts[-1] if len(parts) > 1 else None, "float") or not all(
        prints_alike(column) for column in columns(frame) if has(column, "float")
    )


GUARDS = [
    Guard(
        "read_csv",
        when=lambda call: _is_path(call.arg("filepath_or_buffer")),
        why="the GPU misreads some files, and this one can't be checked against pandas",
        example="pd.read_csv('file://' + written('a', '\"10\"', '\"25\"'))",
    ),
    Guard(
        "read_json",
        when=lambda call: _is_path(call.arg("path_or_buf")) and not call.arg("chunksize"),
        mend=_read_as_pandas_does,
        is_wrong=lambda call, result: _has_whole_floats(call, result) or _has_an_odd_line(call, result),
        why="the GPU gives other types to numbers in quotes, to dates, and to nested or mixed values",
        example='json_lines(\'{"a": "1"}\', \'{"a": "2"}\')',
    ),
    Guard(
        "read_parquet",
        when=lambda call: _is_elsewhere(call.arg("path")) or is_list(call.arg("path")),
        why="the GPU loses the types of some columns, and this file can't be checked against pandas",
        example="parquet(I.to_frame()); pd.read_parquet(f'file://{TMP}/a.parquet')",
    ),
    Guard(
        "read_parquet",
        when=lambda call: _is_a_local_path(call.arg("path")) and _has_attrs_inside(call),
        why="the GPU does not read a file's `attrs`",
        example="v = pyarrow.table({'a': [1]}, metadata={'PANDAS_ATTRS': '{\"a\": 1}'}); "
        "pyarrow.parquet.write_table(v, TMP + '/p'); pd.read_parquet(TMP + '/p').attrs",
    ),
    Guard(
        "read_parquet",
        when=lambda call: _is_a_local_path(call.arg("path")),
        is_wrong=_has_other_types,
        why="the GPU gives this file's columns other types: it loses time zones, categories and Int64",
        example="parquet(I.to_frame())",
    ),
    Guard(
        "DataFrame.to_csv",
        when=lambda call: (
            (_is_path(call.arg("path_or_buf")) and os.fspath(call.arg("path_or_buf")).endswith(_COMPRESSED))
            or is_list(call.arg("header"))
            or call.data.columns.nlevels > 1
            or (is_frame(call.data) and call.data.shape[1] == 1 and has_gaps(call.data))
        ),
        why="the GPU does not compress by the file's name, and writes headers and empty rows in another way",
        example="nf[['i']].to_csv(header=['A'])",
    ),
    Guard(
        "DataFrame.to_csv",
        when=_is_written_otherwise,
        why="the GPU writes floats with fewer digits, and times in another form",
        example="(x / 3).to_frame().to_csv()",
    ),
    Guard(
        "read_feather DataFrame.to_feather",
        why="the GPU gains nothing for this format, and loses some types",
        example="I.to_frame().to_feather(TMP + '/f'); pd.read_feather(TMP + '/f')",
    ),
    Guard(
        "DataFrame.to_parquet",
        when=lambda call: (
            has(call.data, "zoned", "category", "span")
            or has(call.data.index, "zoned")
            or has_nullable(call.data)
            or has_gaps(call.data, "bool")
        ),
        why="the GPU leaves time zones out of the file, and writes spans and missing booleans otherwise",
        example="tz.to_frame().to_parquet(TMP + '/p'); pyarrow.parquet.read_schema(TMP + '/p').types",
    ),
]
