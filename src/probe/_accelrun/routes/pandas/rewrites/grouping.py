"""Which rows make up each group, in the order and with the labels that pandas gives them."""

import functools
from typing import Any, NamedTuple

import numpy as np

from ....base.traits import are_aligned, as_list, is_frame, is_on_gpu, is_table, kind, on_host
from ....request import Request
from ....route import Refused
from . import sides
from .sides import pd

_OPTIONS = ("as_index", "sort", "group_keys", "observed", "dropna")


class Groups:
    """`keys` are named columns. The rows are numbered and sorted on the side where those lie."""

    def __init__(self, keys: list[Any], sort: bool = True, dropna: bool = True) -> None:
        numbers, values = zip(*map(_numbered, keys), strict=True)
        if not all(map(is_on_gpu, numbers)):
            numbers = tuple(map(on_host, numbers))
        if len(keys) == 1 and not sort and not dropna and values[0].hasnans:
            raise Refused("it keeps missing keys in the order in which they come")
        codes, combinations = numbers[0], [values[0]]
        for each, its_values in zip(numbers[1:], values[1:], strict=True):
            codes, pairs = _numbered(codes.astype("int64") * len(its_values) + each)
            before, new = np.divmod(pairs.to_numpy(), len(its_values))
            combinations = [*(earlier.take(before) for earlier in combinations), its_values.take(new)]
        named = [
            sides.unlabelled(each).rename(key.name) for each, key in zip(combinations, keys, strict=True)
        ]
        groups = named[0].groupby(named, sort=sort, dropna=dropna, observed=True)
        self.labels = groups.size().index
        #: Each row's group, or -1 where its key is missing.
        self.numbers = sides.spread(groups.ngroup().fillna(-1).astype("int32"), codes.values, codes)

    @functools.cached_property
    def codes(self) -> Any:
        """The same, on the host."""
        return on_host(self.numbers).to_numpy()

    @functools.cached_property
    def sizes(self) -> Any:
        if not is_on_gpu(self.numbers):
            return np.bincount(self.codes + 1, minlength=len(self.labels) + 1)[1:]
        return on_host(self.numbers.value_counts()).reindex(range(len(self.labels))).to_numpy("int64")

    @functools.cached_property
    def order(self) -> Any:
        """The positions of the first group's rows, then those of the second, and so on."""
        if is_on_gpu(self.numbers):
            order = self.numbers.argsort().values.get()
        else:
            # NumPy sorts numbers of 16 bits in linear time.
            shifted = self.codes + 1
            order = np.argsort(shifted.astype("uint16"), kind="stable")
            if len(self.labels) >= 1 << 16:
                order = order[np.argsort((shifted >> 16).astype("uint16")[order], kind="stable")]
        return order[len(order) - self.sizes.sum() :]


def _numbered(column: Any) -> tuple[Any, Any]:
    """A column of each row's place among the distinct values, and those."""
    codes, values = sides.distinct(column)
    if isinstance(codes, np.ndarray):
        return pd.Series(sides.codes_on_host(codes, len(values))), values
    codes = sides.library_of(column).Series(codes).astype("int32")
    return codes.where(codes >= 0, len(values) - 1) if values.hasnans else codes, values


class GroupBy(NamedTuple):
    """What the script has said before the call itself, as in `frame.groupby("a", sort=False)["b"]`."""

    data: Any
    #: Labels of its columns, or columns of their own.
    by: Any
    options: dict[str, Any]
    #: A label, a list of them, or None.
    selection: Any

    @staticmethod
    def of(call: Request) -> "GroupBy":
        grouping, selection = call.parent, None
        if grouping is not None and grouping.parent is not None:
            is_picked = grouping.method == "__getitem__"
            grouping, selection = grouping.parent, grouping.args[0] if is_picked else grouping.method
        if grouping is None or grouping.method != "groupby" or grouping.parent is not None:
            raise Refused("its groups were not made by one `groupby`")
        if grouping.kwargs.keys() - {"by", *_OPTIONS} or grouping.args[1:]:
            raise Refused("it groups by a level or an axis")
        if selection is not None and not set(as_list(selection)) <= set(grouping.data.columns):
            raise Refused("its groups were not made by one `groupby`")
        options = {name: grouping.kwargs[name] for name in _OPTIONS if name in grouping.kwargs}
        return GroupBy(grouping.data, grouping.first, options, selection)

    @property
    def keys(self) -> list[Any]:
        return [self._key(each) for each in as_list(self.by)]

    def _key(self, given: Any) -> Any:
        if is_table(given) and given.ndim == 1 and are_aligned(given, self.data):
            key = given
        elif type(given) in (str, int) and is_frame(self.data) and given in self.data.columns:
            key = self.data[given]
        elif type(given) is str and given in self.data.index.names:
            key = sides.library_of(self.data).Series(self.data.index.get_level_values(given))
        else:
            raise Refused("it groups by something other than columns")
        if kind(key.dtype) == "category" and not self.options.get("observed", pd.__version__ >= "3"):
            raise Refused("it has a group for each unused category")
        return key

    @property
    def is_of_a_column(self) -> bool:
        return not is_frame(self.data) or not isinstance(self.selection, list | None)

    def groups(self) -> Groups:
        return Groups(self.keys, self.options.get("sort", True), self.options.get("dropna", True))

    def only(self, labels: Any) -> "GroupBy":
        """With no more columns than these and its keys."""
        if not is_frame(self.data) or labels is None:
            return self
        wanted = {*as_list(labels), *(each for each in as_list(self.by) if not is_table(each))}
        return self._replace(data=self.data[[label for label in self.data.columns if label in wanted]])

    def on_host(self, rows: Any = None) -> "GroupBy":
        def fetched(data: Any) -> Any:
            return on_host(data if rows is None else data.take(rows)) if is_table(data) else data

        by = list(map(fetched, self.by)) if isinstance(self.by, list) else fetched(self.by)
        return self._replace(data=fetched(self.data), by=by)

    def made(self) -> Any:
        groups = self.data.groupby(self.by, **self.options)
        return groups if self.selection is None else groups[self.selection]
