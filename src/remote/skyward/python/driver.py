"""Rents the machines through Skyward, has the work done, and gives them back.

Its input is in input.json beside it, and it leaves output.json there.
"""

# mypy: disable-error-code="import-not-found"

import contextlib
import difflib
import importlib.metadata
import json
import logging
import os
import signal
import sys
import threading
import uuid
from pathlib import Path
from typing import Any

import _accelrun_fan_out as fan_out
import _accelrun_node as node
import cloudpickle
import httpx
import skyward as sky
from skyward.core.client import DEFAULT_URL
from skyward.core.console import render
from skyward.shared import accelerators, providers

HERE = Path(__file__).parent
#: Skyward's own five minutes leave little for a machine to boot and install 4 GB.
READY_SECONDS = 1800
RELEASE_SECONDS = 300
POLL_SECONDS = 1
ARCHITECTURES = {"x86_64": "x86_64", "aarch64": "arm64"}
BEFORE_START = "check the provider's credentials and quota, and that it offers this machine at this price"
AFTER_START = "the node failed or was taken away; `sky log` has its account, and --rapids tries another cuML"


class UsageError(Exception):
    """Something that the user has to correct: a message and a hint."""


def choose_provider(name: str) -> Any:
    known = {provider.kind: provider for provider in providers.Provider.__subclasses__()}
    if name not in known:
        raise UsageError(f"Skyward has no provider `{name}`", f"choose one of {', '.join(sorted(known))}")
    return known[name]()


def choose_accelerator(name: str, count: int) -> Any:
    known = [key for key, card in accelerators.CATALOG.items() if card.manufacturer == "NVIDIA"]
    found, _ = accelerators.resolve(name)
    if found not in known:
        close = difflib.get_close_matches(name.lower(), known) or ["l4", "a100", "h100"]
        raise UsageError(f"Skyward knows no NVIDIA GPU `{name}`", f"try {', '.join(close)}")
    return sky.Accelerator(found, count)


def describe(given: dict[str, Any], name: str) -> Any:
    """The compute. Nothing is contacted until it is entered."""
    rental, software, work = given["rental"], given["software"], given["work"]
    fans_out = work["mode"] == "fan-out"

    def show(event: Any, _view: Any) -> None:
        if (line := render(event)) and not given["quiet"]:
            print(f"skyward: {line}", file=sys.stderr)

    # An estimator has to be unpickled by the version that pickled it.
    scikit_learn = importlib.metadata.version("scikit-learn") if fans_out else software["scikit_learn"]
    provider = choose_provider(rental["provider"])
    # With such a provider `ttl` is a node's whole life. With others it is its time without a connection.
    lifetime = {"ttl": rental["lifetime_seconds"]} if hasattr(provider, "instance_timeout") else {}
    return sky.Compute(
        sky.Spec(
            provider=provider,
            accelerator=choose_accelerator(rental["accelerator"], rental["gpus_per_node"]),
            region=rental["region"],
            architecture=ARCHITECTURES.get(work.get("machine")),
            max_hourly_cost=rental["max_hourly_cost"],
        ),
        name=name,
        nodes=rental["nodes"],
        allocation="spot" if rental["spot"] else "on_demand",
        image=sky.Image(
            python="{}.{}".format(*sys.version_info),
            # They go into a shell command as they are, where `>` would redirect.
            pip=[f'"{package}"' for package in software["packages"]],
            includes=work.get("includes", ()),
            bootstrap_timeout=READY_SECONDS,
        ),
        plugins=[sky.plugins.Cuml(cuda=software["cuda"]), sky.plugins.Sklearn(version=scikit_learn)],
        # A process for each batch keeps their counts apart.
        executor=sky.Executor(type="process" if fans_out else "thread", concurrency=rental["concurrency"]),
        options=sky.Options(ready_timeout=READY_SECONDS, shutdown_timeout=RELEASE_SECONDS),
        console=False,
        callbacks=[show],
        **lifetime,
    )


def run_on_worker(pool: Any, work: dict[str, Any], frames: int) -> None:
    binary, job = Path(work["binary"]).read_bytes(), Path(work["job"]).read_bytes()
    parts = sky.stream(node.serve)(binary, work["command"], job) >> pool
    with contextlib.closing(parts), open(frames, "wb") as out:
        for part in parts:
            out.write(part)
            out.flush()


def take_stdout() -> int:
    """Keeps stdout for frames: whatever else is printed goes to stderr."""
    frames = os.dup(1)
    os.dup2(2, 1)
    return frames


def save(output: dict[str, Any]) -> None:
    # The folder is gone if accelrun was killed.
    with contextlib.suppress(OSError):
        (HERE / "output.json").write_text(json.dumps(output))


def look_up(compute: str) -> dict[str, Any]:
    """The daemon's record of a compute. Empty where it gives none."""
    try:
        daemon = os.environ.get("SKYWARD_URL") or DEFAULT_URL
        return dict(httpx.get(f"{daemon}/v1/computes/{compute}", timeout=30).json())
    except (httpx.HTTPError, ValueError):
        return {}


def give_up_if_refused(pool: Any, output: dict[str, Any], is_over: threading.Event) -> None:
    """With a wrong key, or no such machine on offer, Skyward would keep trying in silence."""
    while not is_over.wait(POLL_SECONDS):
        refusal = look_up(pool.id).get("placement") if pool.id else None
        if refusal and not is_over.is_set():
            output["failure"] = failure(f"Skyward could not rent it: {refusal['reason']}", BEFORE_START)
            os.kill(os.getpid(), signal.SIGALRM)
            return


def failure(message: str, hint: str, is_usage: bool = False) -> dict[str, Any]:
    return {"message": message, "hint": hint, "is_usage": is_usage}


def rent_and_run(given: dict[str, Any], output: dict[str, Any]) -> None:
    work, name = given["work"], f"accelrun-{uuid.uuid4().hex[:8]}"
    frames = take_stdout() if work["mode"] == "worker" else None
    pool = describe(given, name)
    # Saved now, for the case that this process is killed.
    output["unreleased"] = name
    save(output)
    wait_is_over = threading.Event()
    threading.Thread(target=give_up_if_refused, args=(pool, output, wait_is_over), daemon=True).start()
    try:
        with pool:
            wait_is_over.set()
            output["was_ready"] = True
            try:
                if frames is None:
                    fan_out.run(pool, work, output)
                else:
                    run_on_worker(pool, work, frames)
            finally:
                fan_out.ignore_signals()
    finally:
        wait_is_over.set()
        fan_out.ignore_signals()
        # Skyward hides a teardown that fails after a failed start.
        record = look_up(pool.id) if pool.id else {}
        if not pool.id or record.get("status", {}).get("state") == "deleted":
            output.update(unreleased=None, cost=record.get("cost"))


def main() -> None:
    given = json.loads((HERE / "input.json").read_text())
    output: dict[str, Any] = {}
    # The nodes have no copy of this module.
    cloudpickle.register_pickle_by_value(node)
    fan_out.catch_signals()
    try:
        rent_and_run(given, output)
    except UsageError as mistake:
        output["failure"] = failure(mistake.args[0], mistake.args[1], is_usage=True)
    except KeyboardInterrupt:
        output["interrupted"] = signal.SIGINT
    except BaseException as error:
        # A signal can come out as another error, from what it cut short inside Skyward.
        if not fan_out.received:
            hint = AFTER_START if output.get("was_ready") else BEFORE_START
            output["failure"] = failure(f"Skyward failed: {str(error) or type(error).__name__}", hint)
        elif "failure" not in output:
            output["interrupted"] = fan_out.received[0]
    save(output)
    if "failure" in output or "interrupted" in output:
        # Skyward's abandoned wait would print a traceback as Python ends.
        sys.unraisablehook = lambda _: None
        logging.getLogger("asyncio").disabled = True


if __name__ == "__main__":
    main()
