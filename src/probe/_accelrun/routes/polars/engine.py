"""The GPU engine that queries are given, and what it says of those that it refuses."""

import contextlib
import importlib
import os
import re
import sys
import threading
from collections.abc import Iterator
from typing import Any

from ...base import config, journal, messages
from ...base.hooks import Arguments, hook
from .operations import as_typed

PYTHON_FUNCTION = "it calls a Python function, which the GPU can't run"
#: Between queries, the engine holds on to at most this share of the GPU's memory. In a kernel it holds none.
KEPT_SHARE = 0.25

#: The engine's messages in plain words. After a pattern's groups come the same names as users type them.
_WORDINGS = {
    r"name=(Ewm|Rolling)Function\.(\w+)": "the GPU engine has no `{2}_{3}`",
    r"name=StringFunction\.(\w+)": "the GPU engine has no `str.{1}`",
    r"name=TemporalFunction\.(\w+)": "the GPU engine has no `dt.{1}`",
    r"name=(\w+)Function\.(\w+)": "the GPU engine has no `{2}.{3}`",
    r"name='(\w+)'": "the GPU engine has no `{0}`",
    r"^(\w+_\w+)$": "the GPU engine has no `{0}`",
    r"^(\w+) scan$": "the GPU engine has no `scan_{0}`",
    r"^String function": "the GPU engine lacks one of its `str` methods",
    r"^Temporal function": "the GPU engine lacks one of its `dt` methods",
    r"^dtype=(\w+).* not supported": "the GPU engine has no columns of type `{0}`",
    r"aggregation\.(\w+)'> in groupby": "the GPU engine has no `{1}` in groups or windows",
    r"in groupby/rolling": "the GPU engine lacks one of its expressions in groups or windows",
}
_memory: Any = None
_local = threading.local()


def choose_memory() -> None:
    """Upstream's default is a pool of managed memory, which takes 80% of the GPU from all else."""
    global _memory
    kept = 1 if config.current.in_kernel else int((config.current.gpu_bytes or 0) * KEPT_SHARE)
    _memory = importlib.import_module("rmm.mr").CudaAsyncMemoryResource(release_threshold=kept)


def ours() -> Any:
    """The streaming executor would take over the allocator, and rule out the script's own engines."""
    return sys.modules["polars"].GPUEngine(raise_on_fail=True, executor="in-memory", memory_resource=_memory)


def named_by(engine: Any) -> str | None:
    """ "gpu" or "cpu", where the call or Polars's settings name an engine."""
    if engine in (None, "auto"):
        settings = sys.modules.get("polars.lazyframe.engine_config")
        engine = getattr(settings, "_ENGINE_AFFINITY_OVERRIDE", None) or os.environ.get(
            "POLARS_ENGINE_AFFINITY"
        )
    if engine in (None, "", "auto"):
        return None
    return "gpu" if engine == "gpu" or isinstance(engine, sys.modules["polars"].GPUEngine) else "cpu"


@contextlib.contextmanager
def translations_into(refusals: list[str | None]) -> Iterator[None]:
    """For each query that reaches the engine in the block, the list gains why it is refused, or None."""
    _local.refusals = refusals
    try:
        yield
    finally:
        del _local.refusals


@hook
def note_refusal(given: Arguments, _result: object, error: BaseException | None) -> None:
    # The translator calls itself for each step of the query, and names the step.
    if given.kwargs.get("n") is None and error is None:
        reasons = dict.fromkeys(map(_in_words, given.args[0].errors))
        getattr(_local, "refusals", []).append(journal.shorten("; ".join(reasons)) or None)


def _in_words(error: Exception) -> str:
    if not isinstance(error, NotImplementedError):
        return f"the GPU engine could not read one of its steps ({messages.describe(error)})"
    text = str(error)
    if re.search(r"anonymous|python|(?<!c)udf|opaque", text, re.IGNORECASE):
        return PYTHON_FUNCTION
    for pattern, words in _WORDINGS.items():
        if found := re.search(pattern, text):
            return words.format(*found.groups(), *(as_typed(part) for part in found.groups()))
    return f"the GPU engine does not support this ({messages.without_data(error, text)})"
