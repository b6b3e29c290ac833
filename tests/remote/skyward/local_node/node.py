"""Runs tasks as Skyward's worker does: decoded first, and then called inside the plugins."""

import contextlib
import functools
import inspect
import os
import pickle
import sys
import traceback

import msgspec
from skyward.shared import codec
from skyward.shared.schemas import PluginRef
from skyward.worker import plugins

installed = plugins.resolve(msgspec.json.decode(sys.argv[1], type=list[PluginRef]))
answers = os.dup(1)
os.dup2(2, 1)


def results():
    function, args, kwargs = codec.loads(task)
    try:
        value = plugins.chain(installed, functools.partial(function, *args, **kwargs), None)()
        if inspect.isgenerator(value):
            yield from value
        else:
            yield value
    except Exception:
        answer("failed", traceback.format_exc())
    else:
        answer("done", None)


def answer(*message):
    pickle.dump(codec.dumps(message), out)
    out.flush()


with contextlib.suppress(EOFError, BrokenPipeError), open(answers, "wb") as out:
    while task := pickle.load(sys.stdin.buffer):
        with contextlib.closing(results()) as items:
            for item in items:
                answer("item", item)
