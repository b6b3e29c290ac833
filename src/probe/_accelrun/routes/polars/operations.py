"""Names what a query's expressions do, finely enough that a test of one stands for others of that name."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

#: The name of a step or an expression that Polars shows to no other engine.
HIDDEN = "hidden"
#: The fields in which an expression has its inputs.
_INPUTS = "input arguments left right expr idx by predicate truthy falsy function partition_by order_by"
_NAMESPACES = {"String": "str.", "Temporal": "dt.", "Boolean": "", "Rolling": "rolling_", "Ewm": "ewm_"}
#: These go row by row, so they do the same within groups and windows as outside.
_BY_ROW = re.compile(r"(str|dt)\.|is_(not_)?(null|nan|in|between)$|(not|abs|negate|fill_null|round|fused)$")
#: A regular expression with no more than words, a `^` before or a `*` after one, and `.*` or `|` between.
_WORD = r"[A-Za-z0-9 _,@:/'#-]+(?:(?<=..)\*)?"
_PLAIN_PATTERN = re.compile(rf"(\^|\.\*)?{_WORD}((\.\*|\|){_WORD})*(\.\*)?")


class Operation(NamedTuple):
    #: Mostly as users type it, as in "str.contains" or "join".
    name: str
    #: Its options, and whether it is within groups or windows.
    details: str = ""
    #: The types of its inputs.
    types: str = ""


def as_typed(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()


def type_name(dtype: Any) -> str:
    name = str(dtype.base_type())
    if name == "List":
        return f"List[{type_name(dtype.inner)}]"
    zone = getattr(dtype, "time_zone", None)
    parts = [getattr(dtype, "time_unit", None), zone and ("UTC" if zone == "UTC" else "zoned")]
    return f"{name}[{' '.join(filter(None, parts))}]" if any(parts) else name


def spelt(options: Any) -> str:
    """Of a number, only the sign counts."""
    if isinstance(options, (list, tuple)):
        return " ".join(map(spelt, options))
    if type(options) in (int, float):
        return "n" if options > 0 else "-n" if options < 0 else "0"
    return str(options)


class Expressions:
    """Reads expressions. The visitor has to stand at the step whose rows they are given."""

    def __init__(self, visitor: Any) -> None:
        self._visitor = visitor

    def type_of(self, number: int) -> str:
        return type_name(self._visitor.get_dtype(number))

    def operations(self, number: int, within: str = "", is_whole: bool = True) -> Iterator[Operation]:
        if (node := self._node(number)) is None:
            yield Operation(HIDDEN)
            return
        kind, inputs = type(node).__name__, _inputs(node)
        if kind == "Literal" and is_whole:
            yield Operation("lit", within, self._kind_of_input(number, "lit"))
        if kind in ("Column", "Literal") or _is_a_hint(node):
            return
        name, details = self._name(number, node)
        is_by_row = kind in ("BinaryExpr", "Cast", "Ternary") or _BY_ROW.match(name)
        types = ", ".join(dict.fromkeys(self._kind_of_input(each, name) for each in inputs))
        if kind == "Window":
            within, types = "in windows", self.type_of(number)
            yield from (Operation("over", "key", self.type_of(key)) for key in inputs[1:])
        place = f"within an expression {within}" if kind == "Agg" and within and not is_whole else within
        for each in details:
            yield Operation(name, each if is_by_row else f"{each} {place}".strip(), types)
        within = f"in an aggregate {within}" if kind == "Agg" and within else within
        for inner in inputs:
            yield from self.operations(inner, within, is_whole=kind == "Window")

    def is_one_value(self, number: int) -> bool:
        node = self._node(number)
        if type(node).__name__ in ("Agg", "Len", "Literal"):
            return True
        is_by_row = type(node).__name__ in ("BinaryExpr", "Cast", "Function", "Ternary")
        return is_by_row and all(map(self.is_one_value, _inputs(node)))

    def _node(self, number: int) -> Any:
        try:
            return self._visitor.view_expression(number)
        except NotImplementedError:
            return None

    def _name(self, number: int, node: Any) -> tuple[str, list[str]]:
        """The name, and the details of each operation that the node stands for."""
        kind = type(node).__name__
        if kind == "Function":
            return _name_of_function(*node.function_data)
        if kind == "BinaryExpr":
            return as_typed(str(node.op).rpartition(".")[2]), [""]
        if kind == "Agg":
            return node.name, [spelt(node.options)]
        if kind == "Cast":
            return "cast", [f"to {self.type_of(number)}" + " or null" * (node.options == 1)]
        if kind == "Window":
            order = node.order_by is not None and (node.order_by_descending, node.order_by_nulls_last)
            return "over", [spelt([getattr(node.options, "kind", HIDDEN), order])]
        options = getattr(node, "sort_options", None) or getattr(node, "options", "")
        return "when" if kind == "Ternary" else as_typed(kind), [spelt(options)]

    def _kind_of_input(self, number: int, name: str) -> str:
        node, dtype = self._node(number), self.type_of(number)
        if type(node).__name__ != "Literal":
            return dtype
        value = node.value
        if type(value).__name__ == "PySeries":
            return f"a series of {dtype}"
        if value is None or (type(value) is list and None in value):
            return f"a null {dtype}"
        if type(value) is str and name.startswith("dt."):
            return repr(value)
        if type(value) is str and name.startswith("str."):
            return "plain text" if _PLAIN_PATTERN.fullmatch(value) else "a pattern" if value else "no text"
        return f"a constant {dtype}"


def _inputs(node: Any) -> list[int]:
    fields = (getattr(node, name, None) for name in _INPUTS.split())
    numbers = [each for field in fields for each in (field if type(field) is list else [field])]
    return [each for each in numbers if type(each) is int]


def _is_a_hint(node: Any) -> bool:
    """Polars adds such a filter below `sort().head()`. It changes no result, and the GPU leaves it out."""
    return str(getattr(node, "function_data", [None])[0]) == "dynamic_pred"


def _name_of_function(function: Any, *options: Any) -> tuple[str, list[str]]:
    family, _, name = str(function).rpartition("Function.")
    name = _NAMESPACES.get(family, family and f"{family.lower()}.") + as_typed(name)
    if name == "dt.to_string":
        # Each field of a format has to have been tested. So has a format that is only a name, such as "iso".
        return name, re.findall(r"%[-_0.:#\d]*.?", options[0]) or [options[0]]
    if name == "str.concat_horizontal":
        options = options[1:]
    return name, [spelt(options)]
