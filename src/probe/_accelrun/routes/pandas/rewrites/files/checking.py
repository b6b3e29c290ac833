"""For `--verify`: whether `to_csv` has written what pandas would."""

import functools
import os
from typing import Any

from ..... import verify
from .....base.traits import on_host
from .....request import Request
from .....verify.differences import Difference
from ..sides import pd
from .writing import OF_THE_FILE


def twin_of_writing(call: Request) -> verify.Twin:
    target, mode = call.first, call.kwargs.get("mode", "w")
    if not (
        target is None or (isinstance(target, str | os.PathLike) and "://" not in str(target) and mode == "w")
    ):
        raise verify.Unchecked("it writes to a stream, or adds to a file")
    layout = {name: value for name, value in call.kwargs.items() if name not in (*OF_THE_FILE, "path_or_buf")}
    return verify.Twin(
        functools.partial(on_host(call.data).to_csv, **layout), functools.partial(_compare, call)
    )


def _compare(call: Request, expected: str, result: Any) -> Difference | None:
    if call.first is not None:
        if not os.path.isfile(os.path.expanduser(call.first)):
            raise verify.Unchecked("what it has written can't be read back")
        how = {
            "compression": "infer",
            **{name: call.kwargs[name] for name in OF_THE_FILE if name in call.kwargs},
        }
        with pd.io.common.get_handle(call.first, "r", **how) as file:
            result = file.handle.read()
        encoding = how.get("encoding") or "utf-8"
        expected = expected.encode(encoding, how.get("errors", "strict")).decode(encoding)
    if result == expected:
        return None
    line = os.path.commonprefix([expected, result]).count("\n") + 1
    return Difference("values", f"the text differs from line {line} on")
