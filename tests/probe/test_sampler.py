import types

import pytest
from _accelrun.record import calls, sampler
from _accelrun.record.sites import Site
from test_journal import begin


@pytest.fixture
def clock(monkeypatch):
    clock = types.SimpleNamespace(now=0.0)
    monkeypatch.setattr(calls, "perf_counter", lambda: clock.now)
    monkeypatch.setattr(sampler, "time", types.SimpleNamespace(perf_counter=lambda: clock.now))
    return clock


def test_a_sample_between_a_calls_end_and_its_counting_does_not_take_its_time(run, clock):
    samples = sampler.Sampler()
    clock.now = 2.0
    samples._sample()
    call = begin("f")
    clock.now = 7.0
    call.close()
    samples._sample()
    call.count()
    samples._sample()
    assert sum(record["seconds"] for record in run.records("sample")) == 2.0


@pytest.mark.parametrize(("is_forecast", "in_call", "in_imports"), [(True, 1.0, [3.0]), (False, 4.0, [])])
def test_a_forecast_takes_a_librarys_imports_out_of_its_call(
    run, clock, monkeypatch, is_forecast, in_call, in_imports
):
    samples, call = sampler.Sampler(is_forecast), begin("f")
    for clock.now, is_import in (1.0, False), (4.0, True):
        monkeypatch.setattr(
            sampler.sites, "of_frame", lambda _, found=is_import: (Site("s.py", 1), None, found)
        )
        samples._sample()
    call.close()
    assert call.seconds == in_call
    assert [record["seconds"] for record in run.records("sample")] == in_imports
