import pytest

SCRIPT = """
import gc, os, sys, threading
sys.path.append(os.environ["PYTHONPATH"])
from _accelrun.routes import inheritance
from _accelrun.base import cuda

class Proxy:
    side = "gpu"
class Frame(Proxy): pass
class Broken(Proxy): pass
class OwnFrame(Frame): pass

class Memory:
    def __del__(self):
        os.write(1, b"freed in the parent\\n" if os.getpid() == parent else b"freed in a child\\n")

def fetch(proxy):
    if type(proxy) is Broken:
        raise MemoryError
    proxy.side = "cpu"
    return Memory()

def fork():
    if os.fork() == 0:
        gc.collect()
        if os.fork() == 0:
            os.write(1, held["frame"].side.encode() + b"\\n")
        else:
            os.wait()
        os._exit(0)
    os.wait()

parent, held = os.getpid(), {"first": Broken(), "frame": OwnFrame(), "last": Broken()}
cuda._driver = object() if "started" in sys.argv else None
if "garbage" in sys.argv:
    gc.disable()
    cycle = Memory()
    cycle.own = cycle
    del cycle
inheritance.fetch_before_a_fork(Proxy, fetch)
if "thread" in sys.argv:
    (thread := threading.Thread(target=fork)).start()
    thread.join()
else:
    fork()
gc.collect()
"""


@pytest.mark.parametrize(
    ("words", "lines"),
    [
        (["started"], ["cpu", "freed in the parent"]),
        (["started", "garbage"], ["cpu", *["freed in the parent"] * 2]),
        ([], ["gpu"]),
        (["started", "thread"], ["gpu"]),
    ],
)
def test_proxies_are_fetched_when_the_main_thread_forks_away_from_cuda(python, words, lines):
    ran = python("-W", "ignore", "-c", SCRIPT, *words)
    assert (sorted(ran.stdout.splitlines()), ran.stderr) == (lines, "")
