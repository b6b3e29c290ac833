"""Times a trivial cell in a kernel of accelrun's and in a plain one, from request to reply.

usage: cells.py ACCELRUN [OPTION...]

Run it with a Python that has ipykernel. The options go to `accelrun kernel install`.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time

from jupyter_client.manager import start_new_kernel

CELLS = 300
#: The cost grows with the lines that have made calls, so the notebook has so many of those first.
EARLIER_LINES = 500


def seconds_of_a_cell(name: str) -> float:
    manager, client = start_new_kernel(kernel_name=name)
    times = []
    try:
        lines = ["import pandas, sklearn", "column = pandas.Series([1.0])", *["column.sum()"] * EARLIER_LINES]
        client.execute_interactive("\n".join(lines), output_hook=lambda _: None)
        for number in range(CELLS):
            began = time.perf_counter()
            client.execute_interactive(f"x = {number}")
            times.append(time.perf_counter() - began)
    finally:
        client.stop_channels()
        manager.shutdown_kernel()
    return statistics.median(times)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["JUPYTER_DATA_DIR"] = folder
        subprocess.run(
            [sys.argv[1], "kernel", "install", f"--python={sys.executable}", *sys.argv[2:]], check=True
        )
        subprocess.run([sys.executable, "-m", "ipykernel", "install", "--user", "--name=plain"], check=True)
        plain, ours = (seconds_of_a_cell(name) * 1000 for name in ("plain", "accelrun"))
    print(f"plain {plain:.1f} ms, accelrun {ours:.1f} ms: {ours - plain:.1f} ms more, as medians of {CELLS}")
