"""Finds the splits that scikit-learn's exact search would, for all nodes of a level at once.

Each column holds the rows in order of its values, node by node. Running sums give every split's gain.
"""

from typing import Any, NamedTuple

from . import device

CELLS_AT_ONCE = 1 << 24
#: scikit-learn does not part values that are nearer to each other than this.
LEAST_GAP = 1e-7
#: Of splits whose gains differ by a smaller share, one is taken at random.
TIE = 1e-12


class Rules(NamedTuple):
    by_entropy: bool
    most_depth: int
    least_rows_to_split: int
    least_rows: int
    least_weight: float
    #: How many columns each node tries.
    columns_tried: int


class Level(NamedTuple):
    """The splits of one depth. Their left children are numbered next, in order, and then their right ones."""

    nodes: Any
    columns: Any
    thresholds: Any


class SortedColumns:
    """One fit's data, which all of its trees share."""

    def __init__(self, data: Any) -> None:
        xp = device.arrays()
        self.values = xp.ascontiguousarray(xp.asarray(data).T)
        self.order = xp.empty(self.values.shape, "int32")
        for some in _slices(*self.values.shape):
            self.order[some] = xp.argsort(self.values[some], axis=1)


def _slices(columns: int, rows: int) -> list[slice]:
    step = max(CELLS_AT_ONCE // rows, 1)
    return [slice(start, start + step) for start in range(0, columns, step)]


def grow(
    data: SortedColumns, target: Any, classes: int, weights: Any, rules: Rules, random: Any
) -> tuple[list[Level], Any]:
    """The levels, and each row's leaf. `classes` is 0 for a regression. A row with no weight has no say."""
    xp = device.arrays()
    target, weights, order = xp.asarray(target), xp.asarray(weights), data.order
    whole_weights, unit = device.in_whole_units(weights)
    if classes:
        # With two classes, the second has the same part in the Gini gain as the first.
        counted = range(1 if classes == 2 and not rules.by_entropy else classes)
        amounts = [whole_weights * (target == each) for each in counted]
    else:
        amounts = [device.in_whole_units(weights * (target - target[0]))[0]]
    search = _Search(
        data.values, whole_weights, amounts, rules._replace(least_weight=rules.least_weight / unit)
    )
    node_of, levels, made = xp.zeros(len(target), "int32"), [], 1
    if not bool(weights.all()):
        order = _rearranged(order, [weights != 0])
    for depth in range(rules.most_depth):
        rows = order[0]
        spans = _spans(node_of[rows])
        columns, places, is_split = search.best_splits(order, spans, random)
        changes = xp.cumsum(target[rows] != target[xp.roll(rows, 1)])
        is_split &= changes[spans.ends - 1] > changes[spans.starts]
        is_split &= spans.ends - spans.starts >= rules.least_rows_to_split
        if not (count := int(is_split.sum())):
            break
        below, above = (
            data.values[columns, order[columns, at]] for at in (places, xp.minimum(places + 1, len(rows) - 1))
        )
        thresholds = below.astype("float64") / 2 + above.astype("float64") / 2
        found = node_of[rows[spans.starts]], columns, thresholds
        levels.append(Level(*(device.fetch(each[is_split]) for each in found)))
        goes_right = data.values[columns[spans.of_place], rows] > below[spans.of_place]
        children = (made - 1 + xp.cumsum(is_split))[spans.of_place] + count * goes_right
        node_of[rows] = xp.where(is_split[spans.of_place], children, node_of[rows])
        if depth + 1 < rules.most_depth:
            order = _rearranged(
                order, [(node_of >= made) & (node_of < made + count), node_of >= made + count]
            )
        made += 2 * count
    return levels, device.fetch(node_of)


class _Spans(NamedTuple):
    """Where each node's rows lie in a column, and the node of each place there."""

    starts: Any
    ends: Any
    of_place: Any


def _spans(nodes: Any) -> _Spans:
    xp = device.arrays()
    is_first = nodes != xp.roll(nodes, 1)
    is_first[:1] = True
    starts = xp.flatnonzero(is_first)
    ends = xp.roll(starts, -1)
    ends[-1:] = len(nodes)
    return _Spans(starts, ends, xp.cumsum(is_first) - 1)


def _rearranged(order: Any, groups: list[Any]) -> Any:
    """Each column with the rows of the first group, and then those of the next. Other rows are dropped."""
    xp, sizes = device.arrays(), [int(group.sum()) for group in groups]
    result = xp.empty((len(order), sum(sizes)), "int32")
    for some in _slices(*order.shape):
        rows = order[some]
        parts = [
            rows[group.take(rows)].reshape(len(rows), size) for group, size in zip(groups, sizes, strict=True)
        ]
        result[some] = xp.concatenate(parts, axis=1)
    return result


class _Search(NamedTuple):
    values: Any
    weights: Any
    #: Each row's weight in each class, or its weighted target.
    amounts: list[Any]
    rules: Rules

    def best_splits(self, order: Any, spans: _Spans, random: Any) -> tuple[Any, Any, Any]:
        """For each node: the column, the place there of the last row to go left, and whether it splits."""
        xp, (width, length) = device.arrays(), order.shape
        places, luck = xp.arange(length), xp.asarray(1 + TIE * random.permutation(width) / width)
        on_left, on_right = places + 1 - spans.starts[spans.of_place], spans.ends[spans.of_place] - 1 - places
        has_enough = xp.minimum(on_left, on_right) >= self.rules.least_rows
        is_tried = self._columns_tried(order, spans, random)
        best, columns = xp.full(length, -1.0), xp.zeros(length, "int64")
        for some in _slices(width, length):
            rows = order[some]
            values = self.values.take(rows + xp.arange(width)[some, None] * self.values.shape[1])
            can_split = has_enough & (xp.roll(values, -1, axis=1) > values + values.dtype.type(LEAST_GAP))
            if is_tried is not None:
                can_split &= is_tried[some].take(spans.of_place, axis=1)
            gains = xp.where(can_split, self._gains(rows, spans) * luck[some, None], -1.0)
            own_best = gains.max(axis=0)
            columns = xp.where(own_best > best, gains.argmax(axis=0) + some.start, columns)
            best = xp.maximum(best, own_best)
        # Two stable sorts bring each node's best place to the start of its span.
        by_gain = _stable_order(-best)
        chosen = by_gain[_stable_order(spans.of_place[by_gain])[spans.starts]]
        return columns[chosen], chosen, best[chosen] >= 0

    def _columns_tried(self, order: Any, spans: _Spans, random: Any) -> Any:
        """By column and node. Where all that it has drawn are constant, a node draws until one is not."""
        xp, width = device.arrays(), len(order)
        if self.rules.columns_tried >= width:
            return None
        turns = xp.asarray(random.random((width, len(spans.starts))).argsort(axis=0))
        columns = xp.arange(width)[:, None]
        least, most = (self.values[columns, order[:, at]] for at in (spans.starts, spans.ends - 1))
        first_that_varies = xp.where(most > least + least.dtype.type(LEAST_GAP), turns, width).min(axis=0)
        return (turns < self.rules.columns_tried) | (turns == first_that_varies)

    def _gains(self, rows: Any, spans: _Spans) -> Any:
        """What a split after each place would gain. It is negative where a side would weigh too little."""
        xp = device.arrays()
        left, whole = _running_sums(self.weights, rows, spans)
        # Past a node's last row nothing is left, and no split is made.
        left, right = left.astype("float64"), xp.maximum(whole - left, 1).astype("float64")
        left, gains = xp.maximum(left, 1.0), xp.zeros(rows.shape)
        for amount in self.amounts:
            part, total = _running_sums(amount, rows, spans)
            if self.rules.by_entropy:
                for own, weight in ((part, left), (total - part, right)):
                    gains += own * xp.log(xp.maximum(own, 1) / weight / (xp.maximum(total, 1) / whole))
            else:
                gains += xp.square(part - left * (total / whole))
        gains = xp.maximum(gains, 0.0) if self.rules.by_entropy else gains * whole / (left * right)
        return (
            xp.where(xp.minimum(left, right) >= self.rules.least_weight, gains, -1.0)
            if self.rules.least_weight
            else gains
        )


def _running_sums(amounts: Any, rows: Any, spans: _Spans) -> tuple[Any, Any]:
    """Within each node: the sum up to each place of each column, and the sum of all.

    One sum runs through all columns. It may overflow, and the differences are right all the same.
    """
    own = amounts.take(rows)
    sums = device.arrays().cumsum(own).reshape(rows.shape)
    before = sums[:, spans.starts] - own[:, spans.starts]
    totals = sums[0, spans.ends - 1] - before[0]
    sums -= before.take(spans.of_place, axis=1)
    return sums, totals[spans.of_place]


def _stable_order(keys: Any) -> Any:
    return device.arrays().argsort(keys, kind="stable")
