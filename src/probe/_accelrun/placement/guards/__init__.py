"""The calls that are known to answer differently on the GPU: one table of `Guard` rows in each module."""

import functools
import importlib
import itertools
import re

from .row import Guard

#: The tables of each library. Where several guards would keep a call, the first gives the reason.
TABLES = {
    "pandas": (
        "holding",
        "indexing",
        "dates",
        "files",
        "groups",
        "joins",
        "reshaping",
        "strings",
        "numbers",
        "categories",
        "order",
        "printing",
    ),
    "sklearn": ("estimators",),
}


def every(library: str) -> list[Guard]:
    modules = (importlib.import_module(f"{__name__}.{table}") for table in TABLES.get(library, ()))
    return [guard for module in modules for guard in module.GUARDS]


def names(guard: Guard) -> set[str]:
    return {
        "".join(choice)
        for word in guard.functions.split()
        for choice in itertools.product(*(part.split(",") for part in re.split(r"[{}]", word)))
    }


@functools.cache
def _needed(library: str, release: tuple[int, ...]) -> list[tuple[set[str], Guard]]:
    return [(names(each), each) for each in every(library) if not each.mended_in or release < each.mended_in]


@functools.cache
def of(library: str, release: tuple[int, ...], function: str) -> list[Guard]:
    owner = function.partition(".")[0]
    wanted = {function, "*", f"{owner}.*"}
    return [guard for known, guard in _needed(library, release) if known & wanted]
