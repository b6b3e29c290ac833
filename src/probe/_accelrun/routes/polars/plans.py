"""What a lazy query reads and does, from its optimised plan."""

import os
from typing import Any

from ...costs import Work

#: Only with one of these steps can the GPU win back the time of getting the data.
HEAVY = {"Distinct", "GroupBy", "Join", "Sort"}
#: After these steps Polars itself gives the rows in a new order at each run.
UNORDERED = {"Distinct", "GroupBy"}
#: How many bytes of a file make one cell, where Polars does not know the number of rows.
BYTES_PER_CELL = 4
GPU_BYTES_PER_CELL = 32


class Plan:
    def __init__(self, queries: list[Any]) -> None:
        self.steps: set[str] = set()
        self.cells_in_memory = self.cells_in_files = 0.0
        for query in queries:
            visitor = query._ldf.visit()
            pending, seen = [visitor.get_node()], set()
            while pending:
                seen.add(number := pending.pop())
                visitor.set_node(number)
                pending.extend(set(visitor.get_inputs()) - seen)
                self._take(visitor)

    def _take(self, visitor: Any) -> None:
        try:
            step = visitor.view_current_node()
        except NotImplementedError:
            # Polars shows some steps to no other engine.
            return self.steps.add("Hidden")
        kind, columns = type(step).__name__, len(visitor.get_schema())
        self.steps.add(kind)
        if kind == "DataFrameScan":
            self.cells_in_memory += step.df.height() * columns
        elif kind == "Scan":
            files = filter(os.path.isfile, map(str, step.paths))
            self.cells_in_files += sum(map(os.path.getsize, files)) / BYTES_PER_CELL
        return None

    def work(self) -> Work:
        cells = self.cells_in_memory + self.cells_in_files
        source = "files" if self.cells_in_files > self.cells_in_memory else "frames"
        curve = f"{'heavy' if self.steps & HEAVY else 'light'} query of {source}"
        return Work(curve, cells, -1, cells * GPU_BYTES_PER_CELL)
