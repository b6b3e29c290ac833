"""MLPClassifier and MLPRegressor. scikit-learn sees each epoch as one batch, whose steps the GPU makes."""

import itertools
import math
import sys
from typing import Any

from ....base.traits import as_list, count_classes, shape_of
from ....costs import Parts, Work
from ....request import Request
from ....route import Kept
from ...borrowing import rebound
from . import device
from .base import ThroughCupy, methods_replaced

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
        outputs = count_classes(request.arg("y")) if hasattr(model, "predict_proba") else 1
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
        xp, numpy, optimizer = device.arrays(), sys.modules["numpy"], model._optimizer
        data, order = batch if type(batch) is tuple else (batch, None)
        if self._data is None:
            self._data = xp.ascontiguousarray(xp.asarray(data))
        data = self._data if order is None else self._data.take(xp.asarray(order), axis=0)
        dtype, count = data.dtype.name, len(model.coefs_)
        moments = [optimizer.ms, optimizer.vs] if model.solver == "adam" else [optimizer.velocities] * 2
        on_host = [model.coefs_ + model.intercepts_, *moments]
        stacked = ([numpy.vstack((kind[at], kind[count + at])) for kind in on_host] for at in range(count))
        layers = [xp.asarray(numpy.array(each, dtype)) for each in stacked]
        loss = self._step_through(model, data, xp.asarray(numpy.ascontiguousarray(targets, dtype)), layers)
        if not math.isfinite(loss):
            raise Kept("its loss has overflowed")
        for at, layer in enumerate(layers):
            for kind, values in zip(
                on_host[: 3 if model.solver == "adam" else 2], device.fetch(layer), strict=False
            ):
                kind[at][...], kind[count + at][...] = values[:-1], values[-1]
        # The steps are made, so the one that scikit-learn now asks for is not.
        vars(optimizer)["update_params"] = lambda *_: vars(optimizer).pop("update_params")
        return numpy.float64(loss), [], []

    def _step_through(self, model: Any, data: Any, targets: Any, layers: list[Any]) -> float:
        xp, optimizer, dtype, launch = device.arrays(), model._optimizer, data.dtype.name, device.launch
        hidden, last = (ACTIVATIONS.index(name) for name in (model.activation, model.out_activation_))
        solver = ADAM if model.solver == "adam" else NESTEROV if model.nesterovs_momentum else MOMENTUM
        decay = model.beta_1 if solver == ADAM else model.momentum
        settings = xp.asarray([model.alpha, decay, model.beta_2, model.epsilon], "float64")
        shapes = [(layer.shape[1] - 1, layer.shape[2]) for layer in layers]
        outputs, errors = ([xp.empty((self._batch, width), dtype) for _, width in shapes] for _ in range(2))
        inputs, squares = [data, *outputs], [xp.zeros(layer.shape[1:]) for layer in layers]
        losses, least = xp.empty(len(data)), float(xp.finfo(dtype).eps)
        for first in range(0, len(data), self._batch):
            rows = min(self._batch, len(data) - first)
            if solver == ADAM:
                optimizer.t += 1
                unbiased = math.sqrt(1 - model.beta_2**optimizer.t) / (1 - model.beta_1**optimizer.t)
                optimizer.learning_rate = model.learning_rate_init * unbiased
            for at, shape in enumerate(shapes):
                activation = last if at == len(shapes) - 1 else hidden
                launch(
                    "forward",
                    dtype,
                    rows * shape[1],
                    inputs[at],
                    0 if at else first,
                    rows,
                    *shape,
                    layers[at],
                    activation,
                    outputs[at],
                )
            launch(
                "compare",
                dtype,
                rows,
                outputs[-1],
                targets,
                first,
                rows,
                shapes[-1][1],
                last,
                least,
                errors[-1],
                losses,
            )
            for at, shape in reversed(list(enumerate(shapes))):
                if at:
                    launch(
                        "backward",
                        dtype,
                        rows * shape[0],
                        inputs[at],
                        rows,
                        *shape,
                        layers[at],
                        hidden,
                        errors[at],
                        errors[at - 1],
                    )
                step = solver, float(optimizer.learning_rate), settings, layers[at], squares[at]
                launch(
                    "update",
                    dtype,
                    squares[at].size,
                    inputs[at],
                    0 if at else first,
                    rows,
                    *shape,
                    errors[at],
                    *step,
                )
        return float(losses.sum() + model.alpha / 2 * sum(each.sum() for each in squares)) / len(data)
