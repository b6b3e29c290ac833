"""Times the models that do not derive from scikit-learn's. `other_models.json` lists them by package."""

import json
import os
import sys
from collections.abc import Mapping
from typing import Any

from .. import imports
from ..hooks import around, hook, protected
from . import calls, estimators


def attach() -> None:
    with open(os.path.splitext(__file__)[0] + ".json", "rb") as file:
        for package, names in json.JSONDecoder().decode(file.read().decode()).items():
            imports.after(package, protected(_Package(names).patch))


class _Package:
    def __init__(self, names: list[str]) -> None:
        self.names = names

    @hook
    def patch(self, package: Any) -> None:
        for name in filter(vars(package).__contains__, self.names):
            member = vars(package)[name]
            if isinstance(member, type):
                estimators.patch_class(member)
                continue
            timed = around(member, _FunctionTimer(package.__name__, name).begin, estimators.end_call)
            # A function that two modules disagree about can't be pickled.
            for holder in (package, sys.modules[member.__module__]):
                setattr(holder, name, timed)


class _FunctionTimer:
    def __init__(self, package: str, function: str) -> None:
        self.package, self.function = package, function

    @hook
    def begin(self, *args: Any, **kwargs: Any) -> estimators.Begun | None:
        settings = (each for each in (*args[:2], kwargs.get("params")) if isinstance(each, Mapping))
        if calls.local.thread.inside or any(map(estimators.asks_for_gpu, settings)):
            return None
        return estimators.begin_call(f"{self.package}.{self.function}", self.package)
