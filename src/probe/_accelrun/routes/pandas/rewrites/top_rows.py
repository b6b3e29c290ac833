"""`nlargest` and `nsmallest` of groups. pandas makes each of them as an `apply` of a function."""

from typing import Any

from ....request import Request
from ....route import Refused, Rewritten
from .functions import groups
from .grouping import GroupBy


def _largest(column: Any, count: int) -> Any:
    return column.nlargest(count)


def _smallest(column: Any, count: int) -> Any:
    return column.nsmallest(count)


def rewrite(call: Request) -> Rewritten:
    script = GroupBy.of(call)
    if not all(script.options.get(name, True) for name in ("as_index", "group_keys")):
        raise Refused("its result is not labelled by its groups")
    function = _largest if call.method == "nlargest" else _smallest
    applying = Request("GroupBy.apply", call.subject, (function, call.first), parent=call.parent)
    applying.noted["examined"] = 4 * groups.SECONDS_OF_A_GROUP
    return groups.rewrite(applying)
