"""The three kinds of call: an estimator's fit, `train` or `cv`, and the use of a trained model."""

import contextlib
import copy
import re
from collections.abc import Iterator, Mapping
from typing import Any

from ... import accelerators
from ...hooks import Function
from ...placement import Request
from ...placement.work import Work
from ...record import journal
from ...verify.differences import Difference
from ..switching import NAMES_THE_CPU, Job, UncheckedError
from . import devices, frames, sizes, verifying

#: The arguments and parameters that can hold the user's own code.
_CALLBACKS = ("callbacks", "custom_metric", "eval_metric", "feval", "fpreproc", "obj", "objective")


class _Boosting(Job):
    is_users = True
    #: Whether the boosters that did the work were on the GPU. None until one has been seen.
    _used_gpu: bool | None = None

    def _settle(self, named: str | None, obstacle: str | None) -> None:
        self.names_gpu, self.kept_because = named == "gpu", NAMES_THE_CPU if named == "cpu" else None
        self.obstacle = devices.build_obstacle() or obstacle

    def fallback(self) -> str | None:
        return self.obstacle or "XGBoost found no GPU that it can use" if self._used_gpu is False else None

    def describe(self, error: Exception) -> str:
        """XGBoost's messages begin with the time and a place in its source, and end with a stack."""
        text = re.sub(r"^\[[\d:]+\] \S+:\d+: ", "", str(error).partition("Stack trace:")[0])
        return journal.shorten(type(error).__name__, text)

    def _call(self, args: tuple[Any, ...], kwargs: dict[str, Any], on_gpu: bool) -> Any:
        return frames.call(self.plain, args, kwargs, fetches=not on_gpu)


class _Training(_Boosting):
    parameters: dict[str, Any]

    def as_written(self) -> Any:
        with self._noting_the_device():
            return self._call(self.args, self.kwargs, self.names_gpu)

    @contextlib.contextmanager
    def _noting_the_device(self) -> Iterator[list[Any]]:
        with devices.boosters_made() as made:
            yield made
        self._used_gpu = devices.is_on_gpu(made[-1]) if made else None

    def _check_has_no_own_code(self) -> None:
        given = {**dict.fromkeys(_CALLBACKS), **self.parameters, **self.kwargs}
        values = (each if type(each) in (list, tuple) else [each] for each in map(given.pop, _CALLBACKS))
        if any(each is not None and not isinstance(each, str) for value in values for each in value):
            raise UncheckedError("it would run your own code twice")


class Fit(_Training):
    def __init__(self, plain: Function, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        super().__init__(plain, args, kwargs)
        self.model = model = args[0]
        self.function = f"{type(model).__name__}.fit"
        self.parameters = {**vars(model), **(vars(model).get("kwargs") or {})}
        self._settle(devices.named_in(self.parameters), devices.training_obstacle(self.parameters))
        self._unfitted = dict(vars(model))
        self._given = Request(self.function, model, args[1:], kwargs, plain)

    def work(self) -> Work:
        trees = self.parameters.get("n_estimators") or sizes.DEFAULT_ROUNDS
        if hasattr(type(self.model), "predict_proba"):
            first = accelerators.bare(self._given.arg("y"))[:1000]
            classes = len(set((first.to_numpy() if hasattr(first, "to_numpy") else first).__array__().flat))
            trees *= classes if classes > 2 else 1
        return sizes.of_training(self.parameters, self._given.arg("X"), trees)

    def on_gpu(self) -> Any:
        self.model.device = "cuda"
        try:
            with devices.quietly():
                with self._noting_the_device():
                    result = self._call(self.args, self.kwargs, on_gpu=True)
                devices.move(self.model.get_booster(), "cpu")
            return result
        finally:
            self.model.device = None

    def compare(self, result: Any) -> Difference | None:
        self._check_has_no_own_code()
        twin = copy.copy(self.model)
        vars(twin).clear()
        vars(twin).update(self._unfitted, device="cpu")
        self._call((twin, *self.args[1:]), {**self.kwargs, "verbose": False}, on_gpu=False)
        data = (self._given.arg("X"), self._given.arg("y"))
        options = {"missing": twin.missing, "enable_categorical": True, "feature_types": twin.feature_types}
        matrix = frames.call(devices.library.DMatrix, data, options, fetches=True)
        return verifying.of_boosters(twin.get_booster(), self.model.get_booster(), matrix)


class Train(_Training):
    def __init__(self, name: str, plain: Function, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        super().__init__(plain, args, kwargs)
        self.function, self._is_cv = f"xgboost.{name}", name == "cv"
        self._given = Request(self.function, None, args, kwargs, plain)
        self.parameters = devices.as_dict(self._given.arg("params"))
        self._settle(devices.named_in(self.parameters), devices.training_obstacle(self.parameters))

    def work(self) -> Work:
        trees = self._given.arg("num_boost_round") * int(self.parameters.get("num_class") or 1)
        size = sizes.of_training(self.parameters, self._given.arg("dtrain"), trees)
        return size._replace(times=size.times * self._given.arg("nfold")) if self._is_cv else size

    def _with(self, device: str, **changes: Any) -> Any:
        given = self._given.arg("params")
        parameters = (
            {**given, "device": device} if isinstance(given, Mapping) else [*given, ("device", device)]
        )
        if self.args:
            return self.plain(parameters, *self.args[1:], **{**self.kwargs, **changes})
        return self.plain(**{**self.kwargs, **changes, "params": parameters})

    def on_gpu(self) -> Any:
        with devices.quietly():
            with self._noting_the_device():
                result = self._with("cuda")
            if not self._is_cv:
                devices.move(result, "cpu")
        return result

    def compare(self, result: Any) -> Difference | None:
        self._check_has_no_own_code()
        if self._is_cv:
            return verifying.of_histories(self._with("cpu", verbose_eval=None), accelerators.bare(result))
        twin = self._with("cpu", verbose_eval=False, evals_result=None)
        return verifying.of_boosters(twin, result, self._given.arg("dtrain"))


class Use(_Boosting):
    def __init__(self, name: str, plain: Function, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        super().__init__(plain, args, kwargs)
        model = args[0]
        self.function, self._name = f"{type(model).__name__}.{name}", name
        is_booster = isinstance(model, devices.library.Booster)
        self.booster: Any = model if is_booster else vars(model).get("_Booster")
        self.parameters = {} if is_booster else vars(model)
        self._data = args[1] if len(args) > 1 else kwargs.get("data", kwargs.get("X"))
        if self.booster is None:
            self._settle(None, "the model has not been fitted")
            return
        with devices.lock_of(self.booster):
            named = devices.named_in(self.parameters) or devices.named_for(self.booster)
        is_linear = self.parameters.get("booster") == "gblinear"
        self._settle(named, "`booster='gblinear'` predicts on the CPU" if is_linear else None)

    def work(self) -> Work:
        trees = self.booster.num_boosted_rounds() * max(self.parameters.get("n_classes_", 0) - 1, 1)
        return sizes.of_use(self.parameters, self._data, trees)

    def as_written(self) -> Any:
        if self.booster is None:
            return self.plain(*self.args, **self.kwargs)
        with devices.lock_of(self.booster):
            result = self._predict(self.names_gpu)
            self._used_gpu = self.names_gpu and devices.is_on_gpu(self.booster)
        return result

    def on_gpu(self) -> Any:
        with devices.lock_of(self.booster), devices.quietly():
            devices.move(self.booster, "cuda")
            try:
                self._used_gpu = devices.is_on_gpu(self.booster)
                return self._predict(self._used_gpu)
            finally:
                devices.move(self.booster, "cpu")

    def _predict(self, on_gpu: bool) -> Any:
        if self._name == "score" and on_gpu:
            # The labels go to scikit-learn's metric, which needs their proxy to fetch them.
            return self.plain(*self.args, **self.kwargs)
        result = self._call(self.args, self.kwargs, on_gpu)
        is_proxy = accelerators.bare(self._data) is not self._data
        return result.get() if is_proxy and hasattr(result, "__cuda_array_interface__") else result

    def compare(self, result: Any) -> Difference | None:
        with devices.lock_of(self.booster), devices.quietly():
            devices.move(self.booster, "cpu")
            try:
                expected = self._call(self.args, self.kwargs, on_gpu=False)
            finally:
                devices.move(self.booster, "cuda" if self.names_gpu else "cpu")
        return verifying.of_outputs(expected, result)
