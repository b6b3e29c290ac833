"""Holds the GPU's reader of CSV files to pandas's, bit for bit. Here pandas splits the text, and not cuDF."""

import os
import sys
import warnings

import pandas as pd
import pytest
from _accelrun.request import Request
from _accelrun.route import Kept, Refused
from _accelrun.routes.pandas.rewrites.files import reading, rows
from _accelrun.routes.pandas.rewrites.files.routes import CHUNKS
from conftest import PROJECT

sys.path.append(str(PROJECT / "tests/answers"))

import odd_files  # noqa: E402


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch, run):
    run.configure(cores=2)
    for module, name, size in ((rows, "BLOCK", 1001), (rows, "SLICE", 777), (reading, "TRIAL_ROWS", 10)):
        monkeypatch.setattr(module, name, size)


def ours(path, options):
    """The frames, or None for a file that is left to pandas."""
    try:
        result = reading.read(path, options, pd)
    except Exception:
        return None
    if "chunksize" not in options:
        return [result]
    chunks = []
    while CHUNKS in vars(result):
        try:
            chunks.append(vars(result)[CHUNKS].answer(Request("TextFileReader.__next__")))
        except (Kept, Refused, ValueError, TypeError):
            break
    return [*chunks, *result]


def outcome(read):
    with warnings.catch_warnings(record=True) as seen:
        warnings.simplefilter("always", pd.errors.DtypeWarning)
        try:
            frames = read()
        except Exception as error:
            return repr(error)
    kinds = {each.category for each in seen if each.category is pd.errors.DtypeWarning}
    return frames and ([exactly(frame) for frame in frames], kinds)


def exactly(frame):
    columns = [frame.columns, frame.index, *(column for _, column in frame.items())]
    return [(each.name, repr(each.dtype), [*map(repr, each.tolist())]) for each in columns]


def first_difference(*texts):
    at = len(os.path.commonprefix(texts))
    return [text[max(at - 80, 0) : at + 80] for text in texts]


def check(path, options):
    """Returns whether the file was read, and not left to pandas."""
    read = outcome(lambda: ours(path, options))
    if read is not None:
        whole = "chunksize" not in options
        expected = outcome(
            lambda: [pd.read_csv(path, **options)] if whole else [*pd.read_csv(path, **options)]
        )
        assert read == expected, f"{options} {first_difference(str(read), str(expected))}"
    return read is not None


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", "2"))))
def test_random_files_are_read_as_pandas_reads_them(tmp_path, seed):
    were_read = [check(*odd_files.write(tmp_path, 90, seed * 1000 + number)) for number in range(60)]
    assert sum(were_read) > len(were_read) * 0.45


@pytest.mark.parametrize(
    ("line", "is_read"),
    [
        ("1,2.5,x", True),
        ("1,,", True),
        ("1,2.5", False),
        ("1,2.5,x,y", False),
        ('1,2.5,x"y', False),
        (" ", False),
    ],
)
def test_an_odd_row_counts_wherever_it_is(tmp_path, line, is_read):
    (tmp_path / "a.csv").write_text("a,b,c\n" + "1,2.5,x\n" * 500 + line + "\n" + "1,2.5,x\n" * 9)
    assert check(tmp_path / "a.csv", {}) == is_read


@pytest.mark.parametrize("options", [{}, {"low_memory": False}, {"dtype": {0: "category"}}])
def test_pandas_infers_a_type_for_each_block_of_a_long_file(tmp_path, options):
    """With 1,100 columns, a block has 512 rows."""
    lines = [f"{'z' if row < 9 else 1000 - row}{',0' * 1099}\n" for row in range(600)]
    (tmp_path / "a.csv").write_text("".join(lines))
    assert check(tmp_path / "a.csv", {"header": None, "usecols": [0, 1], **options}) == bool(options)


def test_decimal_commas_and_thousands(tmp_path):
    (tmp_path / "a.csv").write_text("a;b\n" + "1,5;7\n" * 20 + "1.234,56;1.000\n")
    assert check(tmp_path / "a.csv", {"sep": ";", "decimal": ",", "thousands": "."})


@pytest.mark.parametrize("gaps", [[2.5], {"a": [2.5]}])
def test_a_gap_that_is_named_as_a_fraction(tmp_path, gaps):
    """pandas may take 2 for it too. In pandas 2, that depends on how it is named."""
    (tmp_path / "a.csv").write_text("a,b\n" + "1,7\n" * 20 + "2,7\n")
    assert check(tmp_path / "a.csv", {"na_values": gaps})
