"""Where `--fastest` sends a call. The objects here have only the sizes and parameters that it looks at."""

from types import SimpleNamespace

import pytest
from _accelrun import costs
from _accelrun.accelerator import Accelerator
from _accelrun.base import config
from _accelrun.costs import Machine, Work
from _accelrun.policy import placement
from _accelrun.policy.default import LARGE_FILE_BYTES, LARGE_ROWS, Policy
from _accelrun.policy.fastest import Fastest
from _accelrun.policy.placement import STARTED, History
from _accelrun.request import Request
from _accelrun.route import Route
from _accelrun.routes.pandas import sizes as frames
from _accelrun.routes.pandas.cudf import Cudf
from _accelrun.routes.sklearn import sizes as estimators

H100 = Machine(16, "9.0", 80 << 30)


def accelerator_of(library):
    return Accelerator(config.Row(library, [library], None, None, [], False))


class Estimators(Route):
    def work(self, request):
        return estimators.work(request, request.subject)


def fit(name, rows, columns, **parameters):
    model = type(name, (), {"algorithm": "auto", **parameters})()
    return Request(f"{name}.fit", model, (SimpleNamespace(shape=(rows, columns)),))


def k_means(rows):
    return fit("KMeans", rows, 64, n_clusters=200, n_init=1)


def policy_after(machine=H100, **histories):
    policy = Fastest()
    policy.machine, policy._histories = lambda: machine, histories
    return policy


def choose(call, history=History(), machine=H100):  # noqa: B008
    """Why the call is kept on the CPU, and the history after it."""
    is_a_models = hasattr(call.subject, "algorithm")
    route = Estimators(accelerator_of("sklearn")) if is_a_models else Cudf(accelerator_of("pandas"))
    policy = policy_after(machine, **{route.accelerator.library: history})
    return policy.judge(route, call).reason, policy.history(route)


class HostFrame:
    iloc, ndim = None, 2

    def __init__(self, rows):
        self.shape = (rows, 8)

    def __len__(self):
        return self.shape[0]


class GpuFrame(HostFrame):
    to_pandas = None


def test_a_call_has_to_earn_the_start_up_and_later_ones_need_not():
    assert choose(k_means(100))[0] == placement.IS_SMALL
    assert choose(k_means(20_000))[0] == placement.DOES_NOT_PAY
    assert choose(k_means(500_000)) == (None, STARTED)
    assert [choose(k_means(rows), STARTED)[0] for rows in (100, 20_000)] == [placement.IS_SMALL, None]


def test_calls_that_are_each_too_short_earn_it_together():
    history, reasons = History(), []
    for _ in range(20):
        reason, history = choose(k_means(20_000), history)
        reasons.append(reason)
    first = reasons.index(None)
    assert 1 < first < 19 and set(reasons[first:]) == {None}


def test_no_number_of_tiny_fits_earns_it():
    assert choose(k_means(100), History(missed_savings=1e6)) == (
        placement.IS_SMALL,
        History(missed_savings=1e6),
    )


@pytest.mark.parametrize(
    ("started", "spared"),
    [("pandas", {"sklearn", "polars"}), ("sklearn", {"xgboost", "polars"}), ("xgboost", set())],
)
def test_only_a_library_whose_start_another_has_mostly_made_is_spared_it(started, spared):
    class SavesUnderASecond(Route):
        def work(self, request):
            return Work("boosting.fit", 5e6, threads=-1)

    for library in {"sklearn", "xgboost", "polars"} - {started}:
        decision = policy_after(**{started: STARTED}).judge(
            SavesUnderASecond(accelerator_of(library)), Request("")
        )
        assert decision.reason == (None if library in spared else placement.DOES_NOT_PAY)


def test_cores_parameters_and_the_gpu_count():
    def forest(jobs):
        return fit(
            "RandomForestClassifier",
            20_000,
            30,
            n_estimators=100,
            max_depth=12,
            max_features="sqrt",
            n_jobs=jobs,
        )

    assert [choose(forest(jobs))[0] is None for jobs in (None, -1)] == [True, False]
    assert choose(forest(-1), machine=H100._replace(cores=1))[0] is None
    work = Work("KMeans.fit", 1e9)
    assert costs.on_gpu(work, H100._replace(capability="7.5")) > 5 * costs.on_gpu(work, H100)


def test_cliffs_are_avoided():
    assert [choose(fit("SVC", 50_000, 30, kernel=each))[0] for each in ("rbf", "linear")] == [
        None,
        estimators.IS_A_CLIFF,
    ]
    assert choose(k_means(500_000), machine=H100._replace(gpu_bytes=500 << 20))[0] == placement.IS_TOO_LARGE
    assert choose(fit("IsolationForest", 10**7, 30))[0] == placement.IS_UNKNOWN


def test_a_call_that_a_route_refuses_earns_no_start():
    route, policy = Estimators(accelerator_of("sklearn")), policy_after()
    route.refusal = lambda request: "no"
    assert (policy.judge(route, k_means(500_000)).reason, policy.history(route)) == ("no", History())


def test_by_default_a_librarys_call_goes_to_the_gpu_only_with_large_data(tmp_path):
    def reason(data, is_by_library=True, function="to_datetime"):
        call = Request(function, args=(data,))
        call.is_by_library = is_by_library
        return Policy().judge(Cudf(accelerator_of("pandas")), call).reason

    (tmp_path / "small").write_bytes(b"1")
    (tmp_path / "large").write_bytes(bytes(LARGE_FILE_BYTES))
    for small, large in ([0] * (LARGE_ROWS - 1), [0] * LARGE_ROWS), (tmp_path / "small", tmp_path / "large"):
        assert "small data" in reason(small) and reason(large) is reason(small, is_by_library=False) is None
    assert "not on the GPU" in reason([0] * LARGE_ROWS, function="DataFrame.take")


@pytest.mark.parametrize(
    ("megabytes", "reason"), [(0.01, placement.IS_SMALL), (5, placement.DOES_NOT_PAY), (200, None)]
)
def test_a_reader_goes_by_the_size_of_its_file(tmp_path, megabytes, reason):
    with open(tmp_path / "file", "wb") as file:
        file.truncate(int(megabytes * 1e6))
    for path in (tmp_path / "file", str(tmp_path)):
        assert choose(Request("read_csv", args=(path,)))[0] == reason
    assert choose(Request("read_csv", args=(path,), kwargs={"nrows": 5}))[0] == placement.IS_SMALL


def test_a_loop_over_cells_takes_its_frame_off_the_gpu_once_that_is_cheaper():
    def look_ups(frame):
        call = Request(
            "loc.__getitem__", args=((5, "x"),), callee=len, parent=Request("DataFrame.loc", frame)
        )
        reason, history, count = None, STARTED, 0
        while reason is None:
            (reason, history), count = choose(call, history), count + 1
        return count

    assert look_ups(HostFrame(10**7)) == 1
    assert look_ups(GpuFrame(100)) < 5 < 100 < look_ups(GpuFrame(10**7))


def test_light_calls_follow_their_data():
    reasons = [
        choose(Request("DataFrame.__add__", kind(10**7), (1,), callee=len), STARTED)[0]
        for kind in (GpuFrame, HostFrame)
    ]
    assert reasons == [None, placement.IS_ELSEWHERE]


def test_the_benchmark_and_the_formulas_name_the_same_curves():
    names = {*frames.HEAVY.values(), "arithmetic", "look-up", "boosting.fit", "boosting.use"}
    names |= {f"{kind} query of {source}" for kind in ("heavy", "light") for source in ("files", "frames")}
    for kind, formulas in (("fit", estimators.FITS), ("use", estimators.USES)):
        for formula in formulas:
            name = f"{formula.estimators.split()[0]}.{kind}"
            names |= {name, f"{name} with few columns"} if formula.has_tree else {name}
    names |= {"columns", "compile", "statistic"}
    assert (
        names
        == set(costs.measured()["cpu"]) - set(costs.measured()["rewritten"])
        >= set(costs.measured()["gpu"]) - {"fetch", "upload"}
    )


def test_a_large_forest_is_not_taken_to_the_gpu_for_a_few_rows():
    def predict(rows):
        trees = [SimpleNamespace(tree_=SimpleNamespace(node_count=5_000))] * 100
        call = fit("RandomForestClassifier", rows, 20, n_estimators=100, max_depth=None, n_jobs=None)
        vars(call.subject).update(estimators_=trees)
        call.function = "RandomForestClassifier.predict"
        return choose(call, STARTED)

    assert [predict(rows)[0] for rows in (1, 10**6)] == [placement.IS_SMALL, None]
