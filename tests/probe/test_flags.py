import sys
import warnings

import pytest
from _accelrun.base import quiet
from _accelrun.runtime import flags


@pytest.mark.parametrize(
    ("line", "leading"),
    [("-u -Werror s.py -O", "-u -Werror"), ("-i -m tool -v", "-i"), ("-c pass", ""), ("-B - -x", "-B")],
)
def test_pythons_flags_end_where_the_program_begins(line, leading):
    assert flags.leading(line.split()) == leading.split()


def test_warnings_as_errors_spare_what_loads_before_the_script(monkeypatch):
    monkeypatch.setattr(sys, "warnoptions", ["error"])
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        with quiet.warnings_set_aside():
            warnings.warn("while loading", stacklevel=1)
        with pytest.raises(UserWarning):
            warnings.warn("in the script", stacklevel=1)


def test_an_action_runs_ahead_of_the_usual_prompt(monkeypatch):
    order = []
    monkeypatch.setattr(sys, "__interactivehook__", lambda: order.append("usual"), raising=False)
    flags.before_prompt(lambda: order.append("ours"))
    sys.__interactivehook__()
    assert order == ["ours", "usual"]
