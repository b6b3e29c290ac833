import pytest
from _accelrun.placement import GPU, LARGE_FILE_BYTES, LARGE_ROWS, Mode, Request, guards, place
from _accelrun.placement.guards.row import Guard

PANDAS = Mode("pandas", (26, 10))


def date_range(start=None, end=None, periods=None, freq=None):
    """Has the first parameters of pandas's function."""


WEEKS = Request("date_range", kwargs={"freq": "W-WED"}, callee=date_range)


@pytest.fixture
def with_guards(monkeypatch):
    def use(*rows):
        monkeypatch.setattr(guards, "every", lambda _library: rows)
        guards.of.cache_clear()
        guards._needed.cache_clear()

    yield use
    use()


def test_a_guard_keeps_only_the_arguments_that_it_is_for():
    for request in (WEEKS, Request("date_range", args=("2024", None, 3, "2W"), callee=date_range)):
        assert "weekly range" in place(request, PANDAS).cpu_reason
    assert place(WEEKS._replace(kwargs={"freq": "D"}), PANDAS) == GPU
    assert place(WEEKS._replace(function="timedelta_range"), PANDAS) == GPU


def test_stock_has_no_guards_but_still_leaves_a_fork_server_alone():
    stock = PANDAS._replace(is_stock=True)
    assert place(WEEKS._replace(is_by_library=True), stock) == GPU
    assert "fork server" in place(Request(""), stock._replace(is_fork_server=True)).cpu_reason


def test_a_librarys_call_goes_to_the_gpu_only_with_large_data(tmp_path):
    (tmp_path / "small").write_bytes(b"1")
    (tmp_path / "large").write_bytes(bytes(LARGE_FILE_BYTES))
    for small, large in ([0] * (LARGE_ROWS - 1), [0] * LARGE_ROWS), (tmp_path / "small", tmp_path / "large"):
        call = Request("unique", args=(small,), is_by_library=True)
        assert "small data" in place(call, PANDAS).cpu_reason
        assert place(call._replace(args=(large,)), PANDAS) == GPU
        assert place(call._replace(is_by_library=False), PANDAS) == GPU


def test_a_guard_ends_with_the_release_that_mends_it(with_guards):
    with_guards(Guard("f", "wrong", "f()", mended_in=(26, 8)))
    reasons = [place(Request("f"), Mode("pandas", release)).cpu_reason for release in ((26, 6), (26, 8))]
    assert reasons == ["wrong", None]


def test_a_guard_that_sees_the_result_leaves_the_call_on_the_gpu(with_guards):
    mending = Guard("{Series,Index}.f GroupBy.*", "wrong", "f()", mend=lambda call, result: result)
    with_guards(mending)
    assert [place(Request(name), PANDAS)[:2] for name in ("Index.f", "GroupBy.g")] == [(None, [mending])] * 2
    assert place(Request("DataFrame.f"), PANDAS) == GPU


def test_arguments_that_a_guard_cannot_read_go_to_the_cpu(with_guards):
    with_guards(Guard("f", "wrong", "f()", when=lambda call: call.args[0]))
    assert "unusual" in place(Request("f"), PANDAS).cpu_reason


def test_each_guard_has_an_example_of_its_own():
    examples = [guard.example for library in guards.TABLES for guard in guards.every(library)]
    assert len(set(examples)) == len(examples) > 0
    for example in examples:
        compile(example, "example", "exec")
