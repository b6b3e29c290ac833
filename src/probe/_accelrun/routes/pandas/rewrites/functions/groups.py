"""`agg`, `transform`, `apply` and `filter` of groups with a Python function, by the first way that fits."""

import functools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from .....base import interruptions
from .....base.hooks import Arguments
from .....base.traits import as_list, is_frame, is_list, is_on_gpu, on_host
from .....request import Request
from .....route import Refused, Rewritten
from .... import cores
from .. import sides
from ..grouping import GroupBy, Groups
from ..sides import pd
from . import harmless, interpreter, purity, values
from .many import Many, Record
from .parts import Layout, Part, Table

HOW = "operations on all groups at once"
#: So many rows of so many groups are also worked out as written. That is a safety net, and not the proof.
TRIAL_GROUPS, TRIAL_ROWS = 6, 200
#: pandas takes about so many seconds to hand a function one group.
SECONDS_OF_A_GROUP = 5e-5
#: Each step of a function that is taken for one group at a time counts against so many for each group.
STEPS = 50
_NUMBERS = {int, float, np.int64, np.float64}


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, dict) or is_list(value):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _leaves(each)
    else:
        yield getattr(value, "aggfunc", value)


def _is_a_summary(call: Request) -> bool:
    return call.method in ("agg", "aggregate")


def _extras(call: Request) -> Arguments:
    if call.first is None:
        return Arguments((), {})
    own = {"func", "include_groups"} if call.method == "apply" else {"func"}
    return Arguments(call.args[1:], {name: value for name, value in call.kwargs.items() if name not in own})


def seconds_each(call: Request) -> float:
    """Raises `Refused` unless all of the call's functions are pure."""
    given = _extras(call)
    if given.kwargs.keys() & {"engine", "engine_kwargs", "dropna"} or (
        call.method == "filter" and given.args
    ):
        raise Refused("it has options of pandas's own")
    functions = [
        each for each in _leaves(call.kwargs if call.first is None else call.first) if callable(each)
    ]
    return sum(purity.seconds_each(each, [*given.args, *given.kwargs.values()]) for each in functions)


def rewrite(call: Request) -> Rewritten:
    script = GroupBy.of(call)
    script = script.only(_labels_read(call, script))
    if is_frame(script.data) and not script.data.columns.is_unique:
        raise Refused("two of its columns have one label")
    if not is_on_gpu(script.data) and not harmless.is_plain_data(script.data):
        raise Refused("its data holds objects whose methods may have a side effect")
    groups = script.groups()
    chosen = np.unique(np.linspace(0, len(groups.labels) - 1, TRIAL_GROUPS).astype("intp"))
    starts = (np.cumsum(groups.sizes) - groups.sizes)[chosen]
    ends = starts + np.minimum(groups.sizes[chosen], TRIAL_ROWS)
    trial = script.on_host(
        np.sort(np.concatenate([groups.order[slice(*each)] for each in zip(starts, ends, strict=True)]))
    )
    expected = _as_written(call, trial)
    with interruptions.errors_ignored():
        if _are_same(expected, _Job(call, trial, trial.groups(), expected).result()):
            return Rewritten(_Job(call, script, groups, expected).result(), HOW)
    return Rewritten(_in_parts(call, script, groups), values.CORES)


def _labels_read(call: Request, script: GroupBy) -> Any:
    if script.selection is not None or not _is_a_summary(call) or script.is_of_a_column:
        return script.selection
    if call.first is None:
        return [_pair(each)[0] for each in call.kwargs.values()]
    return list(call.first) if isinstance(call.first, dict) else None


def _pair(named: Any) -> tuple[Any, Any]:
    if getattr(named, "args", None) or getattr(named, "kwargs", None):
        raise Refused("a summary has arguments of its own")
    return (named.column, named.aggfunc) if hasattr(named, "aggfunc") else tuple(named)


def _as_written(call: Request, script: GroupBy) -> Any:
    return getattr(script.made(), call.method)(*call.args, **call.kwargs)


def _are_same(expected: Any, found: Any) -> bool:
    def form(data: Any) -> object:
        return type(data), data.index.names, data.columns.names if is_frame(data) else data.name

    return form(expected) == form(found) and bool(expected.equals(found))


class _Job:
    """`expected` is pandas's result for some of the groups, which has the labels of the columns."""

    def __init__(self, call: Request, script: GroupBy, groups: Groups, expected: Any) -> None:
        self._call, self._script, self._groups, self._expected = call, script, groups, expected
        self._column = functools.cache(self._fetch)

    def _fetch(self, label: Any) -> Any:
        data = self._script.data
        return on_host(sides.unlabelled(data[label] if is_frame(data) else data))

    @functools.cached_property
    def _labels(self) -> list[Any]:
        """Of a group's columns. pandas 2 hands the keys to `apply` too, and so does every `filter`."""
        script, call = self._script, self._call
        has_keys = call.method == "filter" or (
            call.method == "apply" and call.kwargs.get("include_groups", pd.__version__ < "3")
        )
        keys = [] if has_keys else [each for each in as_list(script.by) if type(each) in (str, int)]
        others = [label for label in getattr(script.data, "columns", ()) if label not in keys]
        return others if script.selection is None else as_list(script.selection)

    @functools.cached_property
    def _shares(self) -> list[tuple[int, Table]]:
        """The groups that each thread has, with the number of its first. That takes one column at a time."""
        order, sizes = self._groups.order, self._groups.sizes
        is_by_column = _is_a_summary(self._call) or self._call.method == "transform"
        threads = cores.threads_for(len(order)) if is_by_column else 1
        ends = np.concatenate([[0], np.cumsum(sizes)])
        firsts = np.unique(np.searchsorted(ends, np.linspace(0, len(order), threads + 1))).tolist()
        layouts = (
            Layout(order[ends[first] : ends[last]], sizes[first:last])
            for first, last in zip(firsts, firsts[1:], strict=False)
        )
        return [
            (first, Table(layout, self._labels, self._column))
            for first, layout in zip(firsts, layouts, strict=False)
        ]

    def _in_threads(self, work: Callable[[int, Table], Any], label: Any) -> list[Any]:
        if len(self._shares) > 1:
            # The GPU is asked from this thread alone.
            self._column(label)
        return list(cores.in_threads(lambda share: work(*share), self._shares))

    def _paths_of(self, first: int, table: Table, function: Any, given: Many) -> list[tuple[Any, Any]]:
        count = len(table.layout.sizes)
        found = interpreter.paths(function, count, lambda _: given, _extras(self._call), STEPS * count)
        return [(first + groups, value) for groups, value in found]

    def _paths(self, function: Any, label: Any, is_of_a_column: bool) -> list[tuple[Any, Any]]:
        def of_share(first: int, table: Table) -> Any:
            return self._paths_of(first, table, function, table.part(label) if is_of_a_column else table)

        return [path for paths in self._in_threads(of_share, label) for path in paths]

    def result(self) -> Any:
        call, script = self._call, self._script
        if _is_a_summary(call):
            return self._summaries()
        if call.method == "transform" and not script.is_of_a_column:
            raise Refused("it transforms several columns")
        paths = self._paths(call.first, script.selection, script.is_of_a_column)
        if call.method == "filter":
            return self._filtered(paths)
        if call.method == "transform":
            return self._transformed(paths)
        kinds = {type(value) for _, value in paths}
        if kinds == {Record}:
            return self._records(paths)
        if kinds in ({Part}, {Table}):
            return self._rows(paths)
        return self._labelled([self._scalars(paths)])

    def _listed(self, paths: list[tuple[Any, Any]]) -> list[Any]:
        """What the function returns for each group."""
        listed: list[Any] = [None] * len(self._groups.labels)
        for positions, value in paths:
            found = value.objects() if isinstance(value, Many) else None
            is_own = found is not None and found.codes is None and self._call.first in (list, set)
            if not (is_own or (found.is_fixed() if found else harmless.is_fixed(value))):
                raise Refused("your function returns an object that can be changed")
            for at, code in zip(
                positions.tolist(), found.numbered().tolist() if found else positions, strict=True
            ):
                listed[at] = found.values[code] if found else value
        return listed

    def _scalars(self, paths: list[tuple[Any, Any]]) -> Any:
        listed = self._listed(paths)
        if len(set(map(type, listed)) - _NUMBERS - {type(None), type(pd.NaT)}) > 1:
            raise Refused("your function returns values of several types")
        return pd.Series(listed)

    def _labelled(self, columns: list[Any]) -> Any:
        result, expected = pd.DataFrame(dict(enumerate(columns))), self._expected
        result.index = self._groups.labels
        if not self._script.options.get("as_index", True):
            result = result.reset_index(allow_duplicates=True)
        if not is_frame(expected):
            return result[0].rename(expected.name)
        result.columns = expected.columns
        return result

    def _summaries(self) -> Any:
        script, how = self._script, self._call.first
        if script.is_of_a_column:
            pairs = [(script.selection, each) for each in _leaves(self._call.kwargs if how is None else how)]
        elif how is None:
            pairs = [*map(_pair, self._call.kwargs.values())]
        else:
            by_label = how if isinstance(how, dict) else dict.fromkeys(self._labels, how)
            pairs = [(label, each) for label, functions in by_label.items() for each in as_list(functions)]
        return self._labelled([self._summary(*pair) for pair in pairs])

    def _summary(self, label: Any, function: Any) -> Any:
        column = self._column(label)
        if isinstance(function, str):
            if function.startswith("idx"):
                raise Refused("a summary gives labels")
            summaries = self._in_threads(lambda _, table: table.part(label).groups().agg(function), label)
            return pd.concat(summaries, ignore_index=True)
        result = self._scalars(self._paths(function, label, is_of_a_column=True))
        is_narrow = getattr(column.dtype, "itemsize", 8) < 8 and column.dtype.kind == result.dtype.kind
        if (is_narrow and result.dtype != column.dtype) or not (
            sides.is_text(column) or type(column.dtype).__module__.startswith("numpy")
        ):
            # Whether pandas goes back to the column's type depends on all of the results.
            raise Refused("its column has a narrow type")
        return result

    def _filtered(self, paths: list[tuple[Any, Any]]) -> Any:
        listed, script = self._listed(paths), self._script
        if set(map(type, listed)) - {bool, np.bool_}:
            raise Refused("your function gives no boolean")
        data = script.data if script.selection is None else script.data[script.selection]
        return data.take(np.flatnonzero(np.array([*listed, False])[self._groups.codes]))

    def _transformed(self, paths: list[tuple[Any, Any]]) -> Any:
        pieces = list(cores.in_threads(lambda path: self._by_row(*path), paths))
        rows, dtypes = len(self._script.data), {each.column.dtype for each in pieces}
        is_whole = sum(len(each.column) for each in pieces) == rows
        if (
            is_whole
            and len(dtypes) == 1
            and isinstance(dtype := dtypes.pop(), np.dtype)
            and dtype.kind != "O"
        ):
            result = np.empty(rows, dtype)
            list(
                cores.in_threads(
                    lambda each: result.put(each.layout.positions, each.column.to_numpy()), pieces
                )
            )
            result = pd.Series(result, copy=False)
        else:
            places, order = np.concatenate([each.layout.positions for each in pieces]), np.full(rows, -1)
            order[places] = np.arange(len(places))
            result = pd.concat([each.column for each in pieces], ignore_index=True).reindex(order)
        return sides.labelled_like(result, self._script.data, self._expected.name)

    def _by_row(self, groups: Any, value: Any) -> Part:
        """What one path gives for each row of its groups."""
        first, table = [share for share in self._shares if share[0] <= groups[0]][-1]
        whole = table.layout
        if len(groups) < len(whole.sizes):
            whole = whole.of_groups(np.isin(np.arange(len(whole.sizes)), groups - first))
        if not isinstance(value, Part):
            found = list(map(self._listed([(groups, value)]).__getitem__, groups.tolist()))
            if len(set(map(type, found)) - _NUMBERS) > 1 or None in found:
                raise Refused("your function returns values of several types")
            value = Part(whole, pd.Series(found).repeat(whole.sizes))
        if not value.layout.is_like(whole):
            raise Refused("your function returns other rows than it is given")
        return value  # type: ignore[no-any-return]

    def _records(self, paths: list[tuple[Any, Any]]) -> Any:
        """pandas gives one type to all the fields of a column that is made from a dict."""
        names = list(paths[0][1].fields)
        if any(list(record.fields) != names or not record.is_a_series for _, record in paths):
            raise Refused("your function returns other fields for some groups")
        columns = [self._scalars([(at, record.fields[name]) for at, record in paths]) for name in names]
        types = {column.dtype.name for column in columns}
        if types - {"int64", "float64"}:
            raise Refused("your function returns fields that are no numbers")
        return self._labelled([column.astype(np.result_type(*types)) for column in columns])

    def _rows(self, paths: list[tuple[Any, Any]]) -> Any:
        script, (_, value), options = self._script, paths[0], self._script.options
        layout, is_whole = value.layout, value.layout.is_like(self._shares[0][1].layout)
        has_keys = options.get("group_keys", True)
        has_every_row = is_whole and len(layout.positions) == len(script.data)
        if isinstance(value, Part) and has_every_row and not has_keys and script.data.index.is_unique:
            return self._transformed(paths)
        if (
            paths[1:]
            or not layout.sizes.all()
            or not (options.get("as_index", True) if has_keys else not is_whole)
        ):
            raise Refused("your function returns rows in a form that has no rule")
        if isinstance(value, Part):
            labels = on_host(script.data.index.take(layout.positions))
            # pandas lays columns with the same labels side by side.
            if not labels.is_unique or len(layout.sizes) < 2:
                raise Refused("your function returns rows in a form that has no rule")
            result = value.column.set_axis(labels).rename(self._expected.name)
        else:
            result = on_host(script.data[self._labels].take(layout.positions))
        if has_keys:
            levels = self._groups.labels.repeat(layout.sizes), result.index
            arrays = [index.get_level_values(at) for index in levels for at in range(index.nlevels)]
            result.index = pd.MultiIndex.from_arrays(arrays)
        return result


def _in_parts(call: Request, script: GroupBy, groups: Groups) -> Any:
    """pandas itself works on each share of the groups. Shares of one form join to its result for all."""
    count = len(groups.labels)
    forks = min(cores.forks_for(count * (SECONDS_OF_A_GROUP + call.noted["examined"])), count // 2)
    if forks < 2:
        raise Refused("your function has no form for all groups at once, and one core is all that it can use")
    is_by_row = call.method == "transform"
    is_plain = script.options.get("as_index", True) and (
        call.method != "apply" or script.options.get("group_keys", True)
    )
    if call.method == "filter" or not is_plain or (is_by_row and groups.codes.min() < 0):
        raise Refused("your function has no form for all groups at once")
    script, ends = script.on_host(), np.cumsum([0, *groups.sizes])
    shares = [
        np.sort(groups.order[ends[part.start] : ends[part.stop]]) for part in cores.slices(count, forks)
    ]
    result = values.joined(cores.in_forks(lambda rows: _as_written(call, script.on_host(rows)), shares))
    if is_by_row:
        order = np.empty(len(result), "intp")
        order[np.concatenate(shares)] = np.arange(len(result))
        return result.take(order).set_axis(script.data.index)
    if result.index.nlevels == groups.labels.nlevels and len(result) == count:
        result.index = groups.labels
    return result
