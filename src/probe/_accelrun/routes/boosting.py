"""What the calls of the boosting libraries share."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from ..base.hooks import Function, hook
from ..entries import function, timed
from ..request import NAMES_THE_CPU, Request
from .real_frames import with_real_frames


class BoostingCall(Request):
    is_users_object = True
    #: Whether the library can train on a frame that lies on the GPU.
    takes_gpu_frames = False

    def _settle(self, named: str | None) -> None:
        """`named` is the script's own choice of a device: "gpu", "cpu" or None."""
        owner = self.library if self.subject is None else type(self.subject).__name__
        self.reported = f"{owner}.{self.method}"
        self.names_gpu, self.kept_because = named == "gpu", NAMES_THE_CPU if named == "cpu" else None

    @property
    def as_written(self) -> Callable[[], Any]:
        return with_real_frames(super().as_written, fetches=not (self.names_gpu and self.takes_gpu_frames))

    def refusal_of_folds(self) -> str | None:
        is_iterator = hasattr(self.arg("folds"), "__next__")
        return "its folds could not be gone through again, if the GPU failed" if is_iterator else None

    def on_gpu(self) -> Any:
        """The same call with each frame left where it is."""
        return with_real_frames(super().as_written, fetches=False)()


def watch_training(library: Any, kind: type[BoostingCall], estimators: Iterable[str]) -> None:
    """Its `train` and `cv`, and the `fit` of these classes."""
    for name in ("train", "cv"):
        function.watch(library, name, partial(_describe, kind, name), library.__name__)
    for name in estimators:
        function.watch(getattr(library, name), "fit", partial(_describe, kind, "fit"), library.__name__)


@hook
def _describe(
    kind: type[BoostingCall], name: str, plain: Function, args: Any, kwargs: Any, _caller: object
) -> Request | None:
    if timed.open_library() == kind.library:
        return None
    if name != "fit":
        return kind(f"{kind.library}.{name}", None, args, kwargs, plain)
    return kind("Model.fit", args[0], args[1:], kwargs, plain) if args else None
