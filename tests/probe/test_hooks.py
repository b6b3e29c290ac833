import dataclasses
import gc
import inspect
import signal
import traceback
import warnings
import weakref

import pytest
from _accelrun.base import journal
from _accelrun.base.hooks import Arguments, Instead, Raise, around, hook


@hook
def broken(*args, **kwargs):
    raise RuntimeError("unexpected")


@hook
def quiet(*args, **kwargs):
    return None


@pytest.mark.parametrize("hooks", [{"before": broken}, {"after": broken}])
@pytest.mark.parametrize("mistake", [None, KeyError("theirs")])
def test_a_fault_leaves_one_call_its_own_ending_and_an_incomplete_report(run, hooks, mistake):
    made = []

    def original(number, self):
        made.append((number, self))
        if mistake:
            raise mistake
        return made

    wrapped = around(original, **hooks)
    if mistake:
        with pytest.raises(KeyError) as caught:
            wrapped(1, self=2)
        assert caught.value is mistake and mistake.__context__ is None
    else:
        assert wrapped(1, self=2) is made
    assert made == [(1, 2)]
    assert run.texts("incomplete") == ["the probe failed in .broken (RuntimeError: unexpected)"]


def test_after_gets_the_state_and_the_ending():
    seen = []
    divide = around(
        lambda number: 6 // number, hook(lambda number: [number]), hook(lambda *all: seen.append(all))
    )
    assert divide(2) == 3
    with pytest.raises(ZeroDivisionError) as caught:
        divide(0)
    assert seen == [([2], 3, None), ([0], None, caught.value)]


def test_after_is_skipped_when_before_declines(run):
    assert around(abs, quiet, broken)(-1) == 1
    assert run.texts("incomplete") == []


def test_hooks_can_change_the_arguments_or_the_result_or_refuse():
    assert around(pow, hook(lambda base: Arguments((base,), {"exp": 2})))(3) == 9
    assert around(abs, after=hook(lambda _args, result, _error: result + 1))(-1) == 2
    with pytest.raises(LookupError):
        around(pytest.fail, hook(lambda: Raise(LookupError())))()


def test_a_substitute_that_fails_gives_way_to_the_original(run):
    assert around(pytest.fail, hook(lambda _: Instead(abs)))(-1) == 1
    divide = around(lambda number: 6 // number, hook(lambda _: Instead(broken.__wrapped__)))
    with pytest.raises(ZeroDivisionError) as caught:
        divide(0)
    assert (caught.value.__context__, run.texts("incomplete")) == (None, [])
    assert (divide(2), run.texts("incomplete")) == (
        3,
        ["the probe failed in .broken (RuntimeError: unexpected)"],
    )


def test_a_wrapper_gains_further_hooks_and_keeps_the_signature():
    def double(number, /, *, times=2):
        return times * number

    wrapper = around(double, hook(lambda number: Arguments((number + 1,), {})))
    assert around(wrapper, after=hook(lambda _args, result, _error: -result)) is wrapper
    assert (wrapper(1), inspect.getfullargspec(wrapper)) == (-4, inspect.getfullargspec(double))


def test_an_unmarked_hook_is_not_taken():
    with pytest.raises(TypeError, match="@hook"):
        around(abs, lambda number: None)


def test_an_exception_that_cannot_be_changed_passes_through():
    @dataclasses.dataclass(frozen=True)
    class FrozenError(Exception):
        pass

    def original():
        raise FrozenError

    with pytest.raises(FrozenError):
        around(original, quiet)()


@pytest.mark.skipif(
    "sys.version_info < (3, 11)", reason="3.10 raises again with the traceback that it caught"
)
def test_the_wrapper_is_in_no_traceback():
    with pytest.raises(ZeroDivisionError) as caught:
        around(lambda: 1 / 0, quiet)()
    assert {frame.filename for frame in traceback.extract_tb(caught.tb)} == {__file__}


def test_a_failed_call_frees_its_arguments_with_no_collection():
    argument = set()
    alive = weakref.ref(argument)
    gc.disable()
    try:
        try:
            around(lambda _: 1 / 0, after=quiet)(argument)
        except ZeroDivisionError:
            del argument
        assert alive() is None
    finally:
        gc.enable()


@pytest.mark.parametrize("kind", [TimeoutError, KeyboardInterrupt])
def test_what_a_signal_handler_raises_during_a_hook_is_the_scripts(run, kind):
    def handler(*_):
        raise kind

    usual = signal.signal(signal.SIGUSR1, handler)
    try:
        with pytest.raises(kind):
            hook(lambda: signal.raise_signal(signal.SIGUSR1))()
    finally:
        signal.signal(signal.SIGUSR1, usual)
    assert run.texts("incomplete") == []


def test_a_fault_that_cannot_be_written_down_still_marks_the_run(run, monkeypatch):
    monkeypatch.setattr(journal, "append", broken.__wrapped__)
    assert around(abs, broken)(-1) == 1
    assert not run.is_intact()


@pytest.mark.parametrize("encloses", [False, True])
def test_a_warning_blames_the_caller_and_not_the_wrapper(encloses):
    def original():
        warnings.warn("the old way", DeprecationWarning, stacklevel=2)

    with pytest.warns(DeprecationWarning) as caught:
        around(original, quiet, quiet, encloses)()
    assert [warning.filename for warning in caught] == [__file__]
