"""Finds every hook of the probe, and makes those that the file `broken` names raise at each call.

In the folder HOOKS it writes `all`, their names, and adds to `reached` each one that is called.
"""

import importlib
import os
import sys
import types
from pathlib import Path


def hooks():
    import _accelrun

    package = Path(_accelrun.__file__).parent
    for file in package.rglob("*.py"):
        # Some modules with no hook import pandas or scikit-learn.
        if not (marked := file.read_text().count("@hook\n")):
            continue
        name = ".".join(file.relative_to(package.parent).with_suffix("").parts).removesuffix(".__init__")
        module = importlib.import_module(name)
        classes = [value for value in vars(module).values() if isinstance(value, type)]
        own = {
            value.__wrapped__
            for owner in (module, *classes)
            for value in vars(owner).values()
            if getattr(value, "is_hook", False) and value.__module__ == name
        }
        assert len(own) == marked, f"{name} has a hook that is neither a function nor a method"
        yield from own


def take_over(hook, folder):
    name = f"{hook.__module__.partition('.')[2]}:{hook.__qualname__}"
    real = types.FunctionType(hook.__code__, hook.__globals__, hook.__name__, hook.__defaults__)
    real.__kwdefaults__ = hook.__kwdefaults__
    seen = {}

    def visit(args, kwargs):
        if os.getpid() not in seen:
            seen[os.getpid()] = name in (folder / "broken").read_text().split()
            with open(folder / "reached", "a") as reached:
                print(name, file=reached)
        if seen[os.getpid()]:
            raise RuntimeError("unexpected")
        return real(*args, **kwargs)

    def stand_in(*args, _visit, **kwargs):
        return _visit(args, kwargs)

    # The probe holds the function itself already, so only its code can be exchanged.
    hook.__code__, hook.__defaults__, hook.__kwdefaults__ = stand_in.__code__, None, {"_visit": visit}
    return name


if "_accelrun" in sys.modules:
    folder = Path(os.environ["HOOKS"])
    names = [take_over(hook, folder) for hook in list(hooks())]
    (folder / "all").write_text("\n".join(names))
