import itertools

import pytest
from _accelrun.placement import GPU, Mode, Request, has_rules, place

REQUEST = Request("engine", "Model.fit", ([1.0],), {})


def test_a_call_is_offered_to_the_gpu():
    assert place(REQUEST, Mode()) == GPU


def test_a_fork_server_keeps_even_unnamed_calls_on_the_cpu():
    for request in (REQUEST, REQUEST._replace(function=None)):
        assert "fork server" in place(request, Mode(is_fork_server=True)).cpu_reason


@pytest.mark.parametrize("values", [*itertools.product([False, True], repeat=len(Mode._fields))])
def test_asking_is_skipped_only_where_the_answer_is_the_gpu(values):
    mode = Mode(*values)
    assert has_rules(mode) or place(REQUEST, mode) == GPU
