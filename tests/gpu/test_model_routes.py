"""Runs the scripts of `tests/answers/routes`, each of which prints where a route's answer differs."""

from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[1] / "answers/routes"


@pytest.mark.parametrize(
    "words",
    [
        *("trees 0 8", "arrays 0 8", "graphs 0 8 --gpu", "preparing 0 8"),
        *("boosters 0 1 lightgbm", "boosters 0 1 catboost"),
    ],
)
def test_a_route_gives_the_librarys_own_answer(accelrun, words):
    name, *args = words.split()
    ran = accelrun("--accel", "both,lightgbm,catboost,networkx", FOLDER / f"{name}.py", *args)
    assert ran.stdout == "" and ran.counts[0] > 0
