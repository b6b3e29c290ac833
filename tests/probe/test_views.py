"""Which of a script's lines take an array from pandas that the script then writes into."""

import pytest
from _accelrun.routes.pandas import views


@pytest.mark.parametrize(
    ("source", "lines"),
    [
        ("table.a.values[:3] = 0", {1}),
        ("x = table.to_numpy()\ny = table.a.values\nx[0] += y[0]", {1}),
        ("y = table.a.values\nnumpy.fill_diagonal(table.values, 0)\nnumpy.sort(y)", {2}),
        ("y = table.a.values\nnumpy.negative(table.b.values, out=y)", {1}),
        ("table['b'] = table.a.values\ntotals[table.a.values] = 1", set()),
    ],
)
def test_only_an_array_that_is_written_into_counts(tmp_path, source, lines):
    (tmp_path / "s.py").write_text(source)
    assert views._lines_of_written_arrays(str(tmp_path / "s.py")) == lines
