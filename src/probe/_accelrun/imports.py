"""Runs a handler in place of a module's first import.

This is loaded at the start of every process, so it imports nothing that Python has not already.
"""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from importlib.machinery import ModuleSpec
    from types import ModuleType as ModuleType
    from typing import Any

    #: Gets the empty module and the function that would fill it.
    Handler = Callable[[ModuleType, Callable[[ModuleType], None]], None]

_handlers: "dict[str, Handler]" = {}
_patches: "dict[str, list[Callable[[Any], None]]]" = {}
_before_search: "dict[str, Callable[[], None]]" = {}


class _Loader:
    def __init__(self, spec: "ModuleSpec") -> None:
        self._spec = spec
        self._real: Any = spec.loader

    def __getattr__(self, name: str) -> "Any":
        return getattr(self._real, name)

    def exec_module(self, module: "ModuleType") -> None:
        self._spec.loader = module.__loader__ = self._real
        handler = _handlers.pop(self._spec.name, None)
        if handler is None:
            self._execute(module)
        else:
            handler(module, self._execute)

    def _execute(self, module: "ModuleType") -> None:
        self._real.exec_module(module)
        for patch in _patches.pop(self._spec.name, ()):
            patch(module)


class _Finder:
    @classmethod
    def find_spec(
        cls, name: str, path: "Sequence[str] | None", target: "ModuleType | None" = None
    ) -> "ModuleSpec | None":
        if name in _before_search:
            _before_search.pop(name)()
        if name not in _handlers and name not in _patches:
            return None
        finders: list[Any] = sys.meta_path
        for finder in finders[finders.index(cls) + 1 :]:
            spec: ModuleSpec | None = (
                finder.find_spec(name, path, target) if hasattr(finder, "find_spec") else None
            )
            if spec is not None:
                if hasattr(spec.loader, "exec_module"):
                    spec.loader = _Loader(spec)  # type: ignore[assignment]
                return spec
        return None


def _install() -> None:
    if _Finder not in sys.meta_path:
        sys.meta_path.insert(0, _Finder)


def intercept(name: str, handler: "Handler") -> None:
    """An earlier handler of the module runs within this one."""
    _install()
    if earlier := _handlers.get(name):
        _handlers[name] = lambda module, execute: handler(module, lambda _: earlier(module, execute))
    else:
        _handlers[name] = handler


def cancel(name: str) -> None:
    _handlers.pop(name, None)


def before_search(name: str, action: "Callable[[], None]") -> None:
    _install()
    _before_search[name] = action


def replace(owner: "Any", name: str, function: "Any") -> None:
    """Set a method, or a package's function. One that its own module disagrees about can't be pickled."""
    setattr(owner, name, function)
    if not isinstance(owner, type):
        setattr(sys.modules[function.__module__], name, function)


def replace_everywhere(package: str, name: str, old: object, new: object) -> None:
    """Replace a function in each module of a package that has imported it by name."""
    for module_name, module in list(sys.modules.items()):
        if module_name.startswith(package) and module and vars(module).get(name) is old:
            setattr(module, name, new)


def after(name: str, patch: "Callable[[Any], None]") -> None:
    """Call `patch` with the module as soon as it is loaded and earlier patches are made, or else now."""
    if name in sys.modules:
        patch(sys.modules[name])
        return
    _install()
    _patches.setdefault(name, []).append(patch)
