"""Patches scikit-learn's own estimators, for the modes in which cuML's proxies do not replace them."""

from collections.abc import Callable, Iterable
from typing import Any

from ... import imports
from ...hooks import Function, hook, protected
from ...record.estimators import patch_method

#: cuml.accel leaves alone an estimator that one of these libraries makes for its own use.
LIBRARIES = ("sklearn", "umap", "hdbscan")
Hooks = tuple[Function, Function | None]


class RealClasses:
    def __init__(self, hooks_for: Callable[[str], Hooks]) -> None:
        """`hooks_for` gives those to put around a method. They also see other classes that inherit it."""
        self._hooks_for = hooks_for
        self._wanted: dict[str, dict[str, Iterable[str]]] = {}
        self._patched: set[tuple[type, str]] = set()
        #: The public module of each class that has been patched.
        self.modules: dict[type, str] = {}

    def patch(self, module: str, methods: dict[str, Iterable[str]]) -> None:
        """`methods` are by the name of their class. What the module or a class lacks is passed over."""
        self._wanted[module] = methods
        imports.after(module, protected(self._patch_module))

    @hook
    def _patch_module(self, module: Any) -> None:
        for class_name, methods in self._wanted[module.__name__].items():
            if (cls := vars(module).get(class_name)) is None:
                continue
            self.modules[cls] = module.__name__
            for name in methods:
                owner = next((base for base in cls.__mro__ if name in vars(base)), None)
                if owner is not None and (owner, name) not in self._patched:
                    self._patched.add((owner, name))
                    patch_method(owner, name, *self._hooks_for(name))
