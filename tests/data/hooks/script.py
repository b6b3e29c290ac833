"""Reaches the probe's hooks. Its output shows each call's result or exception, and how often it was made."""

import contextlib
import importlib
import io
import multiprocessing
import os
import pickle
import subprocess
import sys


def once(value):
    print("called")
    return value


def use_libraries():
    import pandas
    from sklearn.base import BaseEstimator, clone
    from sklearn.linear_model import Ridge
    from sklearn.preprocessing import FunctionTransformer
    from sklearn.utils.parallel import Parallel, delayed

    class Noisy:
        def __array__(self, dtype=None, copy=None):
            raise LookupError(once("no array"))

    class Mine(BaseEstimator):
        pass

    column = pandas.Series([1, 2])
    print(column.map(once).sum(), pickle.loads(pickle.dumps(column)).tolist(), Mine())
    print(clone(Ridge(positive=True)).fit([[1.0], [2.0]], [1.0, 2.0]).predict([[3.0]]))
    print(FunctionTransformer(once).fit([[1]]).transform([[2]]))
    print(Parallel()(delayed(once)(number) for number in range(2)))
    for mistake in (
        lambda: column["nothing"],
        lambda: Ridge(positive=True).fit(Noisy(), [1.0]),
        lambda: subprocess.run(["no such program"]),
    ):
        try:
            mistake()
        except Exception as error:
            print(repr(error))
    # With no GPU, whether this works depends on who runs it, so nothing is printed of it.
    with contextlib.suppress(Exception):
        Ridge().fit(column.to_numpy()[:, None], [1.0, 2.0])


def save_and_load():
    import cloudpickle
    import pandas
    from sklearn.linear_model import Ridge

    # If accelrun saw a subclass in the source, it would leave pandas on the CPU.
    own_table = type("OwnTable", (pandas.DataFrame,), {})
    model = Ridge(positive=True).fit([[1.0], [2.0]], [1.0, 2.0])
    table = pandas.DataFrame({"a": ["x", "y"]})
    print(pickle.load(io.BytesIO(pickle.dumps(model))).coef_, len(pickle.dumps(table)) > 0)
    print(callable(own_table().__reduce__()[0]))
    print(pickle.loads(cloudpickle.dumps(model.predict))([[3.0]]), len(pickle.dumps(pandas.concat)) > 0)
    print(hasattr(table, "nothing"), hasattr(table, "_nothing"), len(sys._current_frames()) > 0)
    if "_accelrun" in sys.modules and hasattr(table, "_fsproxy_slow"):
        # `--stock` has this in place of plain pickles.
        importlib.import_module("_accelrun.routes.pandas.pickling")._note_if_saved(table)
    model._threshold = 0.5
    print(getattr(model, "_threshold", 0.5), len(table.dtypes), len(cloudpickle.dumps(once)) > 0)
    print(pickle.loads(b"cpandas\nNA\n."), table.apply(lambda column: column.size).tolist())


def use_frames():
    import pandas

    table = pandas.DataFrame({"a": [1, 2], "t": ["x", "y"]})
    table.title = "letters"
    print(list(table["a"]), len(table["t"].array), sum(table.at[0, "a"] for _ in range(400)))
    if "_accelrun" in sys.modules:
        # Its caller looks for the script's line, and finds that of the code which breaks hooks.
        importlib.import_module("_accelrun.routes.pandas.chained")._mark(None, table)
        # cuDF and cuML reach these only with a GPU.
        importlib.import_module("_accelrun.routes.pandas.objects")._keep_pandass_types(table, None)
        model = importlib.import_module("sklearn.linear_model").Ridge()
        importlib.import_module("_accelrun.routes.sklearn.attributes").complete(model, None, None)


def use_the_rest():
    import coverage
    import cupy
    import rmm.mr
    import scipy.sparse
    import treelite.core
    from cuml.internals import logger, validation
    from IPython.core.compilerop import CachingCompiler
    from sklearn.cluster import KMeans
    from sklearn.ensemble import ExtraTreesClassifier
    from sklearn.utils.parallel import Parallel, delayed

    # cuML refuses a sparse matrix only once it is called.
    print(KMeans(1).fit(scipy.sparse.csr_matrix([[1.0]])).inertia_)
    child = multiprocessing.get_context("fork").Process(target=int)
    child.start()
    child.join()
    print(subprocess.run(["echo", "started"]).returncode)
    print(Parallel(2, backend="threading")([delayed(abs)(-1)]))
    treelite.core._warn_callback(b"a warning")
    with contextlib.suppress(Exception):
        rmm.mr.available_device_memory()
    with contextlib.suppress(Exception):
        cupy.array([1.0])
    with coverage.Coverage(data_file=None).collect():
        once(None)
    metrics, trees = (importlib.import_module(f"sklearn.{name}") for name in ("metrics", "tree"))
    print(metrics.pairwise_distances([[1.0]]), trees.DecisionTreeRegressor().fit([[1.0]], [1.0]))
    if "_accelrun" in sys.modules:
        with importlib.import_module("_accelrun.routes.sklearn.through_cupy.base").array_api(False):
            pass
    validation.check_array([[1.0]], mem_type="host")
    with contextlib.redirect_stdout(io.StringIO()):
        logger.warn("a warning from C++")
    forest = treelite.sklearn.import_model(ExtraTreesClassifier(1, random_state=0).fit([[0], [1]], [0, 1]))
    print(treelite.sklearn.export_model(forest).predict([[1]]))
    shell = type("Shell", (), {"compile": CachingCompiler()})
    if "_accelrun" in sys.modules:
        importlib.import_module("_accelrun.notebooks.cells").Cells(shell, renames=True)
        with importlib.import_module("_accelrun.record.gpu_memory").counted_afterwards():
            settings = os.environ["_ACCELRUN_RUN"]
        importlib.import_module("_accelrun.start").late(settings)
    print(shell.compile.get_code_name("pass", "pass", 1).startswith("<ipython-input"))


def use_engines():
    import catboost
    import lightgbm
    import numpy
    import polars
    import xgboost

    print(polars.LazyFrame({"a": [1]}).select(polars.col("a").map_elements(once, polars.Int64)).collect())
    print(polars.LazyFrame({"a": [1]}).select((polars.col("a") + 1).name.map(str.upper)).collect())
    print(polars.DataFrame({"a": [2, 1]}).sort("a"))
    booster = xgboost.train({}, xgboost.DMatrix(numpy.eye(2), [0, 1]), 1)
    booster.set_param("device", "cpu")
    print(booster.inplace_predict(numpy.eye(2)))
    print(
        catboost.CatBoostRegressor(1, silent=True, allow_writing_files=False)
        .fit(numpy.eye(2), [0, 1])
        .tree_count_
    )
    if "_accelrun" in sys.modules:
        with importlib.import_module("_accelrun.routes.lightgbm.opencl").quietly():
            lightgbm.Booster({"verbose": -1}, lightgbm.Dataset(numpy.eye(2), [0, 1], params={"verbose": -1}))
    lightgbm.basic._DummyLogger().info("a message")
    print(type(lightgbm.train({"verbose": -1}, lightgbm.Dataset(numpy.eye(2), [0, 1]), 1)))


if __name__ == "script" and "forkserver" in sys.orig_argv[-1]:
    use_libraries()
elif __name__ == "__main__" and sys.argv[1] == "main":
    use_frames()
    use_the_rest()
    use_libraries()
    save_and_load()
    raise KeyError("the end")
elif __name__ == "__main__" and sys.argv[1] == "small":
    use_libraries()
    print(len(importlib.import_module("pandas").Series([1]).value_counts()))
    print(len(importlib.import_module("pandas").DataFrame({"a": [1]}).query("a > 0")))
elif __name__ == "__main__" and sys.argv[1] == "engines":
    use_engines()
elif __name__ == "__main__" and sys.argv[1] == "graphs":
    networkx = importlib.import_module("networkx")
    print(len(networkx.pagerank(networkx.path_graph(once(3)))))
elif __name__ == "__main__":
    joblib = importlib.import_module("joblib")
    print(joblib.Parallel(2)([joblib.delayed(lambda: joblib.Parallel(2)([joblib.delayed(abs)(-1)]))()]))
    multiprocessing.set_forkserver_preload(["script"])
    child = multiprocessing.get_context("forkserver").Process(target=print, args=["in the child"])
    child.start()
    child.join()
    print(child.exitcode)
