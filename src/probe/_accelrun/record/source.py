"""The user's source, for what can't be told from a call alone."""

import ast
import functools
import linecache
import re
import sys

from . import sites
from .ownership import USER, classify


@functools.lru_cache(maxsize=64)
def tree_of(file: str) -> ast.Module:
    """It is empty where there is no source to read."""
    try:
        return ast.parse("".join(linecache.getlines(file)))
    except (SyntaxError, ValueError):
        return ast.Module([], [])


def first_mention(words: str) -> str | None:
    """The first of these words that is in the calling file, or in any module of the user's."""
    files = (
        vars(module).get("__file__") for module in list(sys.modules.values()) if type(module) is type(sys)
    )
    own = {file for file in (sites.of_caller().file, *files) if isinstance(file, str) and _is_users(file)}
    return next((word for word in words.split() if any(word in _words_in(file) for file in own)), None)


@functools.cache
def _is_users(file: str) -> bool:
    return classify(file) == USER


@functools.cache
def _words_in(file: str) -> set[str]:
    return set(re.findall(r"\w+", "".join(linecache.getlines(file))))
