"""What a lazy query reads and does, from its optimised plan."""

import json
import os
import re
from collections.abc import Iterator
from typing import Any

from ...costs import Work
from .operations import HIDDEN, Expressions, Operation, as_typed, spelt, type_name

#: Only with one of these steps can the GPU win back the time of getting the data.
HEAVY = {"Distinct", "GroupBy", "Join", "Sort"}
#: How many bytes of a file make one cell, where Polars does not know the number of rows.
BYTES_PER_CELL = 4
GPU_BYTES_PER_CELL = 32
#: These steps give at most as many rows as they are given, or else one.
_NARROWING = {"Cache", "Distinct", "Filter", "HStack", "Select", "SimpleProjection", "Slice", "Sort"}
#: The operations whose values depend on the order of their rows.
_GO_BY_ORDER = re.compile(
    r"first|last|implode|cum_|shift|diff|rank|strategy|rolling|arg_|slice|gather|row_index"
)


class Plan:
    def __init__(self, queries: list[Any]) -> None:
        self.steps: set[str] = set()
        #: A dict keeps them in order, so that the same query is always given the same reason.
        self.operations: dict[Operation, None] = {}
        #: The names of the keys of each join whose order of rows shows in the result.
        self.ordered_joins: set[tuple[str, ...]] = set()
        #: How many steps give their rows in a new order at each run, on the CPU too.
        self._unordered_steps = 0
        #: For the names of each sort's keys, whether it is given such rows.
        self.sorts_unordered_rows: dict[tuple[str, ...], bool] = {}
        #: Whether the result has a row for each group at most, all of which Polars holds in memory too.
        self.ends_in_groups = True
        #: That of each query's result.
        self.schemas: list[dict[str, Any]] = []
        self.cells_in_memory = self.cells_in_files = 0.0
        for query in queries:
            self._visitor, self._seen = query._ldf.visit(), set[tuple[int, bool]]()
            self.schemas.append(self._visitor.get_schema())
            self._expressions = Expressions(self._visitor)
            self.ends_in_groups &= self._take(self._visitor.get_node(), order_shows=True)
        if self.is_unordered:
            # Polars's own order after such a join follows from that of its input.
            self.operations.pop(Operation("join_where", "in order"), None)

    @property
    def is_unordered(self) -> bool:
        return self._unordered_steps > 0

    def work(self) -> Work:
        cells = self.cells_in_memory + self.cells_in_files
        source = "files" if self.cells_in_files > self.cells_in_memory else "frames"
        curve = f"{'heavy' if self.steps & HEAVY else 'light'} query of {source}"
        return Work(curve, cells, -1, cells * GPU_BYTES_PER_CELL)

    def _take(self, number: int, order_shows: bool) -> bool:
        """Take in a step and those below it. Returns whether it has a row for each group at most."""
        visitor, is_new = self._visitor, (number, not order_shows) not in self._seen
        if (number, order_shows) in self._seen:
            return False
        self._seen.add((number, order_shows))
        visitor.set_node(number)
        inputs, schema = visitor.get_inputs(), visitor.get_schema()
        try:
            step = visitor.view_current_node()
        except NotImplementedError:
            step = None
        kind = HIDDEN if step is None else type(step).__name__
        self.steps.add(kind)
        if is_new:
            self._count_cells(kind, step, len(schema))
        visitor.set_node(inputs[0] if inputs else number)
        found = list(self._operations(kind, step, schema, order_shows))
        self.operations.update(dict.fromkeys(found))
        goes_by_order = any(_GO_BY_ORDER.search(each.name) for each in found)
        order_shows = goes_by_order or self._order_shows_below(kind, step, order_shows)
        unordered_before = self._unordered_steps
        are_grouped = [self._take(each, order_shows) for each in inputs]
        if kind == "Sort":
            keys, is_unordered = _names(step.by_column), self._unordered_steps > unordered_before
            self.sorts_unordered_rows[keys] = self.sorts_unordered_rows.get(keys, True) and is_unordered
        return kind == "GroupBy" or (kind in _NARROWING and all(are_grouped))

    def _count_cells(self, kind: str, step: Any, columns: int) -> None:
        if kind == "DataFrameScan":
            self.cells_in_memory += step.df.height() * columns
        elif kind == "Scan":
            files = filter(os.path.isfile, map(str, step.paths))
            self.cells_in_files += sum(map(os.path.getsize, files)) / BYTES_PER_CELL

    def _order_shows_below(self, kind: str, step: Any, order_shows: bool) -> bool:
        if kind == "GroupBy":
            self._unordered_steps += not step.maintain_order
            return order_shows and step.maintain_order
        if kind == "Distinct":
            _, subset, maintains_order, _ = step.options
            self._unordered_steps += not maintains_order
            return subset is not None or (order_shows and maintains_order)
        if kind == "Sort":
            return is_stable(step.sort_options[0], step.by_column, step.slice)
        if kind == "Select":
            return order_shows and not all(self._expressions.is_one_value(each.node) for each in step.expr)
        return order_shows or kind == "HConcat"

    def _operations(self, kind: str, step: Any, schema: Any, order_shows: bool) -> Iterator[Operation]:
        types = [*map(type_name, schema.values())]
        if kind == "DataFrameScan":
            yield from (Operation("a column", "", each) for each in types)
        elif kind == "Scan":
            yield from _of_scan(step, types)
            yield from self._of_expressions(filter(None, [step.predicate]))
        elif kind == "Filter":
            yield from self._of_expressions([step.predicate])
        elif kind in ("Select", "HStack"):
            yield from self._of_expressions(step.expr if kind == "Select" else step.exprs)
        elif kind == "GroupBy":
            has_windows = step.options.rolling is not None or step.options.dynamic is not None
            yield from self._of_keys("rolling" if has_windows else "group_by", step.maintain_order, step.keys)
            yield from (Operation("agg", "result", each) for each in types)
            yield from self._of_expressions(step.aggs, "in groups")
            yield from _of_slice(step.options.slice)
        elif kind == "Sort":
            is_maintained, nulls_last, descending = step.sort_options
            yield Operation("sort", spelt([is_maintained, any(nulls_last), any(descending)]))
            yield from self._of_keys("sort", "key", step.by_column)
            yield from (Operation("top_k", spelt(step.slice[0])) for _ in filter(None, [step.slice]))
        elif kind == "Join":
            yield from self._of_join(step, order_shows)
        elif kind == "Distinct":
            keep, subset, maintains_order, rows = step.options
            yield Operation("unique", spelt([keep, maintains_order]))
            yield from (Operation("unique", "key", type_name(schema[name])) for name in subset or schema)
            yield from _of_slice(rows)
        elif kind == "Slice":
            yield from _of_slice((step.offset, step.len))
        elif kind == "MapFunction":
            yield from (Operation(step.function[0], "", each) for each in types)
        elif kind not in ("Cache", "SimpleProjection"):
            yield Operation(as_typed(kind))
            yield from _of_slice(getattr(step, "slice", None))

    def _of_expressions(self, named: Any, within: str = "") -> Iterator[Operation]:
        for each in named:
            yield from self._expressions.operations(each.node, within)

    def _of_keys(self, name: str, details: object, keys: list[Any]) -> Iterator[Operation]:
        types = [self._expressions.type_of(each.node) for each in keys]
        yield from (Operation(name, str(details), each) for each in types or ["no keys"])
        yield from self._of_expressions(keys)

    def _of_join(self, step: Any, order_shows: bool) -> Iterator[Operation]:
        how, nulls_equal, rows, _, coalesces, order = step.options
        if order_shows or rows:
            self.ordered_joins.add(_names(step.left_on))
        shown = "in order" if order_shows else "in any order"
        if type(how) is str:
            yield Operation(f"{how.lower()} join", spelt([nulls_equal, coalesces, order, shown]))
        else:
            yield from (Operation("join_where", each) for each in (shown, spelt([coalesces, order])))
        yield from _of_slice(rows)
        name = "join" if type(how) is str else "join_where"
        yield from self._of_keys(name, "key", step.left_on)
        self._visitor.set_node(step.input_right)
        yield from self._of_keys(name, "key", step.right_on)


def _names(keys: list[Any]) -> tuple[str, ...]:
    return tuple(each.output_name for each in keys)


def is_stable(maintains_order: bool, keys: Any, rows: object) -> bool:
    """Whether Polars leaves a sort's ties in their order. It does so unasked for a whole sort by one key."""
    return maintains_order or (len(keys) == 1 and rows is None)


def _of_slice(rows: tuple[int, int] | None) -> Iterator[Operation]:
    if rows is not None:
        yield Operation("slice", spelt(rows))


def _of_scan(step: Any, types: list[str]) -> Iterator[Operation]:
    form, options, *_ = step.scan_type
    name = f"scan_{form}"
    yield from (Operation(name, "", each) for each in types)
    given = {option: getattr(step.file_options, option) for option in ("row_index", "include_file_paths")}
    given["schema"] = json.JSONDecoder().decode(options).get("schema")
    given["a URL"] = any("://" in str(path) for path in step.paths)
    yield from (Operation(name, f"with {option}") for option in given if given[option])
    yield from (
        Operation(name, f"with n_rows {each.details}") for each in _of_slice(step.file_options.n_rows)
    )
