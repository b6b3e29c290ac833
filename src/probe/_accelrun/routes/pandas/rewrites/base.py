"""What the routes that rewrite a pandas call have in common."""

import importlib
from typing import Any

from .... import verify
from ....base.traits import has_attrs, is_on_gpu, is_table, major_and_minor, pandas_itself
from ....entries import cudf as entry
from ....record import calls, sites
from ....request import Request
from ....route import Refused, Rewritten, Route
from ...noted_warnings import warnings_noted
from .. import verifying


class Rewrite(Route):
    """It works on the bare data, on whichever side that lies, with pandas's own names for things."""

    needs_gpu = False
    #: The module of this package whose function `rewrite` makes the call. It is loaded at its first use.
    module: str
    #: How those warnings begin that pandas gives once for a whole call. They are passed on to the script.
    warnings_of_the_call: tuple[str, ...] = ()

    def check_needs(self) -> None:
        with entry.real_pandas():
            super().check_needs()
        if not self.needs_gpu and major_and_minor(pandas_itself().__version__) < (2, 2):
            self.off_because = "that takes pandas 2.2 or later"

    def run(self, request: Request) -> Rewritten:
        with entry.real_pandas(), calls.aside("rewriting"), warnings_noted() as messages:
            result: Rewritten = importlib.import_module(f"{__package__}.{self.module}").rewrite(request)
        if not all(message.startswith(self.warnings_of_the_call) for message in messages):
            # The call as written then gives it, as often and at the line that pandas would.
            raise Refused("it gives a warning")
        for message in messages:
            sites.warn_the_caller(message, UserWarning)
        return result

    def deliver(self, request: Request, result: Any) -> Any:
        return (
            request.wrapped(result) if isinstance(request, entry.ProxyCall) and is_table(result) else result
        )

    def twin(self, request: Request) -> verify.Twin | None:
        return verifying.twin_of_a_rewrite(request)


def is_ordinary(data: Any) -> bool:
    """Whether it is a frame or a column with nothing of its own to pass on to results."""
    pandas = pandas_itself()
    is_own_class = is_on_gpu(data) or type(data) in (pandas.DataFrame, pandas.Series)
    return is_table(data) and is_own_class and not has_attrs(data)


def lies_on_gpu(request: Request) -> bool:
    return request.is_assumed_on_gpu or is_on_gpu(request.data)
