"""The names of pandas's calls: as users type them, and as routes and guards go by them."""

import functools

OPERATORS = {
    "add": "+",
    "sub": "-",
    "mul": "*",
    "truediv": "/",
    "floordiv": "//",
    "mod": "%",
    "pow": "**",
    "matmul": "@",
    "and": "&",
    "or": "|",
    "xor": "^",
}
_COMPARISONS = {"lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="}
#: How each method is typed that does not go by its own name, with `{}` for its object.
SPECIAL = {
    **{f"__{name}__": f"{{}} {sign}" for name, sign in (OPERATORS | _COMPARISONS).items()},
    **{f"__r{name}__": f"{{}} {sign}" for name, sign in OPERATORS.items()},
    **{f"__i{name}__": f"{{}} {sign}=" for name, sign in OPERATORS.items()},
    **{f"__{name}__": f"{name}({{}})" for name in ("abs", "bool", "iter", "len", "repr", "round", "str")},
    "aggregate": "{}.agg",
    "__array__": "numpy.asarray({})",
    "__array_function__": "numpy.…({})",
    "__array_ufunc__": "numpy.…({})",
    "__contains__": "in {}",
    "__delitem__": "del {}[]",
    "__getitem__": "{}[]",
    "__invert__": "~{}",
    "__neg__": "-{}",
    "__setitem__": "{}[] =",
}
#: The attribute that leads to each indexer and accessor, by the end of its class's name.
_ATTRIBUTES = {
    "iLocIndexer": "iloc",
    "LocIndexer": "loc",
    "iAtIndexer": "iat",
    "AtIndexer": "at",
    "StringMethods": "str",
    "Properties": "dt",
    "CategoricalAccessor": "cat",
}
#: What routes and guards call the other classes, by a part of their name.
_FAMILIES = ("Rolling", "Resampler", "GroupBy")


@functools.cache
def for_guards(cls: type) -> str:
    """What routes and guards call one of pandas's classes."""
    name = cls.__name__
    if attribute := next((_ATTRIBUTES[end] for end in _ATTRIBUTES if name.endswith(end)), None):
        return attribute
    return "Index" if name.endswith("Index") else next((part for part in _FAMILIES if part in name), name)


@functools.cache
def typed(kind: type, member: str, holder: type | None = None) -> str:
    """`kind` is the class of the call's object. For an indexer or an accessor, `holder` is its owner's."""
    owner = kind.__name__
    if attribute := next((_ATTRIBUTES[end] for end in _ATTRIBUTES if owner.endswith(end)), None):
        owner = f"{holder.__name__ if holder else 'Series'}.{attribute}"
    return SPECIAL.get(member, f"{{}}.{member}").replace("{}", owner)
