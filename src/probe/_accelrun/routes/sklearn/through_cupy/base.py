"""What the routes through CuPy share."""

import contextlib
import copy
import functools
import sys
from collections.abc import Iterator, Mapping
from typing import Any

from .... import verify
from ....base.hooks import Instead, hook, patch, unseen
from ....base.traits import count_classes, is_sparse
from ....entries.cuml import EstimatorCall
from ....record import calls
from ....request import Request
from ....route import Rewritten, Route
from ...borrowing import rewound_on_failure
from ...real_frames import rewriting, with_real_frames
from .. import verifying

#: What `array_api` needs.
ARRAY_API = {
    "sklearn.utils._array_api": "_check_array_api_dispatch",
    "sklearn.externals.array_api_compat": "",
}


class ThroughCupy(Route):
    has_to_pay, falls_back = True, False
    needs: Mapping[str, str] = {"cupy": "", "sklearn.utils.validation": "validate_data"}
    rewrites_as: str
    takes_sparse = False
    #: The parameters and arguments that it honours only with one of these values.
    only: Mapping[str, tuple[object, ...]] = {}

    def refusal(self, request: Request) -> str | None:
        parameters = getattr(request.subject, "__dict__", {})
        for name, allowed in self.only.items():
            value = parameters[name] if name in parameters else request.arg(name)
            is_plain = value is None or isinstance(value, (str, int, float))
            if not (value is None or (is_plain and value in allowed)):
                return f"the GPU would not honour `{f'{name}={value!r}' if is_plain else name}`"
        if is_sparse(request.first) and not self.takes_sparse:
            return "its data is sparse"
        if parameters.get("_skl_callbacks"):
            return "it has callbacks"
        return (
            "the script has turned on scikit-learn's array API"
            if sys.modules["sklearn"].get_config().get("array_api_dispatch")
            else None
        )

    @unseen
    def run(self, request: Request) -> Rewritten:
        """The work is done on a copy of the model, so that a failure leaves it as it was."""
        model, (args, kwargs) = copy.copy(request.subject), request.given
        seed = getattr(model, "random_state", None) if model is not None else request.arg("random_state")
        call = with_real_frames(functools.partial(self.answer, request, model, *args, **kwargs), fetches=True)
        generator = sys.modules["sklearn.utils"].check_random_state(seed)
        with rewound_on_failure(generator), rewriting():
            result = call()
        if isinstance(request, EstimatorCall) and request.is_fit:
            request.take_over(model)
        return Rewritten(
            getattr(request, "estimator", None) if result is model else result, self.rewrites_as, True
        )

    def answer(self, request: Any, model: Any, /, *args: Any, **kwargs: Any) -> Any:
        """Make the call with this copy of its model, and with these arguments, which are on the host."""
        raise NotImplementedError

    def twin(self, request: Any) -> verify.Twin | None:
        return super().twin(request) if request.subject is None else verifying.twin(request)


def classes_of(request: Request) -> int:
    """Of a fit's target. A regression counts as having one."""
    return count_classes(request.arg("y")) if hasattr(request.subject, "predict_proba") else 1


@contextlib.contextmanager
def array_api(is_on: bool = True) -> Iterator[None]:
    _lift_the_check()
    with sys.modules["sklearn"].config_context(array_api_dispatch=is_on):
        yield


@functools.cache
def _lift_the_check() -> None:
    """scikit-learn insists on a variable that would change SciPy for the whole script."""
    patch(sys.modules["sklearn.utils._array_api"], "_check_array_api_dispatch", _unless_in_a_route)


@hook
def _unless_in_a_route(*_: object) -> Instead | None:
    return Instead(lambda *_: None) if calls.local.thread.aside == "rewriting" else None
