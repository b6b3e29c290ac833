"""How much work a pandas call is, by its kind and the size of its data."""

import os
from typing import Any

from ...base.traits import is_data, is_frame, is_on_gpu
from ...costs import NOTHING, Work
from ...request import Request

#: The calls that can take long enough to earn the GPU's start-up, by their curves.
HEAVY = {
    name: curve
    for curve, names in {
        "read text": "read_csv read_json",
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


def _cells(data: Any) -> int:
    return int(len(data) * (data.shape[1] if is_frame(data) else 1))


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
    data = [each for each in call.operands() if is_data(each)]
    rows = cells = on_gpu = 0
    for each in data:
        size = _cells(each)
        rows, cells = max(rows, len(each)), cells + size
        on_gpu += size if call.is_assumed_on_gpu or is_on_gpu(each) else 0
    curve = curve or _light_curve(call)
    amount = rows if curve in BY_ROWS else cells
    return Work(curve, amount, None, cells * GPU_BYTES_PER_CELL, on_gpu, cells - on_gpu, cells)


def _light_curve(call: Request) -> str:
    owner, key = call.function.partition(".")[0], call.args[0] if call.args else None
    if call.method in ("__getitem__", "__setitem__") and owner != "DataFrame":
        row = key[0] if type(key) is tuple and key else key
        if owner != "GroupBy" and (isinstance(row, str) or not hasattr(row, "__len__")):
            return "look-up"
    if call.callee is None or call.method == "__len__" or (call.method == "__getitem__" and type(key) is str):
        return NOTHING
    return {"GroupBy": "group", "str": "text"}.get(owner, "arithmetic")
