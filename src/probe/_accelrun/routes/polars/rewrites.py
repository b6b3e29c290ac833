"""Spells some of the GPU engine's expressions otherwise, so that they give Polars's numbers."""

import sys
from typing import Any

#: The name of an aggregate that is added only for its effect on the others.
EXTRA = "_accelrun_extra"


def rounding(node: Any) -> Any:
    """Polars scales, rounds to a whole number, and scales back. None for any other expression."""
    is_rounding = type(node).__name__ == "UnaryFunction" and node.name == "round"
    if not is_rounding or str(node.dtype.polars_type) != "Float64" or node.options[0] == 0:
        return None
    nodes, operators = sys.modules["cudf_polars.dsl.expr"], sys.modules["pylibcudf"].binaryop.BinaryOperator
    (decimals, mode), dtype = node.options, node.dtype
    scale = nodes.Literal(dtype, 10.0**decimals)
    scaled = nodes.BinOp(dtype, operators.MUL, node.children[0], scale)
    return nodes.BinOp(
        dtype, operators.TRUE_DIV, nodes.UnaryFunction(dtype, "round", (0, mode), scaled), scale
    )


def aggregates(schema: dict[str, Any], requests: Any) -> tuple[dict[str, Any], list[Any]]:
    """The GPU would add whole numbers up until they overflow, and take a variance from a sum of squares.

    It takes a variance in two passes, as Polars does, once another aggregate makes it sort the groups.
    """
    nodes, rewritten, extra = sys.modules["cudf_polars.dsl.expr"], [], None
    for request in requests:
        node = request.value
        if (
            type(node) is nodes.Agg
            and node.name in ("mean", "std", "var")
            and node.dtype.polars_type.is_float()
        ):
            values = node.children[0]
            if values.dtype.polars_type.is_integer():
                values = nodes.Cast(node.dtype, True, values)
            request = nodes.NamedExpr(request.name, node.reconstruct([values]))
            if node.name != "mean":
                extra = nodes.Agg(values.dtype, "first", None, node.context, values)
        rewritten.append(request)
    if extra is None:
        return schema, rewritten
    return {**schema, EXTRA: extra.dtype}, [*rewritten, nodes.NamedExpr(EXTRA, extra)]
