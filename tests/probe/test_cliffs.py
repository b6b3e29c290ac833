"""By default, a small call goes to the GPU, and one that stands to lose much does not."""

import numpy as np
import pandas as pd
from _accelrun.policy import cliffs
from _accelrun.policy.default import Policy
from _accelrun.record import calls, sites
from _accelrun.request import Request
from _accelrun.routes.pandas.cudf import Cudf
from test_costs import H100, accelerator_of


def reasons(requests):
    """For calls of one run, each given with its line."""
    policy, route, found = Policy(), Cudf(accelerator_of("pandas")), []
    policy.machine = lambda: H100
    for line, request in requests:
        call = calls.Call(request, sites.Site("s.py", line))
        found.append(policy.judge(route, request).reason)
        call.close()
    return found


def addition(rows, width):
    return Request("DataFrame.__add__", pd.DataFrame(np.zeros((rows, width))), (1,), callee=len)


def test_a_call_is_kept_for_thousands_of_columns_and_not_for_a_hundred():
    assert reasons([(1, addition(9, 100)), (2, addition(9, 3_000))]) == [None, cliffs.IS_WIDE]


def test_a_pivot_is_judged_by_the_columns_that_it_will_make():
    def pivot(columns):
        frame = pd.DataFrame({"a": np.arange(5_000) % columns})
        return Request("DataFrame.pivot", frame, (), {"columns": "a"}, pd.DataFrame.pivot)

    assert reasons([(1, pivot(12)), (2, pivot(3_000))]) == [None, cliffs.IS_WIDE]


def test_a_loop_leaves_the_gpu_once_it_has_lost_enough_and_a_new_line_still_goes_there():
    small = addition(9, 2).subject
    found = reasons(
        [(line, Request("DataFrame.__add__", small, (1,), callee=len)) for line in [1] * 1_000 + [2]]
    )
    first = found.index(cliffs.IS_REPEATED)
    assert 25 < first < 250 and set(found[first:-1]) == {cliffs.IS_REPEATED} and found[-1] is None


def test_a_frame_follows_its_columns_to_the_host_and_is_seldom_uploaded_again():
    frame, policy, route = addition(40_000, 30).subject, Policy(), Cudf(accelerator_of("pandas"))
    policy.machine = lambda: H100

    def is_sent(line, function, data, argument, is_there):
        request = Request(function, data, (argument,), callee=len)
        request.is_assumed_on_gpu, call = is_there, calls.Call(request, sites.Site("s.py", line))
        reason = policy.judge(route, request).reason
        call.close()
        return reason is None

    places = [True]
    for _ in range(6_000):
        is_there = is_sent(1, "DataFrame.__getitem__", frame, "a", places[-1])
        is_sent(1, "Series.__eq__", frame[0], 1, is_there)
        places.append(is_sent(2, "DataFrame.__getitem__", frame, frame[0], is_there))
    assert places[50] and sum(places[-2_000:]) < 100
