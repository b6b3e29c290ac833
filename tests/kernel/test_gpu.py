"""What only a real GPU shows of a live kernel."""

IS_ON_GPU = "type(frame._fsproxy_wrapped).__module__.startswith('cudf')"
FREE_GB = "__import__('cupy').cuda.runtime.memGetInfo()[0] / 1e9"


def test_a_frame_stays_on_the_gpu_and_its_memory_comes_back(accelerated):
    run = accelerated.run
    run("import numpy as np, pandas as pd\nframe = pd.DataFrame({'k': np.arange(1_000_000) % 7, 'x': 0.5})")
    (checked,) = run("%%accelrun --verify\nframe.groupby('k').x.sum();").reports
    assert "the CPU gave the same answers" in checked["text/plain"]
    assert "1000000 rows × 2 columns" in run("frame").value["text/html"]
    run("frame.x")
    assert accelerated.value(IS_ON_GPU) == "True"
    assert run("large = pd.concat([frame] * 500, ignore_index=True)").error is None
    while_held = float(accelerated.value(FREE_GB))
    run("del large")
    assert float(accelerated.value(FREE_GB)) > while_held + 6
    (report,) = run("%%accelrun --device cpu\nframe.sum(); __import__('time').sleep(1.1)").reports
    assert "its cell asks for the CPU" in report["text/html"]
