"""Puts a local process in the place of Skyward's rented machine, in accelrun's driver alone.

The compute's definition, its plugins, its codec, its joblib backend and its packing of local modules
stay Skyward's own. No daemon is contacted. What happens is logged in the folder NODE_LOG.
"""

import os
import sys


def install():
    import contextlib
    import io
    import pickle
    import subprocess
    import tarfile
    from concurrent.futures import ThreadPoolExecutor
    from pathlib import Path

    import msgspec
    from skyward.core import usercode
    from skyward.core.compute import Compute
    from skyward.shared import codec
    from skyward.worker import bootstrap, plugins

    log = Path(os.environ["NODE_LOG"])

    def enter(pool):
        spec, image = pool._spec, pool._spec.image
        (log / "spec.json").write_bytes(msgspec.json.encode(spec))
        for plugin in plugins.resolve(spec.plugins):
            image = plugin.image(image)
        (log / "bootstrap.sh").write_text(bootstrap.script(image, "skyward"))
        with tarfile.open(fileobj=io.BytesIO(usercode.tarball(image.includes))) as modules:
            modules.extractall(log / "site-packages", filter="data")
        pool.stack = stack = contextlib.ExitStack()
        stack.callback((log / "released").touch)
        node = subprocess.Popen(
            [
                os.environ["NODE_PYTHON"],
                Path(__file__).with_name("node.py"),
                msgspec.json.encode(spec.plugins),
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=log,
            env={**os.environ, "PYTHONPATH": str(log / "site-packages")},
            start_new_session=True,
        )
        pool.node = stack.enter_context(node)
        pool.queue = stack.enter_context(ThreadPoolExecutor(1))
        for plugin in pool._plugins:
            stack.enter_context(plugin.client(pool))
        return pool

    def stream(pool, task):
        pickle.dump(codec.dumps((task.fn, task.args, task.kwargs)), pool.node.stdin)
        pool.node.stdin.flush()
        while (answer := codec.loads(pickle.load(pool.node.stdout)))[0] == "item":
            yield answer[1]
        if answer[0] == "failed":
            raise RuntimeError(answer[1])

    Compute.__enter__ = enter
    Compute.__exit__ = lambda pool, *_: pool.stack.close()
    Compute.stream = stream
    Compute.start = lambda pool, task: pool.queue.submit(lambda: list(stream(pool, task))[0])


if any(word.endswith("driver.py") for word in sys.orig_argv[1:2]):
    install()
