"""Makes a call as written and by accelrun's routes, whatever they cost, and prints any difference.

The scripts beside this one run under the probe. Each takes a seed, and how many calls of each kind to make.
"""

import pickle
import random
import sys
import warnings

import numpy as np
from _accelrun import accelerator
from _accelrun.policy import default, fastest
from _accelrun.record import calls, snapshot

SEED, COUNT = map(int, sys.argv[1:3])
chance, rng = random.Random(SEED), np.random.default_rng(SEED)

default.Policy._why_it_does_not_pay = lambda *_: None
fastest.Fastest.weigh = lambda self, route, request, otherwise: otherwise()
default.Policy.judge_rewrite = lambda self, route, request: (
    default.Decision("cpu", reason)
    if (reason := route.start() or route.refusal(request))
    else default.Decision("kept", default.REWRITTEN_FOR_THE_CPU)
)


default.Policy.seconds_on_gpu = lambda self, route, request: not route.needs_gpu


def some(**choices):
    return {name: chance.choice(values) for name, values in choices.items() if chance.random() < 0.35}


def as_written(call):
    with calls.aside("verifying"):
        return call()


def _outcome(call):
    np.random.seed(SEED)
    with warnings.catch_warnings(record=True) as seen:
        warnings.simplefilter("always")
        try:
            result = call()
        except Exception as error:
            return repr(error)
    return result, sorted({str(each.message) for each in seen}), np.random.random()


def _routed():
    records = [each for each in snapshot.take() if each["kind"] == "call"]
    return sum(each["count"] for each in records if each["rewritten_as"]), {
        each["reason"] for each in records
    }


def difference(ours, theirs, within, place=""):
    """Where two results differ. Numbers may be apart by this share of the largest."""
    ours = accelerator.bare(ours)
    kinds = [f"{type(each)} {getattr(each, 'dtype', '')}" for each in (ours, theirs)]
    if kinds[0] != kinds[1]:
        return f"{place}: {kinds[0]} for {kinds[1]}"
    if isinstance(ours, dict):
        found = (difference(ours[key], theirs[key], within, f"{place}.{key}") for key in ours)
        return (
            f"{place}: keys {list(ours)[:20]} for {list(theirs)[:20]}"
            if list(ours) != list(theirs)
            else next(filter(None, found), None)
        )
    if isinstance(ours, (list, tuple)):
        found = (
            difference(*pair, within, f"{place}[{at}]")
            for at, pair in enumerate(zip(ours, theirs, strict=False))
        )
        return (
            f"{place}: {len(ours)} items for {len(theirs)}"
            if len(ours) != len(theirs)
            else next(filter(None, found), None)
        )
    if np.shape(ours) != np.shape(theirs):
        return f"{place}: shape {np.shape(ours)} for {np.shape(theirs)}"
    if np.asarray(ours).dtype.kind == "f":
        scale = np.abs(np.nan_to_num(theirs, posinf=0, neginf=0)).max(initial=1e-3)
        is_same = np.allclose(ours, theirs, rtol=0, atol=within * scale, equal_nan=True)
    else:
        is_same = np.all(ours == theirs)
    return None if is_same else f"{place}: {str(ours)[:150]} for {str(theirs)[:150]}"


def check(call, *about, within=1e-9, is_routed=True):
    expected, (before, reasons) = as_written(lambda: _outcome(call)), _routed()
    found, (after, new_reasons) = _outcome(call), _routed()
    if text := difference(found, expected, within):
        print(*about, text, found if isinstance(found, str) else "", flush=True)
    elif is_routed and isinstance(expected, str):
        print(*about, "raised", expected, flush=True)
    elif (after > before) != is_routed:
        print(*about, "took no route:" if is_routed else "took a route", new_reasons - reasons, flush=True)


def learnt(model):
    """Its public attributes, after a trip through a pickle that needs nothing of the GPU's."""
    saved = pickle.dumps(getattr(model, "_cpu", model))
    assert not any(name in saved for name in (b"accelrun", b"cupy", b"cuml", b"cudf"))
    state = vars(pickle.loads(saved))
    return sorted(state), {
        name: state[name]
        for name in sorted(state)
        if name[0] != "_" and name[-1] == "_" and name not in ("tree_", "estimators_", "init_")
    }


def table(rows, classes=2, dtype="float64"):
    """Columns of every awkward kind, and a target that depends on several. With no classes it is a number."""
    normal = rng.normal(size=(rows, 4))
    data = np.c_[
        normal, rng.integers(0, 5, rows), rng.random(rows) < 0.03, np.ones(rows), rng.lognormal(0, 2, rows)
    ]
    signal = (
        normal[:, 0] * normal[:, 1]
        + np.sin(normal[:, 2] * 2)
        + data[:, 4] / 3
        + 2 * data[:, 5]
        + rng.normal(size=rows) / 2
    )
    cuts = np.quantile(signal, np.arange(1, classes) / classes) if classes else None
    return data.astype(dtype), np.digitize(signal, cuts) if classes else signal
