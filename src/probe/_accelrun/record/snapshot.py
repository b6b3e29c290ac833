"""The run's counts so far, from every process of it, while it is still running."""

import collections
import glob
import json
import os
from typing import Any

from ..base import config, journal


def take() -> list[dict[str, Any]]:
    """Each distinct record of the run's journals, with the sums of its `count` and its `seconds`."""
    counts: dict[str, float] = collections.defaultdict(float)
    seconds: dict[str, float] = collections.defaultdict(float)
    folder = config.current.folder
    for path in glob.glob(os.path.join(glob.escape(folder), "*.journal")) if folder else ():
        for record, more_calls, more_seconds in journal.read(path):
            counts[record] += more_calls
            seconds[record] += more_seconds
    decode = json.JSONDecoder().decode
    return [{**decode(record), "count": counts[record], "seconds": seconds[record]} for record in counts]
