"""Times the models that do not derive from scikit-learn's, and eager work on other libraries' frames.

`other_models.json` lists them by package: a class of models, a function, or a method by its dotted path.
"""

import functools
from typing import Any

from .. import data_files, imports
from ..hooks import around, hook, protected
from . import calls, estimators


def attach() -> None:
    for package, names in data_files.read("other_models.json", beside=__file__).items():
        imports.after(package, protected(_Package(names).patch))


class _Package:
    def __init__(self, names: list[str]) -> None:
        self.names = names

    @hook
    def patch(self, package: Any) -> None:
        for *path, name in (dotted.split(".") for dotted in self.names):
            owner = functools.reduce(lambda owner, part: getattr(owner, part, None), path, package)
            member = getattr(owner, name, None)
            if isinstance(member, type):
                estimators.patch_class(member)
            elif member is not None:
                timer = _FunctionTimer(package.__name__, f"{owner.__name__}.{name}")
                imports.replace(owner, name, around(member, timer.begin, estimators.end_call))


class _FunctionTimer:
    def __init__(self, package: str, function: str) -> None:
        self.package, self.function = package, function

    @hook
    def begin(self, *args: Any, **kwargs: Any) -> estimators.Begun | None:
        settings = (each for each in (*args[:2], kwargs.get("params")) if type(each) is dict)
        if calls.local.thread.inside or any(map(estimators.asks_for_gpu, settings)):
            return None
        return estimators.begin_call(self.function, self.package)
