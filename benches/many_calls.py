"""Ten million pandas calls from one line, with the process's memory and the probe's files on the way."""

import glob
import json
import os
import resource
import time

import pandas as pd

folder = json.loads(os.environ["_ACCELRUN_RUN"])["folder"]
# The cheapest call that is counted: cuDF has no version of it, so it falls back at once.
call = pd.api.types.is_list_like
done, start = 0, time.perf_counter()
for goal in (10_000, 10_000_000):
    for _ in range(goal - done):
        call(1)
    done = goal
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    disk = sum(map(os.path.getsize, glob.glob(f"{folder}/*.journal"))) / 1024
    seconds = time.perf_counter() - start
    print(f"{done:>10,} calls: {memory:.0f} MiB of memory, {disk:.0f} KiB of disk, {seconds:.0f} s")
