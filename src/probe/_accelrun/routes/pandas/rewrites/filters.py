"""`filter` of a frame's columns. pandas picks the labels, and the data stays where it is."""

from ....request import Request
from ....route import Refused, Rewritten
from .sides import pd


def rewrite(call: Request) -> Rewritten:
    labels = pd.DataFrame(columns=call.data.columns).filter(*call.args, **call.kwargs).columns
    if labels.empty:
        raise Refused("no column is left")
    result = call.data[list(labels)]
    result.columns = labels
    return Rewritten(result, "a selection of columns", True)
