"""A time limit by SIGALRM, at many different moments of pandas's calls. In plain Python each one fires."""

import collections
import signal
import time
import traceback

import pandas as pd


class Timeout(Exception):
    pass


def give_up(_number, frame):
    # This function of pandas's own swallows every exception.
    if not any(each.f_code.co_name == "condition" for each, _ in traceback.walk_stack(frame)):
        raise Timeout
    signal.setitimer(signal.ITIMER_REAL, 0.001)


signal.signal(signal.SIGALRM, give_up)
table, endings = pd.DataFrame({"a": [1, 2, 3]}), collections.Counter()
table.a.sum(), table.head(), hasattr(table, "b")
for turn in range(200):
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.002 + turn * 0.00003)
        began = time.monotonic()
        while time.monotonic() - began < 2:
            table.a.sum(), table.head()
        endings["lost"] += 1
    except Exception as error:
        endings[type(error).__name__] += 1
print(dict(endings))
