import os
import signal
from unittest import mock

from _accelrun.base import journal, messages
from _accelrun.record import calls
from _accelrun.record.sites import Site
from _accelrun.request import Request


def begin(function, line=1, is_nested=False):
    request = Request(function)
    request.accelerator, request.reported = "engine", function
    return calls.Call(request, Site("s.py", line, is_nested=is_nested))


def count(function="f", line=1, reason=None, is_nested=False):
    call = begin(function, line, is_nested)
    call.side, call.reason = "cpu", reason
    call.close()
    call.count()


def test_records_fill_one_chunk_after_another(run):
    for number in range(200):
        journal.append({"kind": "note", "text": f"{number:1000}"})
    assert [int(text) for text in run.texts("note")] == list(range(200))
    assert run.is_intact()


def test_remarks_are_distinct_and_bounded(run):
    for number in (0, *range(100)):
        journal.tell("note", f"{number} \udcff" + "x" * 5000)
    texts = run.texts("note")
    assert len(texts) == len(set(texts)) == journal.NOTES_PER_KIND
    assert {len(text) for text in texts} == {journal.TEXT_LIMIT}


def test_a_record_with_no_room_marks_the_run(run):
    journal.append({"kind": "note", "text": "x" * journal.CHUNK})[0] += 1
    assert not run.is_intact() and run.texts("note") == []


def test_a_mocked_json_changes_nothing(run):
    with mock.patch("json.dumps"):
        journal.tell("note", "kept")
    assert run.texts("note") == ["kept"]


def test_a_fork_counts_apart_and_its_counts_survive_a_kill(run):
    count()
    if (child := os.fork()) == 0:
        try:
            count()
            count()
        finally:
            os.kill(os.getpid(), signal.SIGKILL)
    os.waitpid(child, 0)
    assert sorted((call["worker"], call["count"]) for call in run.records("call")) == [(False, 1), (True, 2)]


def test_reasons_and_lines_are_bounded_and_no_call_is_lost(run, monkeypatch):
    for number in range(20):
        count("reasons", reason=str(number))
    counts = {call["reason"]: call["count"] for call in run.records("call")}
    assert counts == {**dict.fromkeys("01234", 1), calls.OTHER_REASONS: 15}
    monkeypatch.setattr(calls, "COUNTER_LIMIT", 7)
    for line in range(1, 11):
        count("lines", line)
    assert [(call["line"], call["count"]) for call in run.records("call")[6:]] == [(1, 1), (0, 9)]


def test_a_call_leaves_out_the_time_of_those_that_are_counted_apart(run, monkeypatch):
    monkeypatch.setattr(calls, "perf_counter", iter([0, 1, 3, 4, 8, 20]).__next__)
    outer = begin("outer")
    outer.go_to("gpu", None)
    [before] = run.records("running")
    count("callback")
    count("part", is_nested=True)
    assert run.records("running")[0]["seconds"] - before["seconds"] == 2
    outer.close()
    outer.count()
    found = {call["function"]: (call["outcome"], call["seconds"]) for call in run.records("call")}
    assert found == {"callback": ("cpu", 2), "part": ("cpu", 4), "outer": ("gpu", 18)}


def test_a_fork_leaves_the_parents_open_call_running(run):
    call = begin("outer")
    call.go_to("gpu", None)
    if (child := os.fork()) == 0:
        call.close()
        os._exit(0)
    os.waitpid(child, 0)
    assert run.records("running")[0]["count"] == 1
    call.close()


def test_an_exception_is_described_in_one_short_line():
    class UnprintableError(Exception):
        __str__ = None

    assert messages.describe(ValueError("no\n  data")) == "ValueError: no data"
    assert messages.describe(UnprintableError()) == "UnprintableError"
    assert len(messages.describe(ValueError("invalid " * 999))) == journal.REASON_LENGTH
