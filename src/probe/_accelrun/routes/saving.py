"""What the libraries share in making pickles plain, so that they load with no RAPIDS and no probe."""

import sys
from types import FrameType, FunctionType, MethodType
from typing import Any

from .. import imports
from ..base import config
from ..base.hooks import Instead, around, hook, patch_later

#: The modules that pickle an object only to send it to another process of the run.
_CARRIERS = "multiprocessing joblib.externals.loky joblib.pool loky distributed ray skyward".split()
_CLOUDPICKLES = ("cloudpickle.cloudpickle", "joblib.externals.cloudpickle.cloudpickle")
_PICKLERS = ("_accelrun", "pickle", "copyreg", "cloudpickle", "joblib.externals.cloudpickle")


class TaskArgument:
    """What scikit-learn gives to its tasks. It does not change until all of them are done."""

    def __init__(self, value: object) -> None:
        self.value = value
        #: The form in which it is sent. It is empty until the first task has been.
        self.arrays: list[Any] = []


#: For each of scikit-learn's pools that is at work, the arguments of its tasks. Both are keyed by `id`.
task_arguments: dict[int, dict[int, TaskArgument]] = {}


def argument_of_tasks(value: object) -> TaskArgument | None:
    return next((each[id(value)] for each in list(task_arguments.values()) if id(value) in each), None)


def _is_within(frame: FrameType, modules: tuple[str, ...]) -> bool:
    name = f"{frame.f_globals.get('__name__')}."
    return any(name.startswith(f"{module}.") for module in modules)


def is_in_transit(*other_carriers: str) -> bool:
    """Whether the pickle that is being made stays within the run, and so may hold accelerated objects."""
    passed_over = (*_PICKLERS, *config.current.gpu_packages)
    frame: FrameType | None = sys._getframe(1)
    while frame is not None and _is_within(frame, passed_over):
        frame = frame.f_back
    return frame is not None and _is_within(frame, (*_CARRIERS, *other_carriers))


def attach() -> None:
    for module in _CLOUDPICKLES:
        imports.after(module, _save_methods_by_name)
        patch_later(module, "Pickler._function_reduce", _leave_proxies_to_pickle)


@hook
def _save_methods_by_name(cloudpickle: Any) -> None:
    """cloudpickle saves a bound method's function, and with it the code of whatever wraps that."""
    table = getattr(getattr(cloudpickle, "Pickler", None), "_dispatch_table", {})
    if MethodType in table:
        table[MethodType] = around(table[MethodType], _name_a_wrapped_method)


@hook
def _leave_proxies_to_pickle(_pickler: object, function: object) -> Instead | None:
    """The proxy of a method passes for a function, but has no code to save."""
    return None if type(function) is FunctionType else Instead(lambda *_: NotImplemented)


@hook
def _name_a_wrapped_method(method: Any) -> Instead | None:
    function = method.__func__
    module = getattr(function, "__globals__", {}).get("__name__") or type(function).__module__
    is_wrapped = module.partition(".")[0] in ("_accelrun", *config.current.gpu_packages)
    return Instead(MethodType.__reduce__) if is_wrapped else None
