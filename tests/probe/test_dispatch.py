"""A stand-in route takes each step of `dispatch`. It has no code of its own for any of them."""

import signal
import statistics
import threading
import traceback

import pytest
from _accelrun import accelerator, costs, route
from _accelrun.base import config, cuda
from _accelrun.base.hooks import hook
from _accelrun.costs import Work
from _accelrun.entries import function
from _accelrun.guards import Guard
from _accelrun.policy import placement
from _accelrun.record import sites
from _accelrun.request import Request

#: The CPU takes a second for 100 numbers. The routes take a tenth and a half of that, and 3 s to start.
CURVES = {"cpu": {"quick": 1.0, "slow": 1.0}, "gpu": {"quick": 0.1, "slow": 0.5}}


class Engine(accelerator.Accelerator):
    starts = 0

    def import_upstream(self):
        self.starts += 1


class Quick(route.Route):
    """It is wrong for a negative number and for over 10**6, drops a fraction, and fails for 13."""

    functions, curve = "median", "quick"
    needs = {"statistics": "median_low"}

    def guards(self):
        return [
            Guard("median", "it loses signs", "", when=lambda call: min(call.first) < 0),
            Guard("median", "it takes no text", "", when=lambda call: "1" in call.first, prepare=as_numbers),
            Guard("median", "it gives whole numbers", "", mend=lambda call, result: float(result)),
            Guard("median", "it overflows", "", is_wrong=lambda call, result: result > 10**6),
            Guard("median", "an older fault", "", mended_in=(26, 8)),
        ]

    def work(self, request):
        return Work(self.curve, len(request.first))

    def refusal(self, request):
        return "it needs two numbers" if len(request.first) == 1 else None

    def foreseen_failure(self, request):
        return "it would fail" if 13 in request.first else None

    def run(self, request):
        (numbers,) = *request.given.args, *request.given.kwargs.values()
        taken.append(self.curve)
        if 13 in numbers and self.curve == "quick":
            raise MemoryError("unlucky")
        return int(abs(statistics.median(numbers)))


class Slow(Quick):
    curve = "slow"


def as_numbers(texts):
    return list(map(float, texts))


def plain_median(data):
    taken.append("as written")
    return float(statistics.median(as_numbers(data)))


@hook
def describe(plain, args, kwargs, _caller):
    request = Request("median", None, args, kwargs, plain)
    request.accelerator, request.library, request.reported = "engine", "statistics", "median"
    return request


median = function.wrap(plain_median, describe, "statistics")
taken = []


@pytest.fixture
def use(run, monkeypatch):
    """Starts a run with these routes and settings, on a machine whose CUDA starts."""
    for side, curves in CURVES.items():
        for name, seconds in curves.items():
            monkeypatch.setitem(costs.measured()[side], name, [(0, 0.0), (100, seconds)])
    monkeypatch.setitem(costs.measured()["machine"]["start_seconds"], "statistics", 3.0)
    monkeypatch.setattr(cuda, "start", lambda: monkeypatch.setattr(cuda, "_driver", object()))
    monkeypatch.setattr(route, "_routes", [])
    taken.clear()

    def start(*kinds, **settings):
        run.configure(**{"release": "26.10", "gpu_capability": "9.0", **settings})
        engine = Engine(config.Row("engine", ["statistics"], None, None, [], False))
        for kind in kinds or [Quick]:
            route.add(kind(engine))
        return engine

    return start


def test_a_call_is_placed_mended_and_reported_at_its_line(use, run):
    engine = use()
    assert [repr(median(data=[1, 2, 3])) for _ in range(2)] == ["2.0"] * 2
    line = sites.of_caller().line - 1
    assert run.calls("function", "outcome", "file", "line", "count") == [("median", "gpu", __file__, line, 2)]
    assert (taken, engine.starts) == (["quick"] * 2, 1)
    assert run.records("estimate")[0]["count"] == pytest.approx(2 * 0.03)


@pytest.mark.parametrize(
    ("numbers", "ways", "outcome", "reason"),
    [
        ([-3, -2, -1], ["as written"], "kept", "it loses signs"),
        ([10**7] * 3, ["quick", "as written"], "kept", "it overflows"),
        ([5], ["as written"], "cpu", "it needs two numbers"),
        ([1, 13, 20], ["quick", "as written"], "cpu", "the GPU raised MemoryError: unlucky"),
        (
            ["3", 1, 2],
            ["as written"],
            "kept",
            "its arguments are unusual, so the GPU's answer can't be relied on",
        ),
    ],
)
def test_a_call_that_is_guarded_refused_or_rescued_gets_the_right_answer(
    use, run, numbers, ways, outcome, reason
):
    use()
    assert median(numbers) == statistics.median(as_numbers(numbers))
    assert (taken, run.calls("outcome", "reason")) == (ways, [(outcome, reason)])


def test_a_guard_prepares_an_argument_however_it_is_passed(use, run):
    use(type("Lenient", (Quick,), {"guards": lambda self: Quick.guards(self)[1:]}))
    assert (median(["1", "2", "3"]), median(data=["1", "2", "3"]), taken) == (2.0, 2.0, ["quick"] * 2)
    with pytest.raises(ValueError, match="could not convert"):
        median(["1", "two"])


def test_a_guard_ends_with_the_release_that_mends_it(use, run):
    use(release="26.06")
    median([1, 2, 3])
    assert run.calls("reason") == [("an older fault",)]


def test_routes_are_tried_in_order_of_cost_and_the_next_follows_a_failure(use, run):
    use(Slow, Quick)
    assert (median([1, 2, 3]), median([1, 13, 20]), taken) == (2.0, 13.0, ["quick", "quick", "slow"])
    assert {outcome for (outcome,) in run.calls("outcome")} == {"gpu"}


@pytest.mark.parametrize(
    ("needs", "words"),
    [
        ({"statistics": "NormalDist._renamed"}, "has no `NormalDist._renamed`"),
        ({"absent": ""}, "`absent` can't be"),
    ],
)
def test_a_route_that_lacks_what_it_needs_is_off(use, run, needs, words):
    use(type("Needy", (Quick,), {"needs": needs}))
    assert [median([1, 2, 3]) for _ in range(2)] == [2.0] * 2
    [(outcome, reason, count)] = run.calls("outcome", "reason", "count")
    assert (taken, outcome, count) == (["as written"] * 2, "cpu", 2) and words in reason


def test_the_scripts_own_mistake_is_raised_in_the_librarys_words_alone(use, run):
    use(type("Unguarded", (Quick,), {"guards": lambda self: ()}))
    with pytest.raises(statistics.StatisticsError) as caught:
        median([])
    assert caught.value.__context__ is None and taken == ["quick", "as written"]
    assert run.calls("outcome") == [("failed",)]
    assert not any("accelrun" in frame.filename for frame in traceback.extract_tb(caught.tb)[1:])


def test_what_the_users_own_function_raises_is_not_rescued(use):
    use(type("CallsBack", (Quick,), {"calls_back": True}))
    with pytest.raises(MemoryError):
        median([1, 13, 20])
    assert taken == ["quick"]


def test_stock_neither_guards_nor_rescues(use, run):
    use(stock=True)
    assert repr(median([-3, -2, -1])) == "2"
    with pytest.raises(MemoryError):
        median([1, 13, 20])


def test_fastest_starts_the_gpu_once_calls_have_earned_that(use, run):
    engine = use(fastest=True)
    for _ in range(5):
        median([1] * 100)
    median([1, 1])
    assert (taken, engine.starts) == (["as written"] * 3 + ["quick"] * 3, 1)
    assert (run.calls("reason", "count")[0], run.texts("wanted")) == ((placement.DOES_NOT_PAY, 3), ["engine"])


def test_a_forecast_gives_each_call_the_side_of_a_real_run_and_runs_no_route(use, run):
    engine = use(forecast=True)
    assert [median(numbers) for numbers in ([1] * 400, [-1, -1], [5], [13, 13])] == [1, -1, 5, 13]
    assert run.calls("outcome", "reason") == [
        ("gpu", None),
        ("kept", "it loses signs"),
        ("cpu", "it needs two numbers"),
        ("cpu", "it would fail"),
    ]
    assert (set(taken), engine.starts, len(run.records("likely"))) == ({"as written"}, 0, 4)


def test_verify_finds_the_difference_that_no_guard_knows(use, run):
    use(verify=True)
    assert (median([1, 2, 3]), median([1, 2])) == (2.0, 1.0)
    [found] = run.records("difference")
    assert (found["how"], found["detail"]) == ("values", "the CPU gives 1.5, and the GPU 1.0")
    assert (run.records("checked")[0]["count"], run.calls("count")) == (2, [(2,)])


def test_verify_does_not_run_the_users_own_code_twice(use, run):
    use(verify=True)
    median([1, type("Own", (int,), {})(2), 3])
    assert ([each["reason"] for each in run.records("unchecked")], taken) == (
        ["it would run your own code twice"],
        ["quick"],
    )


@pytest.mark.parametrize("step", ["run", "refusal", "work", "twin"])
@pytest.mark.parametrize("is_caught_and_replaced", [False, True])
def test_what_a_signal_handler_raises_is_the_scripts(use, run, step, is_caught_and_replaced):
    def handler(*_):
        signal.signal(signal.SIGUSR1, usual)
        raise TimeoutError

    def interrupted(self, request):
        try:
            signal.raise_signal(signal.SIGUSR1)
        except TimeoutError:
            if is_caught_and_replaced:
                raise NotImplementedError from None
            raise

    use(type("Interrupted", (Quick,), {step: interrupted}), verify=True)
    usual = signal.signal(signal.SIGUSR1, handler)
    with pytest.raises(TimeoutError):
        median([1, 2, 3])
    assert "as written" not in taken and run.records("difference") == run.texts("incomplete") == []
    assert not any(each["count"] for each in run.records("running"))


def test_a_call_in_the_except_block_of_such_an_exception_is_rescued_as_any_other(use):
    def handler(*_):
        raise TimeoutError

    use()
    usual = signal.signal(signal.SIGUSR1, handler)
    try:
        signal.raise_signal(signal.SIGUSR1)
    except TimeoutError:
        assert median([1, 13, 20]) == 13
    finally:
        signal.signal(signal.SIGUSR1, usual)


def test_a_snapshot_shows_a_call_while_it_runs(use, run):
    def look(self, request):
        seen.extend((each["outcome"], each["count"]) for each in run.records("running"))
        return 2

    seen = []
    use(type("Looking", (Quick,), {"run": look}))
    median([1, 2, 3])
    assert (seen, run.records("running")[0]["count"]) == ([("gpu", 1)], 0)


def test_other_threads_calls_are_counted_during_a_late_start(use, run):
    def import_upstream():
        median([-1, -1])
        (thread := threading.Thread(target=median, args=[[-2, -2]])).start()
        thread.join()

    use().import_upstream = import_upstream
    median([1, 2, 3])
    assert sorted(run.calls("outcome", "worker")) == [("gpu", False), ("kept", True)]


def test_a_fork_server_leaves_cuda_alone(use, run, monkeypatch):
    engine = use(stock=True)
    monkeypatch.setattr(cuda, "_is_left_to_children", True)
    median([1, 2, 3])
    assert (run.calls("reason"), engine.starts) == ([("a fork server leaves CUDA to its children",)], 0)


def test_a_fault_in_a_route_costs_the_call_nothing(use, run):
    use(type("Broken", (Quick,), {"refusal": lambda self, request: 1 / 0}))
    assert median([1, 2, 3]) == 2.0 and "ZeroDivisionError" in run.texts("incomplete")[0]


def test_of_two_accelerators_with_one_pool_the_first_sets_up_the_memory(use, monkeypatch):
    order = []

    class Sharing(accelerator.Accelerator):
        has_proxies = True

        def set_up_memory(self):
            order.append(self.row.name)

    use()
    rows = [config.Row(name, [name], None, None, [], False) for name in ("frames", "unloaded", "models")]
    frames, unloaded, models = map(Sharing, rows)
    monkeypatch.setattr(accelerator, "chosen", lambda: [frames, unloaded, models])
    frames.load()
    assert (models.start(), frames.start(), order) == (None, None, ["frames", "models"])
