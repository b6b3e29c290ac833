"""`join(on=…)`, which cuDF lacks. pandas joins the distinct keys, and the GPU gives each row its share."""

import numpy as np

from ....base.traits import is_frame, is_on_gpu, on_host
from ....request import Request
from ....route import Refused, Rewritten
from . import sides

HOW = "a join of the distinct keys"


def rewrite(call: Request) -> Rewritten:
    frame, on, other = call.data, call.kwargs["on"], on_host(call.first)
    other = other if is_frame(other) else other.to_frame()
    if not other.index.is_unique or set(other.columns) & set(frame.columns) or not other.columns.is_unique:
        raise Refused("the two sides share a column, or a key has several rows")
    codes, keys = sides.distinct(frame[on])
    joined = keys.to_frame(on).join(other, on=on, how=call.kwargs.get("how", "left")).sort_index()
    if joined[on].dtype != keys.dtype or not all(
        sides.fits_the_gpu(joined[label]) for label in other.columns
    ):
        raise Refused("the GPU can't hold its result")
    places = np.full(len(keys), -1)
    places[joined.index] = np.arange(len(joined))
    codes = places[sides.codes_on_host(codes, len(keys))]
    result = frame.copy(deep=False) if len(joined) == len(keys) else frame.take(np.flatnonzero(codes >= 0))
    shares = joined.drop(columns=on).reset_index(drop=True)
    shares = (sides.library_of(frame).from_pandas(shares) if is_on_gpu(frame) else shares).take(
        codes[codes >= 0]
    )
    shares.index = result.index
    for label in shares.columns:
        result[label] = shares[label]
    return Rewritten(result, HOW, is_on_gpu(frame))
