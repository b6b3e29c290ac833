"""MLPClassifier and MLPRegressor. scikit-learn sees each epoch as one batch, whose steps the GPU makes."""

import itertools
import math
import sys
from typing import Any

from ....base.traits import as_list, shape_of
from ....costs import Parts, Work
from ....request import Request
from ....route import Kept
from ...borrowing import methods_replaced, rebound
from . import device
from .base import ThroughCupy, classes_of

#: In the order of the kernels' numbers for them.
ACTIVATIONS = ["identity", "relu", "tanh", "logistic", "softmax"]
ADAM, MOMENTUM, NESTEROV = range(3)
#: scikit-learn's batch, and the epochs after which a fit is taken to have converged.
USUAL_BATCH, LIKELY_EPOCHS = 200, 30


class Networks(ThroughCupy):
    functions = "MLP{Classifier,Regressor}.fit"
    rewrites_as = "scikit-learn's own steps, on CuPy"
    only = {
        "solver": ("adam", "sgd"),
        "loss": ("squared_error", "log_loss"),
        "warm_start": (False,),
        "sample_weight": (),
    }

    def work(self, request: Request) -> Work:
        model, (rows, columns) = request.subject, shape_of(request.first)
        outputs = classes_of(request)
        units = [columns, *as_list(model.hidden_layer_sizes), outputs]
        weights = sum(math.prod(pair) for pair in itertools.pairwise(units))
        seen = rows * min(model.max_iter, LIKELY_EPOCHS)
        steps = seen / min(USUAL_BATCH if model.batch_size == "auto" else model.batch_size, rows)
        parts = Parts((steps * len(units), steps * weights, seen, seen * sum(units)), (), (seen * weights,))
        return Work(
            "networks", parts=parts, threads=-1, gpu_bytes=16 * rows * (columns + outputs) + 32 * weights
        )

    def answer(self, request: Any, model: Any, /, *args: Any, **kwargs: Any) -> Any:
        epochs = _Epochs()
        fit = rebound(
            type(model)._fit_stochastic, gen_batches=epochs.one_batch, _safe_indexing=lambda *both: both
        )
        with methods_replaced(model, _fit_stochastic=fit, _backprop=epochs.make):
            return request.callee(model, *args, **kwargs)


class _Epochs:
    _data: Any = None

    def one_batch(self, rows: int, batch: int) -> list[slice]:
        self._batch = int(batch)
        return [slice(0, rows)]

    def make(self, model: Any, batch: Any, targets: Any, *_: object) -> tuple[float, list[Any], list[Any]]:
        """`batch` is the data, with the order of its rows if they are shuffled."""
        xp, optimizer = device.arrays(), model._optimizer
        data, order = batch if type(batch) is tuple else (batch, None)
        if self._data is None:
            self._data = xp.ascontiguousarray(xp.asarray(data))
        data = self._data if order is None else self._data.take(xp.asarray(order), axis=0)
        targets = xp.asarray(sys.modules["numpy"].ascontiguousarray(targets, data.dtype))
        layers = [_Layer(model, at, self._batch, data.dtype.name) for at in range(len(model.coefs_))]
        loss = self._step_through(model, data, targets, layers)
        if not math.isfinite(loss):
            raise Kept("its loss has overflowed")
        for layer in layers:
            layer.write_back()
        # The steps are made, so the one that scikit-learn now asks for is not.
        vars(optimizer)["update_params"] = lambda *_: vars(optimizer).pop("update_params")
        return sys.modules["numpy"].float64(loss), [], []

    def _step_through(self, model: Any, data: Any, targets: Any, layers: list["_Layer"]) -> float:
        xp, optimizer, losses = device.arrays(), model._optimizer, device.arrays().empty(len(data))
        solver = ADAM if model.solver == "adam" else NESTEROV if model.nesterovs_momentum else MOMENTUM
        decay = model.beta_1 if solver == ADAM else model.momentum
        settings = xp.asarray([model.alpha, decay, model.beta_2, model.epsilon], "float64")
        for first in range(0, len(data), self._batch):
            rows = min(self._batch, len(data) - first)
            if solver == ADAM:
                optimizer.t += 1
                unbiased = math.sqrt(1 - model.beta_2**optimizer.t) / (1 - model.beta_1**optimizer.t)
                optimizer.learning_rate = model.learning_rate_init * unbiased
            # Each layer's input: an array, the batch's first row in it, and the number of its rows.
            inputs = [(data, first, rows), *((layer.output, 0, rows) for layer in layers[:-1])]
            for layer, given in zip(layers, inputs, strict=True):
                layer.forward(*given)
            layers[-1].compare(targets, first, rows, losses)
            for at in reversed(range(len(layers))):
                if at:
                    layers[at].backward(layers[at - 1], rows)
                layers[at].update(*inputs[at], (solver, float(optimizer.learning_rate), settings))
        return float(losses.sum() + model.alpha / 2 * sum(each.squares.sum() for each in layers)) / len(data)


class _Layer:
    """One layer on the GPU, for one epoch. Each method but the last runs the kernel of its name."""

    def __init__(self, model: Any, at: int, batch: int, dtype: str) -> None:
        xp, numpy, optimizer, count = (
            device.arrays(),
            sys.modules["numpy"],
            model._optimizer,
            len(model.coefs_),
        )
        moments = [optimizer.ms, optimizer.vs] if model.solver == "adam" else [optimizer.velocities]
        #: The model's own arrays, as pairs of weights and intercepts.
        self._on_host = [
            (each[at], each[count + at]) for each in (model.coefs_ + model.intercepts_, *moments)
        ]
        self._shape, self._dtype = model.coefs_[at].shape, dtype
        state = numpy.zeros((3, self._shape[0] + 1, self._shape[1]), dtype)
        state[: len(self._on_host)] = list(map(numpy.vstack, self._on_host))
        self._state, self.squares = xp.asarray(state), xp.zeros(state.shape[1:])
        self._activation = ACTIVATIONS.index(model.out_activation_ if at == count - 1 else model.activation)
        self.output, self._errors = (xp.empty((batch, self._shape[1]), dtype) for _ in range(2))
        self._least = float(numpy.finfo(dtype).eps)

    def forward(self, given: Any, first: int, rows: int) -> None:
        args = given, first, rows, *self._shape, self._state, self._activation, self.output
        device.launch("forward", self._dtype, rows * self._shape[1], *args)

    def compare(self, targets: Any, first: int, rows: int, losses: Any) -> None:
        args = self.output, targets, first, rows, self._shape[1], self._activation, self._least
        device.launch("compare", self._dtype, rows, *args, self._errors, losses)

    def backward(self, before: "_Layer", rows: int) -> None:
        args = before.output, rows, *self._shape, self._state, before._activation, self._errors
        device.launch("backward", self._dtype, rows * self._shape[0], *args, before._errors)

    def update(self, given: Any, first: int, rows: int, step: tuple[int, float, Any]) -> None:
        args = given, first, rows, *self._shape, self._errors, *step, self._state, self.squares
        device.launch("update", self._dtype, self.squares.size, *args)

    def write_back(self) -> None:
        for (weights, intercepts), values in zip(self._on_host, device.fetch(self._state), strict=False):
            weights[...], intercepts[...] = values[:-1], values[-1]
