"""What the sampler costs a loop of plain Python. It is turned on and off in turn, within one process."""

import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "src/probe"))

from _accelrun.base import config
from _accelrun.record import calls, sampler


def seconds_of_a_loop() -> float:
    start, total = time.perf_counter(), 0
    for number in range(1_500_000):
        total += number * number % 7
    return time.perf_counter() - start


with tempfile.TemporaryDirectory() as folder:
    config.current = config.Config(folder=folder)
    calls.make_main()
    samples, ratios = sampler.Sampler(), []
    for _ in range(40):
        samples.start()
        sampled = seconds_of_a_loop()
        samples.stop()
        ratios.append(sampled / seconds_of_a_loop())
print(f"sampling costs {statistics.median(ratios) - 1:.1%}")
