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


def test_verify_checks_a_boosters_fit_and_finds_it_alike(accelrun):
    code = """
        import catboost, lightgbm, numpy as np
        from _accelrun.policy import default
        default.Policy._why_it_does_not_pay = lambda *_: None
        data = np.random.default_rng(0).normal(size=(30_000, 6))
        target = (data[:, 0] * data[:, 1] + data[:, 5] > 0).astype(int)
        lightgbm.LGBMClassifier(n_estimators=10, verbose=-1).fit(data[:, :5], target)
        catboost.CatBoostClassifier(50, verbose=0, allow_writing_files=False).fit(data[:, :5], target)
    """
    ran = accelrun("--verify", code=code)
    assert (ran.counts[0], ran.report["checked_calls"], ran.report["differences"]) == (2, 2, [])
