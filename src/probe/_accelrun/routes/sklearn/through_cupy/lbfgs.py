"""Takes the steps of SciPy's L-BFGS-B, for a problem with no bounds, on vectors that lie on the GPU.

With many thousand weights, SciPy's own steps take longer than the loss does.
"""

import collections
import sys
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ....route import Kept

NEEDS = {"scipy.optimize._dcsrch": "DCSRCH"}
#: SciPy's own settings: how many steps it remembers, and how often it evaluates the loss at most.
MEMORY, MOST_EVALUATIONS = 10, 15_000
_LINE_SEARCH = {"ftol": 1e-3, "gtol": 0.9, "xtol": 0.1, "stpmin": 0.0, "stpmax": 1e10}


class Point(NamedTuple):
    weights: Any
    loss: float
    gradient: Any


class _Step(NamedTuple):
    move: Any
    change_of_gradient: Any
    #: The product of those two.
    curvature: float


def minimize(evaluate: Callable[[Any], Point], start: Any, options: Mapping[str, Any]) -> tuple[Point, Any]:
    """The last point, and SciPy's account of how the search ended."""
    point, rounds, evaluations = evaluate(start), 0, 1
    steps: collections.deque[_Step] = collections.deque(maxlen=MEMORY)
    while float(abs(point.gradient).max()) > options["gtol"]:
        direction = _direction(point.gradient, steps)
        length = 1.0 if rounds else _dot(direction, direction) ** -0.5
        last, (point, tries) = point, _search(evaluate, point, direction, length, options["maxls"])
        rounds, evaluations = rounds + 1, evaluations + tries
        if rounds >= options["maxiter"]:
            return point, _ending(rounds, has_converged=False)
        if evaluations > MOST_EVALUATIONS:
            raise Kept("its solver does not come to an end")
        if last.loss - point.loss <= options["ftol"] * max(abs(last.loss), abs(point.loss), 1.0):
            break
        move, change = point.weights - last.weights, point.gradient - last.gradient
        if (curvature := _dot(move, change)) > -sys.float_info.epsilon * _dot(move, last.gradient):
            steps.append(_Step(move, change, curvature))
    return point, _ending(rounds, has_converged=True)


def _dot(left: Any, right: Any) -> float:
    return float((left * right).sum())


def _direction(gradient: Any, steps: collections.deque[_Step]) -> Any:
    direction, shares = -gradient, []
    for step in reversed(steps):
        shares.append(_dot(step.move, direction) / step.curvature)
        direction -= shares[-1] * step.change_of_gradient
    if steps:
        direction *= steps[-1].curvature / _dot(steps[-1].change_of_gradient, steps[-1].change_of_gradient)
    for step, share in zip(steps, reversed(shares), strict=True):
        direction += (share - _dot(step.change_of_gradient, direction) / step.curvature) * step.move
    return direction


def _search(
    evaluate: Callable[[Any], Point], start: Point, direction: Any, length: float, most_tries: int
) -> tuple[Point, int]:
    """A good point along the direction, and how many were tried."""
    tried: list[Point] = []

    def loss(length: float) -> float:
        tried.append(evaluate(start.weights + float(length) * direction))
        return tried[-1].loss

    def slope(_length: float) -> float:
        return _dot(tried[-1].gradient, direction)

    search = sys.modules["scipy.optimize._dcsrch"].DCSRCH(loss, slope, **_LINE_SEARCH)
    if search(length, start.loss, _dot(start.gradient, direction), most_tries)[0] is None:
        raise Kept("its solver has found no good step")
    return tried[-1], len(tried)


def _ending(rounds: int, has_converged: bool) -> Any:
    """A warning quotes SciPy's message, which differs between releases. So SciPy solves a toy problem."""
    optimize = sys.modules["scipy.optimize"]
    result = optimize.minimize(
        optimize.rosen,
        [float(has_converged)] * 2,
        jac=optimize.rosen_der,
        method="L-BFGS-B",
        options={"maxiter": 1},
    )
    return optimize.OptimizeResult(result, nit=rounds)
