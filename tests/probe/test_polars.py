"""What is read from the plan of a lazy query, and which queries may go to the GPU."""

from types import SimpleNamespace

import polars as pl
import pytest
from _accelrun.routes.polars import engine, guards
from _accelrun.routes.polars.plans import Plan

ROWS = pl.LazyFrame({"k": ["a", "b"], "i": [1, 2], "x": [0.5, 1.5]}).with_columns(
    t=pl.col("i").cast(pl.Datetime)
)
ROWS = ROWS.collect().lazy()
SUMS = ROWS.group_by("k").agg(pl.col("x").sum())


def untested(query, release=(26, 10)):
    return guards.first_untested(SimpleNamespace(plan=Plan([query]), release=release))


@pytest.mark.parametrize(
    ("query", "found"),
    [
        (SUMS.filter(pl.col("x") > 1).sort("x").head(1), None),
        (ROWS.join(SUMS, "k", "left").select(pl.col("x").round(2), pl.col("t").dt.strftime("%Y-%m")), None),
        (ROWS.select(pl.col("t").dt.strftime("%Y %A")), "`dt.to_string` of Datetime[us]"),
        (ROWS.select(pl.col("k").str.contains("a.*b")), None),
        (ROWS.select(pl.col("k").str.contains("a$")), "`str.contains` of String, a pattern"),
        (ROWS.with_columns(pl.lit([7, 8])), "`lit` of a constant List[Int64]"),
        (ROWS.select(pl.col("x").std()), None),
        (ROWS.select(pl.col("x").std().over("k")), "`std` of Float64"),
    ],
)
def test_an_operation_has_to_be_listed_with_its_types_and_options(query, found):
    assert untested(query) == found


def test_a_release_between_two_tested_ones_has_to_pass_both_lists():
    earlier, later = (guards.known()[name] for name in ("26.06", "26.10"))
    found = [guards.lists_for(release) for release in ((26, 2), (26, 6), (26, 8), (27, 2))]
    assert found == [[], [earlier] * 2, [earlier, later], [later] * 2]
    assert untested(SUMS, (26, 2)) == "this query"


def test_a_join_is_put_in_order_only_where_its_order_shows():
    joined = ROWS.join(ROWS, "i", "left")
    shown = [
        joined,
        joined.sort("x"),
        joined.group_by("k").first(),
        joined.select(pl.col("x_right").cum_sum().max()),
    ]
    hidden = [joined.group_by("k").agg(pl.col("x_right").sum()), joined.select(pl.col("x_right").sum())]
    assert [bool(Plan([each]).ordered_joins) for each in shown + hidden] == [True] * 4 + [False] * 2


def test_ties_may_come_in_any_order_only_where_the_sort_is_given_its_rows_in_any():
    before, after = ROWS.sort("i").head(1).group_by("k").len(), SUMS.sort("x").head(1)
    assert Plan([before, after]).sorts_unordered_rows == {("i",): False, ("x",): True}


def test_only_a_result_with_a_row_for_each_group_is_small_enough_for_a_sink():
    queries = SUMS.sort("k"), ROWS.sort("k"), ROWS.join(SUMS, "k")
    assert [Plan([each]).ends_in_groups for each in queries] == [True, False, False]


def test_the_engines_own_name_is_not_taken_for_a_python_function():
    refusal = NotImplementedError("No support for <class 'cudf_polars.dsl.expr.Filter'> in groupby/rolling")
    assert engine._in_words(refusal) == "the GPU engine lacks one of its expressions in groups or windows"
