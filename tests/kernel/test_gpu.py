"""What only a real GPU shows of a live kernel."""

import time

IS_ON_GPU = "type(frame._fsproxy_wrapped).__module__.startswith('cudf')"
#: The memory that the kernel's pool has taken from the driver. Others may use the same GPU.
HELD_GB = """
def held():
    import rmm
    from cuda.bindings import driver
    one_byte = rmm.DeviceBuffer(size=1)
    _, pool = driver.cuPointerGetAttribute(driver.CUpointer_attribute(17), one_byte.ptr)
    reserved = driver.CUmemPool_attribute.CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT
    return int(driver.cuMemPoolGetAttribute(pool, reserved)[1]) / 1e9
"""


def test_a_frame_stays_on_the_gpu_and_its_memory_comes_back(accelerated):
    run = accelerated.run
    run("import numpy as np, pandas as pd\nframe = pd.DataFrame({'k': np.arange(1_000_000) % 7, 'x': 0.5})")
    (checked,) = run("%%accelrun --verify\nframe.groupby('k').x.sum();").reports
    assert "the CPU gave the same answers" in checked["text/plain"]
    assert "1000000 rows × 2 columns" in run("frame").value["text/html"]
    run("frame.x")
    assert accelerated.value(IS_ON_GPU) == "True"
    assert run("large = pd.concat([frame] * 500, ignore_index=True)").error is None
    assert accelerated.value(IS_ON_GPU.replace("frame", "large")) == "True"
    run(HELD_GB)
    assert float(accelerated.value("held()")) > 7
    run("del large")
    time.sleep(4)
    assert float(accelerated.value("held()")) < 1
    (report,) = run("%%accelrun --device cpu\nframe.sum(); __import__('time').sleep(1.1)").reports
    assert "its cell asks for the CPU" in report["text/html"]
