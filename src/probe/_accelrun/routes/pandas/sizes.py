"""How much work a pandas call is, by its kind and the size of its data."""

import os

from ...base.traits import as_list, columns, is_data, is_frame, is_function, is_on_gpu, kind
from ...costs import NOTHING, Work
from ...request import Request

#: The calls that can take long enough to earn the GPU's start-up, by their curves.
HEAVY = {
    name: curve
    for curve, names in {
        "read text": "read_csv read_json read_table",
        "read columns": "read_parquet read_orc",
        "write text": "DataFrame.to_csv",
        "write columns": "DataFrame.to_parquet",
        "group": "DataFrame.groupby Series.groupby DataFrame.pivot_table pivot_table crosstab to_datetime",
        "join": "merge DataFrame.merge DataFrame.join",
        "sort": "DataFrame.sort_values Series.sort_values DataFrame.sort_index Series.rank",
        "match": "DataFrame.drop_duplicates DataFrame.duplicated DataFrame.value_counts Series.value_counts",
        "text": "str.contains str.replace str.extract str.split str.match",
    }.items()
    for name in names.split()
}
#: The curves whose amount is rows. That of the readers is a file's bytes, and that of the others is cells.
BY_ROWS = ("group", "match", "text")
#: How many bytes of a file make one cell, in the files that were measured.
BYTES_PER_CELL = {"read text": 6.0, "read columns": 1.5}
#: A cell takes about so much of the GPU's memory, with the copies that a call makes.
GPU_BYTES_PER_CELL = 32
#: To move a column between the sides takes as long as moving so many more cells. The curves have 4 columns.
CELLS_PER_COLUMN, NARROW = 20_000, 4
#: How many steps the GPU takes for each column of a frame. A step is an addition, and most calls take three.
_STEPS = {
    name: steps
    for steps, names in {
        0: "groupby __setitem__ insert rolling",
        0.5: "__getitem__ copy drop head tail rename reset_index set_index take merge join sort_values",
        1: "DataFrame __add__ __sub__ __mul__ __truediv__ __eq__ __ne__ __lt__ __gt__ abs isna isnull",
        10: "to_parquet fillna",
        150: "describe",
    }.items()
    for name in names.split()
}
#: The calls that make a column for each value of a key, the parameter that names it, and the steps for each.
_SPREADS = {"pivot": "columns", "pivot_table": "columns", "crosstab": "columns", "get_dummies": "columns"}
STEPS_OF_A_NEW_COLUMN, ROWS_SEEN = 60, 200_000
#: The curves of calls that are never long enough to earn a start, by their methods.
_LIGHT = {"match": "median mode nunique quantile unique", "statistic": "corr fillna clip kurt skew std var"}
_LIGHT = {name: curve for curve, names in _LIGHT.items() for name in names.split()}
#: The calls that take several times as long as the one that their curve was measured with.
_TIMES = {"GroupBy.transform": 3, "Series.corr": 6, "Series.skew": 5, "loc.__setitem__": 4}


def _input_of(call: Request) -> str | None:
    """The file or the folder that a reader is given, if it is on this machine."""
    if not isinstance(source := call.first, (str, os.PathLike)):
        return None
    path = os.path.expanduser(os.fsdecode(source))
    return path if os.path.isfile(path) or os.path.isdir(path) else None


def _bytes_in(path: str) -> int:
    if not os.path.isdir(path):
        return os.path.getsize(path)
    files = (os.path.join(folder, name) for folder, _, names in os.walk(path) for name in names)
    return sum(os.lstat(file).st_size for file in files)


def work(call: Request) -> Work:
    curve = HEAVY.get(call.function)
    if curve in BYTES_PER_CELL:
        path = _input_of(call)
        source = (path, _bytes_in(path)) if path else None
        is_read_whole = call.kwargs.get("nrows") is None and not call.kwargs.get("chunksize")
        size = source[1] if source and is_read_whole else 0
        cells = size / BYTES_PER_CELL[curve]
        threads = -1 if curve == "read columns" else None
        return Work(curve, size, threads, cells * GPU_BYTES_PER_CELL, cells=cells, input=source)
    rows = cells = widest = on_gpu = on_host = 0
    for each in filter(is_data, call.operands()):
        length, width = each.shape if is_frame(each) else (len(each), 1)
        rows, cells, widest = max(rows, length), cells + length * width, max(widest, width)
        to_move = length * width + max(width - NARROW, 0) * CELLS_PER_COLUMN
        if call.is_assumed_on_gpu or is_on_gpu(each):
            on_gpu += to_move
        else:
            on_host += to_move
    curve = curve or _light_curve(call)
    amount, steps = rows if curve in BY_ROWS else cells, 0 if curve == NOTHING else _steps(call, widest)
    # To upload a column takes about a step too.
    steps += max(widest - NARROW, 0) if on_host > on_gpu else 0
    times = _TIMES.get(call.function, 1)
    return Work(curve, amount, None, cells * GPU_BYTES_PER_CELL, on_gpu, on_host, cells, times, steps)


def _steps(call: Request, width: int) -> float:
    if call.method in _SPREADS or call.method == "unstack":
        return STEPS_OF_A_NEW_COLUMN * _new_columns(call)
    if call.method in ("T", "transpose"):
        return len(call.data) if is_frame(call.data) else 0
    # A group-by or an indexer most often picks a few columns.
    return 0 if call.parent else max(width - NARROW, 0) * _STEPS.get(call.method, 3)


def _new_columns(call: Request) -> int:
    """At least so many, going by the first rows."""
    data = call.first if call.data is None else call.data
    if call.method == "unstack":
        keys = [data.index[:ROWS_SEEN].get_level_values(level) for level in as_list(call.arg("level"))]
    else:
        given = call.arg(_SPREADS[call.method])
        if given is None and is_frame(data):
            given = [label for label, dtype in data.dtypes.items() if kind(dtype) in ("text", "category")]
        keys = [given] if is_data(given) else list(columns(data.head(ROWS_SEEN), given))
    return sum(key.nunique() for key in keys)


def _light_curve(call: Request) -> str:
    owner, key = call.function.partition(".")[0], call.args[0] if call.args else None
    if call.method in ("__getitem__", "__setitem__") and owner != "DataFrame":
        row = key[0] if type(key) is tuple and key else key
        if owner != "GroupBy" and (isinstance(row, str) or not hasattr(row, "__len__")):
            return "look-up"
    if call.method in ("T", "transpose"):
        return "arithmetic"
    if call.method in ("apply", "map") and call.parent is None and is_function(call.first):
        return "compile"
    if call.callee is None or call.method == "__len__" or (call.method == "__getitem__" and type(key) is str):
        return NOTHING
    return {"GroupBy": "group", "str": "text"}.get(owner) or _LIGHT.get(call.method, "arithmetic")
