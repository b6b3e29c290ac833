"""A query goes to the GPU only if tests have shown each of its operations to agree with Polars.

`tests/answers/learn_polars.py` writes `agreeing.json`. For each release of RAPIDS that was tested, it has:

agree  by an operation's name and details, the types of inputs that agree.
lacks  the names that the engine has refused in every test.
"""

from functools import partial
from typing import Any

from ...base import data_files
from ...guards import Guard
from .operations import HIDDEN, Operation

known = data_files.reader("agreeing.json", beside=__file__)


def lists_for(release: tuple[int, ...]) -> list[dict[str, Any]]:
    """A release between two tested ones has to pass both lists. One before them all has none."""
    tested = {tuple(map(int, name.split("."))): entry for name, entry in known().items()}
    earlier, later = (
        [each for each in tested if each <= release],
        [each for each in tested if each >= release],
    )
    return [tested[each] for each in (max(earlier), min(later, default=max(earlier)))] if earlier else []


def _is_listed(operation: Operation, entry: dict[str, Any]) -> bool:
    return operation.types in entry["agree"].get(f"{operation.name} {operation.details}".strip(), ())


def first_untested(query: Any) -> str | None:
    if query.plan is None or HIDDEN in query.plan.steps or not (lists := lists_for(query.release)):
        return "this query"
    for each in query.plan.operations:
        if not all(_is_listed(each, entry) for entry in lists):
            return (each.name if each.name[:2] == "a " else f"`{each.name}`") + (
                each.types and f" of {each.types}"
            )
    return None


def first_lacking(query: Any) -> str | None:
    lacking = {name for entry in lists_for(query.release)[:1] for name in entry["lacks"]}
    return next((each.name for each in query.plan.operations if each.name in lacking), None)


def _may_be_large(query: Any) -> bool:
    return query.plan is None or not query.plan.ends_in_groups


def _has_met(what: str, query: Any, _result: object) -> bool:
    return what in query.findings.met


def _has_other_types(query: Any, _result: object) -> bool:
    return [dict(frame.schema) for frame in query.frames] != list(query.plan.schemas)


GUARDS = [
    Guard(
        "LazyFrame.sink_{csv,ipc,ndjson,parquet}",
        when=_may_be_large,
        why="Polars writes this result piece by piece, and from the GPU it would have to fit in memory",
        example="",
    ),
    Guard(
        "*",
        # It is looked up at each call, since the tests that learn the list replace it.
        when=lambda query: first_untested(query),
        why="{} has not been shown to give Polars's answer on the GPU",
        example="lf.select(pl.col('t').dt.strftime('%A')).collect()",
    ),
    Guard(
        "*",
        is_wrong=partial(_has_met, "nan"),
        why="its data has NaN, which the GPU compares, sorts and sums up in another way. "
        "`fill_nan(None)` makes it null",
        example="lf.filter(pl.col('g') > 0.5).collect()",
    ),
    Guard(
        "*",
        is_wrong=partial(_has_met, "nothing"),
        why="it sums up no values at all, for which the GPU can give null",
        example="lf.select(pl.col('i').filter(pl.col('i') > 99).n_unique()).collect()",
    ),
    Guard(
        "*",
        is_wrong=_has_other_types,
        why="the GPU gives a column of another type",
        example="odd.select(pl.col('dec').round(1)).collect()",
    ),
    Guard(
        "*",
        is_wrong=partial(_has_met, "ties"),
        why="on the GPU, ties come out in another order. With `maintain_order=True` both sides agree",
        example="lf.sort('k', 'k2').collect()",
    ),
]
