"""The routes of `read_csv` and `to_csv`: which calls each is for, and their size."""

import importlib
import os
from collections.abc import Sequence
from typing import Any

from .....base.traits import is_list
from .....costs import Work
from .....guards import Guard
from .....request import Request
from ... import sizes
from ..base import Rewrite, is_ordinary

#: The attribute of pandas's reader of chunks that holds the GPU's, while that is in use.
CHUNKS = "_accelrun_chunks"


class Writing(Rewrite):
    functions, module = "{DataFrame,Series}.to_csv", "files.writing"
    rewrites_as = "whole columns spelt on all cores"
    needs = {"pyarrow.compute": "binary_join_element_wise", "pandas.io.common": "get_handle"}
    _OPTIONS = """
        path_or_buf sep na_rep float_format columns header index index_label mode encoding compression
        lineterminator chunksize date_format errors storage_options
    """

    def is_for(self, request: Request) -> bool:
        return is_ordinary(request.data) and request.data.size > 0

    def work(self, request: Request) -> Work:
        return Work("write rows", request.data.size)

    def refusal(self, request: Request) -> str | None:
        options = request.kwargs
        odd = [*options.keys() - self._OPTIONS.split(), *["sep"] * (len(request.args) > 1)]
        odd += ["sep"] * (options.get("sep", ",") not in (",", ";", "\t", "|"))
        odd += ["float_format"] * (not isinstance(options.get("float_format"), str | None))
        return f"it is given `{min(odd)}`" if odd else None

    def twin(self, request: Request) -> Any:
        return importlib.import_module(f"{__package__}.checking").twin_of_writing(request)


def _unknown_option(request: Request) -> str | None:
    """The first option of `read_csv` that the reader has no rule for."""
    given = {name: value for name, value in request.kwargs.items() if request.differs_from_default(name)}
    separator = given.get("delimiter") or given.get("sep", ",")
    dates, skipped = given.get("parse_dates", False), given.get("skiprows", 0)
    is_known = {
        **dict.fromkeys(Reading.OPTIONS.split(), True),
        **dict.fromkeys(("sep", "delimiter"), separator in (",", ";", "\t", "|", ":", "^", "~")),
        "header": given.get("header") in (None, 0),
        "engine": given.get("engine") in ("c", "python"),
        "skiprows": type(skipped) is int and skipped >= 0,
        "usecols": not callable(given.get("usecols")),
        "parse_dates": type(dates) is bool
        or (is_list(dates) and all(type(each) in (str, int) for each in dates)),
        "dtype": not hasattr(given.get("dtype"), "default_factory"),
        "on_bad_lines": isinstance(given.get("on_bad_lines"), str),
        "nrows": bool(given.get("nrows")),
    }
    return next((name for name in given if not is_known.get(name)), None)


class Reading(Rewrite):
    """It takes the place of cuDF's own reader, which misreads an odd row without a word."""

    functions, module = "read_csv read_table TextFileReader.{__next__,get_chunk,read}", "files.reading"
    rewrites_as = "a reading as text, and pandas's conversions"
    needs = {"pandas.io.common": "get_handle", "pandas.io.parsers.readers": "STR_NA_VALUES"}
    needs_gpu = keeps_data_on_gpu = True
    OPTIONS = """
        filepath_or_buffer names index_col true_values false_values na_values keep_default_na na_filter
        date_format dayfirst cache_dates iterator chunksize compression thousands decimal encoding
        encoding_errors low_memory memory_map
    """

    def is_for(self, request: Request) -> bool:
        return is_of_a_file(request) or has_chunks(request)

    def guards(self) -> Sequence[Guard]:
        return [
            Guard(
                "read_csv read_table", "the GPU's reader has no exact form of `{}`", "", when=_unknown_option
            ),
        ]

    def work(self, request: Request) -> Work | None:
        if request.subject is None:
            return sizes.work(request)
        cells = (request.first or request.subject.chunksize) * len(request.subject._engine.names)
        return Work("read text", cells * sizes.BYTES_PER_CELL["read text"])

    def twin(self, request: Request) -> Any:
        if has_chunks(request):
            return vars(request.subject)[CHUNKS].twin(request)
        return None if request.arg("chunksize") or request.arg("iterator") else super().twin(request)

    def may_earn_a_start(self, request: Request) -> bool:
        return True

    def deliver(self, request: Request, result: Any) -> Any:
        return request.wrapped(result)  # type: ignore[attr-defined]


def has_chunks(request: Request) -> bool:
    return request.function.startswith("TextFileReader.") and CHUNKS in vars(request.subject)


def is_of_a_file(request: Request) -> bool:
    path: Any = request.first if request.function in ("read_csv", "read_table") else None
    is_a_path = isinstance(path, str | os.PathLike) and len(request.args) < 2
    return is_a_path and os.path.isfile(os.path.expanduser(path))
