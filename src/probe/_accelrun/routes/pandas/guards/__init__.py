"""The calls that cuDF is known to answer differently: a table of guards in each module."""

import functools
import importlib

from ....guards import Guard

#: Where several guards would keep a call on the CPU, the first gives the reason.
_TABLES = """
    functions holding indexing dates files groups joins reshaping strings numbers categories order printing
    earlier_releases
"""


@functools.cache
def every() -> list[Guard]:
    modules = (importlib.import_module(f"{__name__}.{table}") for table in _TABLES.split())
    return [guard for module in modules for guard in module.GUARDS]
