"""Steers the GPU engine while it runs a query, so that it treats rows and NaN as Polars does.

Polars promises no order after a join, and no choice among equal rows. But it makes the same choice at each
run, and scripts come to rely on that.
"""

import contextlib
import functools
import sys
import threading
from collections.abc import Iterator
from typing import Any

from ...base.hooks import Arguments, Instead, around, hook, patch
from . import rewrites
from .plans import Plan, is_stable

MODULE = "cudf_polars.dsl.ir"
NEEDS = {
    MODULE: "IR.evaluate IR.do_evaluate Distinct._KEEP_MAP ConditionalJoin to_parquet_filter DataFrame",
    "cudf_polars.dsl.expr": "Expr.evaluate Agg.context",
    "cudf_polars.containers": "Column.nan_count DataFrame.discard_columns",
}
#: The steps and the expressions that do with NaN what Polars does.
_TAKE_NAN = """
    Select HStack Ternary ADD SUB MUL TRUE_DIV IsNan IsNotNan IsNull IsNotNull IsFinite IsInfinite
    abs fill_null
""".split()
#: The parts of a filter that the Parquet reader may apply by itself.
_FOR_THE_READER = (
    "Col Literal EQUAL LESS LESS_EQUAL GREATER GREATER_EQUAL LOGICAL_AND NULL_LOGICAL_AND".split()
)
_local = threading.local()


class Findings:
    """What the engine has met in the data of one call."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        #: The steps and the expressions that are being worked out, with the innermost last.
        self.open_nodes: list[Any] = []
        #: "nan", "ties" and "nothing", where the GPU treats them otherwise.
        self.met: set[str] = set()

    @contextlib.contextmanager
    def collected(self) -> Iterator[None]:
        """Outside such a block, as for an engine that the script names, the engine is left as it comes."""
        _local.findings = self
        try:
            yield
        finally:
            _local.findings = None


def _findings() -> Findings | None:
    return getattr(_local, "findings", None)


@hook
def attach(steps: Any) -> None:
    patch(steps.IR, "evaluate", _enter, _leave)
    patch(steps.expr.Expr, "evaluate", _enter, _leave)
    patch(steps.expr.Expr, "evaluate", _round)
    patch(steps, "to_parquet_filter", _filter_after_reading)
    for step, *hooks in (
        (steps.ConditionalJoin, _look_at_both_sides),
        (steps.Distinct, _keep_first),
        (steps.GroupBy, _rewrite_aggregates, _finish_aggregates),
        (steps.Join, _order_join),
        (steps.Sort, _order_sort),
    ):
        step.do_evaluate = staticmethod(around(step.do_evaluate, *hooks))


def _name(node: Any) -> str:
    """That of an expression's operator or function, or else of the node's class."""
    name = getattr(node, "op", None) or getattr(node, "name", None)
    is_function = type(node).__name__ in ("BinOp", "BooleanFunction", "UnaryFunction")
    return str(getattr(name, "name", name)) if is_function else type(node).__name__


@hook
def _enter(node: Any, /, *args: Any, **kwargs: Any) -> tuple[Findings, tuple[Any, ...]] | None:
    if (findings := _findings()) is None:
        return None
    findings.open_nodes.append(node)
    return findings, args


@hook
def _leave(state: tuple[Findings, tuple[Any, ...]], result: Any, _error: object) -> None:
    """In Polars, NaN equals itself and is the largest number. The GPU goes by IEEE's rules."""
    findings, args = state
    is_aggregate, is_column = _name(findings.open_nodes.pop()) == "Agg", args and hasattr(result, "nan_count")
    # Between infinite values, the GPU can find a median of NaN.
    if is_column and (is_aggregate or _name(findings.open_nodes[-1]) not in _TAKE_NAN):
        _look_at(findings, result, args[0])


def _look_at(findings: Findings, column: Any, frame: Any) -> None:
    if column.size == 0 or column.nan_count(frame.stream):
        findings.met.add("nan" if column.size else "nothing")


@hook
def _look_at_both_sides(_condition: object, _options: object, *sides: Any, **rest: Any) -> None:
    """The condition of such a join is not worked out node by node."""
    if findings := _findings():
        for side in sides:
            for column in side.columns:
                _look_at(findings, column, side)


@hook
def _round(node: Any, /, *args: Any, **kwargs: Any) -> Instead | None:
    rewritten = rewrites.rounding(node) if _findings() else None
    return None if rewritten is None else Instead(lambda *_, **__: rewritten.evaluate(*args, **kwargs))


@hook
def _rewrite_aggregates(schema: Any, keys: Any, requests: Any, *args: Any, **rest: Any) -> Arguments | None:
    if _findings() is None:
        return None
    schema, requests = rewrites.aggregates(schema, requests)
    return Arguments((schema, keys, requests, *args), rest)


@hook
def _finish_aggregates(given: Arguments, result: Any, error: object) -> Any:
    """The sum of a group with no values is 0. The GPU knows that only where the sum stands alone."""
    if error is not None or (findings := _findings()) is None:
        return None
    for column in result.columns:
        _look_at(findings, column, result)
    sums = (
        result.column_map[each.name] for each in given.args[2] if getattr(each.value, "name", "") == "sum"
    )
    is_within = (each.name == "sum" and "within" in each.details for each in findings.plan.operations)
    if any(each.null_count for each in sums) and any(is_within):
        findings.met.add("nothing")
    return result.discard_columns({rewrites.EXTRA}) if rewrites.EXTRA in result.column_map else None


@hook
def _filter_after_reading(condition: Any, **options: Any) -> Instead | None:
    """The reader would drop rows with NaN unseen, and has its own rules for other types."""
    if _findings() is None or _suits_the_reader(condition):
        return None
    gives_a_pair = "residual" in (sys.modules[MODULE].to_parquet_filter.__doc__ or "")
    return Instead(lambda *_, **__: (None, None) if gives_a_pair else None)


def _suits_the_reader(node: Any) -> bool:
    dtype = node.dtype.polars_type
    is_plain = dtype.is_signed_integer() or str(dtype) in ("Boolean", "Date", "String")
    return is_plain and _name(node) in _FOR_THE_READER and all(map(_suits_the_reader, node.children))


@hook
def _order_join(left_on: Any, right_on: Any, options: Any, left: Any, right: Any, **rest: Any) -> Any:
    """Polars goes through the side that is kept whole, or else through the longer one."""
    (how, *others, order), findings = options, _findings()
    if (
        order != "none"
        or not findings
        or tuple(key.name for key in left_on) not in findings.plan.ordered_joins
    ):
        return None
    is_by_left = how == "Left" or (how != "Right" and left.num_rows > right.num_rows)
    options = (how, *others, "left_right" if is_by_left else "right_left")
    return Arguments((left_on, right_on, options, left, right), rest)


@hook
def _order_sort(by: Any, order: Any, nulls: Any, stable: bool, rows: Any, data: Any, **rest: Any) -> Any:
    if (findings := _findings()) is None:
        return None
    if is_stable(stable, by, rows):
        return Arguments((by, order, nulls, True, rows, data), rest)
    if findings.plan.sorts_unordered_rows.get(tuple(key.name for key in by)):
        return None
    return Instead(functools.partial(_sort_and_look_for_ties, findings))


def _sort_and_look_for_ties(findings: Findings, by: Any, *args: Any, **rest: Any) -> Any:
    steps, (order, nulls, _, rows, data) = sys.modules[MODULE], args
    whole = steps.Sort.do_evaluate(by, order, nulls, True, None, data, **rest)
    # The row after the last may tie with it.
    shown = whole.slice((0, rows[0] + rows[1] + 1)) if rows and rows[0] >= 0 else whole
    keys = [key.evaluate(shown).rename(str(place)) for place, key in enumerate(by)]
    keep = steps.Distinct._KEEP_MAP["first"]
    distinct = steps.Distinct.do_evaluate(
        keep, None, None, False, steps.DataFrame(keys, shown.stream), **rest
    )
    if distinct.num_rows < shown.num_rows:
        findings.met.add("ties")
    return whole.slice(rows)


@hook
def _keep_first(keep: Any, *args: Any, **rest: Any) -> Arguments | None:
    kinds = sys.modules[MODULE].Distinct._KEEP_MAP
    return Arguments((kinds["first"], *args), rest) if _findings() and keep == kinds["any"] else None
