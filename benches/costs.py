"""Measures what calls cost on one side, and updates the file that `--fastest` goes by.

usage: costs.py cpu|gpu [ESTIMATOR…|pandas|xgboost|polars]
       costs.py starts
       costs.py rewrites [pandas|sklearn]

Run it on a quiet machine, with a Python that has RAPIDS. The GPU's side needs ACCELRUN to name the binary.
Each call is timed at growing sizes until it gets slow. Names narrow it down; all take a minute or two.
`rewrites` times the routes that need no GPU, beside the calls as written.
`starts` finds the libraries that share a start on the GPU. Run it after `gpu`, which compiles the kernels.
"""

import collections
import copy
import functools
import importlib
import json
import os
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

PROBE = Path(__file__).resolve().parents[1] / "src/probe"
FILE = PROBE / "_accelrun/costs/measured.json"
IS_ACCELERATED = "_ACCELRUN_RUN" in os.environ
sys.path.append(str(PROBE))

from _accelrun.request import Request  # noqa: E402
from _accelrun.routes.polars.plans import Plan  # noqa: E402
from _accelrun.routes.sklearn import sizes as estimators  # noqa: E402
from _accelrun.routes.xgboost import sizes  # noqa: E402

ROWS = (250, 1_000, 4_000, 16_000, 64_000, 256_000, 1_000_000)
FRAME_ROWS = (1_000, 100_000, 1_000_000, 3_000_000)
WIDTHS = (1, 100, 1_000)
MOST_TEXT_ROWS = 1_000_000
#: A call is not tried at a larger size once it has taken so many seconds.
SLOW = 1.0 if IS_ACCELERATED else 0.3
#: Work grows with these as with rows, but with no more data to move. They grow once the rows have run out.
GROWING = ("n_clusters", "n_estimators")
MOST_BYTES = 4e9

#: Each estimator with its parameters, and the method that is timed. With 4 columns, neighbours use a tree.
MODELS: list[tuple[str, dict[str, Any], str, int]] = [
    ("linear_model.LinearRegression", {}, "fit", 32),
    ("linear_model.Ridge", {}, "fit predict", 32),
    ("linear_model.Lasso", {"alpha": 0.01}, "fit", 32),
    ("linear_model.LogisticRegression", {}, "fit", 32),
    ("svm.LinearSVC", {}, "fit", 32),
    ("svm.SVC", {}, "fit predict", 32),
    ("decomposition.PCA", {"n_components": 8}, "fit transform", 32),
    ("cluster.KMeans", {"n_clusters": 32, "n_init": 1, "random_state": 0}, "fit", 32),
    (
        "ensemble.RandomForestClassifier",
        {"n_estimators": 32, "max_depth": 12, "n_jobs": -1},
        "fit predict",
        32,
    ),
    ("neighbors.KNeighborsClassifier", {}, "predict", 32),
    ("neighbors.KNeighborsClassifier", {"n_jobs": -1}, "predict", 4),
    ("cluster.DBSCAN", {"eps": 5}, "fit", 32),
    ("cluster.DBSCAN", {"eps": 0.2, "n_jobs": -1}, "fit", 4),
    ("cluster.HDBSCAN", {}, "fit", 32),
    ("kernel_ridge.KernelRidge", {"kernel": "rbf"}, "fit", 32),
    ("neighbors.KernelDensity", {}, "score_samples", 32),
    ("manifold.SpectralEmbedding", {"n_neighbors": 15}, "fit", 32),
    ("manifold.TSNE", {}, "fit", 32),
    ("preprocessing.StandardScaler", {}, "fit transform", 32),
    ("preprocessing.OneHotEncoder", {}, "fit transform", 4),
    ("ensemble.IsolationForest", {"n_jobs": -1, "contamination": 0.1}, "fit", 32),
]

#: For each library: what a script has imported anyway, and what it then takes to make a first GPU call.
STARTS = {
    "pandas": ("import pandas", "import cudf; cudf.Series([1]).sum()"),
    "sklearn": (
        "import sklearn.linear_model",
        "import cuml, numpy as n; cuml.Ridge().fit(n.eye(9), n.ones(9))",
    ),
    "xgboost": (
        "import xgboost as x, numpy as n",
        "x.XGBRegressor(device='cuda', n_estimators=1).fit(n.eye(9), n.ones(9))",
    ),
    "polars": (
        "import polars as p, os; os.environ['POLARS_GPU_ENABLE_CUDA_MANAGED_MEMORY'] = '0'",
        "p.LazyFrame({'a': [1]}).sort('a').collect(engine=p.GPUEngine(executor='in-memory'))",
    ),
}
#: A library counts as started once another's start has left less than this part of its own.
START_LEFT = 0.4

Point = tuple[str, float, float]


def seconds(call: Callable[[], object]) -> float:
    """The shorter of two times. On the GPU, a first call at a new size may compile kernels."""
    times: list[float] = []
    while len(times) < 2 and (IS_ACCELERATED or sum(times) < SLOW):
        start = time.perf_counter()
        call()
        if IS_ACCELERATED and sys.modules["_accelrun.base.cuda"].usable():
            sys.modules["cupy"].cuda.runtime.deviceSynchronize()
        times.append(time.perf_counter() - start)
    return min(times)


@functools.cache
def samples(columns: int) -> tuple[Any, Any]:
    """Overlapping clusters, and two classes that no model tells apart perfectly."""
    random = np.random.default_rng(0)
    centres = random.normal(size=(16, columns))
    features = random.normal(size=(ROWS[-1], columns)) + centres[random.integers(0, 16, ROWS[-1])]
    score = (features - features.mean(axis=0))[:, :4].sum(axis=1) + random.normal(size=ROWS[-1])
    return features, (score > 0).astype(int)


def call_and_fetch(model: Any, method: str, *args: Any) -> None:
    """Under `--fastest` a model lives on the host, and goes to the GPU and back for each call."""
    if method != "fit" and hasattr(model, "_cpu"):
        model = model._reconstruct_from_cpu(copy.copy(model._cpu), True)
    getattr(model, method)(*args)
    if getattr(model, "_gpu", True) is None:
        raise RuntimeError("the call fell back to the CPU")
    if method == "fit" and hasattr(model, "_cpu"):
        model._sync_attrs_to_cpu()


def steps(parameters: dict[str, Any]) -> Iterator[tuple[int, dict[str, Any]]]:
    """The rows and parameters of ever larger calls."""
    yield from ((rows, parameters) for rows in ROWS)
    for name in filter(parameters.__contains__, GROWING):
        yield from ((ROWS[-1], {name: parameters[name] * factor}) for factor in (4, 16))


def time_estimator(path: str, parameters: dict[str, Any], methods: str, columns: int) -> Iterator[Point]:
    module, name = path.split(".")
    model = getattr(importlib.import_module(f"sklearn.{module}"), name)(**parameters)
    features, target = samples(columns)
    if name == "OneHotEncoder":
        features = features.clip(-2, 2).astype(int)
    for method in methods.split():
        times = []
        for rows, grown in steps(parameters):
            model.set_params(**grown)
            args = (features[:rows], target[:rows])[: 2 if method == "fit" else 1]
            if method != "fit":
                fitted = rows if name == "KNeighborsClassifier" else min(rows, 16_000)
                call_and_fetch(model, "fit", features[:fitted], target[:fitted])
            plain = getattr(model, "_cpu", model)
            work = estimators.work(Request(f"{name}.{method}", plain, args), plain)
            if work is None or work.gpu_bytes > MOST_BYTES:
                break
            times.append(seconds(functools.partial(call_and_fetch, model, method, *args)))
            yield work.curve, work.amount, times[-1]
            if times[-1] > max(SLOW, 4 * min(times)):
                break


def frame_calls(rows: int, folder: str) -> Iterator[tuple[str, Callable[[], object], float]]:
    """Each curve's call, and its amount as `costs/frames.py` counts it: rows, cells, or a file's bytes."""
    import pandas as pd

    random = np.random.default_rng(0)
    keys = random.integers(0, rows // 100, rows)
    table = pd.DataFrame({"key": keys, "x": random.random(rows).round(2), "y": random.integers(0, 999, rows)})
    table["name"] = "item " + table["key"].astype(str)
    lookup = pd.DataFrame({"key": np.arange(rows // 100), "z": 1.0})
    x, name, cells = table["x"], table["name"], table.size
    csv, parquet = f"{folder}/table.csv", f"{folder}/table.parquet"
    if rows <= MOST_TEXT_ROWS:
        yield "write text", lambda: table.to_csv(csv, index=False), cells
        yield "read text", lambda: pd.read_csv(csv), os.path.getsize(csv)
    yield "write columns", lambda: table.to_parquet(parquet), cells
    yield "read columns", lambda: pd.read_parquet(parquet), os.path.getsize(parquet)
    yield "group", lambda: table.groupby("name").agg({"x": "mean", "y": "max"}), rows
    yield "join", lambda: table.merge(lookup, on="key"), cells
    yield "sort", lambda: table.sort_values(["y", "x"]), cells
    yield "match", lambda: table.drop_duplicates(["key", "y"]), rows
    yield "text", lambda: name.str.contains("1.3"), rows
    yield "arithmetic", lambda: x * x, rows
    yield "statistic", x.std, rows
    yield "compile", lambda: x.apply(eval(f"lambda value: value * {random.random()}")), rows
    yield "look-up", lambda: x.iloc[5], rows
    if hasattr(table, "_fsproxy_fast"):
        on_gpu = table._fsproxy_fast
        yield "fetch", on_gpu.to_pandas, cells
        yield "upload", functools.partial(sys.modules["cudf"].from_pandas, on_gpu.to_pandas()), cells


def time_frames() -> Iterator[Point]:
    for width in WIDTHS:
        wide = importlib.import_module("pandas").DataFrame(np.ones((100, width)))
        yield "columns", width, seconds(functools.partial(wide.add, wide))
    for rows in FRAME_ROWS:
        with tempfile.TemporaryDirectory() as folder:
            for curve, call, amount in frame_calls(rows, folder):
                yield curve, amount, seconds(call)


def rewritten_calls(rows: int) -> Iterator[tuple[str, Callable[[], object], float]]:
    """Each curve's call and its amount. This function has to be the user's, as far as the probe can tell."""
    import pandas as pd

    random = np.random.default_rng(0)
    keys = random.integers(0, max(rows // 100, 2), rows)
    table = pd.DataFrame({"key": keys, "x": random.random(rows).round(2), "y": random.integers(0, 20, rows)})
    table["name"] = "item " + table["key"].astype(str)
    table["time"] = pd.Timestamp(2024, 1, 1) + pd.to_timedelta(random.integers(0, 10**6, rows), "min")
    days, few = table["time"].dt.strftime("%d %b %Y %H:%M"), table.head(rows // 10)
    lookup, daily = pd.DataFrame({"z": np.ones(keys.max() + 1)}), ["y", pd.Grouper(key="time", freq="W")]
    yield "function of values", lambda: table["x"].apply(lambda x: x * 2 if x > 0.5 else 0), rows
    yield "function of rows", lambda: few.apply(lambda row: row["x"] * row["y"], axis=1), len(few)
    yield "function of groups", lambda: table.groupby("key")["x"].agg(lambda x: x.max() - x.min()), rows
    yield "loop of rows", lambda: [row["x"] for _, row in few.iterrows()], len(few)
    yield "loop of tuples", lambda: [row.x for row in table.itertuples()], table.size
    yield "dates", lambda: pd.to_datetime(days, format="%d %b %Y %H:%M"), rows
    yield "join by keys", lambda: table.join(lookup, on="key"), table.size
    yield "pivot", lambda: table.pivot_table(index="name", columns="y", values="x"), rows
    yield "bins", lambda: table.groupby(daily)["x"].sum(), rows
    yield "broadcast", lambda: table.groupby("name")["x"].transform("mean"), rows
    yield "moments", table["x"].skew, rows
    wide = pd.DataFrame(random.random((rows // 4, 20))).mask(lambda values: values < 0.1)
    yield "correlations", wide.corr, wide.size * wide.shape[1]
    yield "describe", table.describe, table.size
    yield "write rows", table.to_csv, table.size


def rewritten_fits(rows: int) -> Iterator[tuple[str, Callable[[], object], float]]:
    """The same for scikit-learn. The trees are as deep as they can be and still be rewritten."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.tree import DecisionTreeClassifier

    random, rows = np.random.default_rng(0), rows // 10
    texts = [" ".join(f"w{word}" for word in words) for words in random.zipf(1.3, (rows, 20)) % 50_000]
    few, pairs = texts[: rows // 5], TfidfVectorizer(ngram_range=(1, 2), min_df=2)
    yield "words", lambda: pairs.fit_transform(texts), 2 * sum(map(len, texts))
    letters = TfidfVectorizer(analyzer="char", ngram_range=(2, 4))
    yield "letters", lambda: letters.fit_transform(few), 3 * sum(map(len, few))
    flags = np.eye(100, dtype="f4")[random.integers(0, 100, (max(rows, 4_000), 3))].reshape(-1, 300)
    data, tree = np.c_[random.random((len(flags), 3), "f4"), flags], DecisionTreeClassifier(max_depth=9)
    labels = data[:, :20].sum(axis=1) + random.normal(size=len(data)) > 1.5
    yield "trees on zeros", lambda: tree.fit(data, labels), data.size * 9


REWRITES = {"pandas": rewritten_calls, "sklearn": rewritten_fits}


def time_rewrites(side: str, names: list[str]) -> Iterator[Point]:
    """For the side `rewritten`, each route is taken whatever it costs."""
    if side == "rewritten":
        policy = sys.modules["_accelrun.policy.default"]
        vars(policy).update(LEAST_SAVING=-1e9)
        policy.Policy.seconds_on_gpu = lambda _, route, request: route.needs_gpu
    for rows in (5_000, *FRAME_ROWS[1:-1]):
        for name in names or REWRITES:
            for curve, call, amount in REWRITES[name](rows):
                yield curve, amount, seconds(call)


def time_boosting(library: str) -> Iterator[Point]:
    model, (features, target) = importlib.import_module(library).XGBClassifier(), samples(32)
    for rows in ROWS[1:]:
        data = features[:rows]
        fit, use = (size({}, data, sizes.DEFAULT_ROUNDS) for size in (sizes.of_training, sizes.of_use))
        yield fit.curve, fit.amount, seconds(functools.partial(model.fit, data, target[:rows]))
        yield use.curve, use.amount, seconds(functools.partial(model.predict, data))


def time_queries(library: str) -> Iterator[Point]:
    pl, random = importlib.import_module(library), np.random.default_rng(0)
    for rows in (*FRAME_ROWS[:-1], 10_000_000):
        columns = {"key": random.integers(0, rows // 100, rows), "x": random.random(rows).round(2)}
        table = pl.DataFrame({**columns, "y": random.integers(0, 999, rows)})
        lookup = pl.LazyFrame({"key": np.arange(rows // 100), "z": 1.0})
        with tempfile.NamedTemporaryFile() as file:
            table.write_parquet(file.name)
            for source in (table.lazy(), pl.scan_parquet(file.name)):
                light = source.filter(pl.col("y") > 500).with_columns(pl.col("x") * 2)
                heavy = source.join(lookup, on="key").group_by("key").agg(pl.all().sum())
                for query in (light, heavy):
                    work = Plan([query]).work()
                    yield work.curve, work.amount, seconds(query.collect)


#: These are imported by name, so that accelrun installs them only where they are to be measured.
ENGINES = {"xgboost": time_boosting, "polars": time_queries}


def time_start(imported: str, first_call: str) -> float:
    code = f"import gc, time; {imported}; gc.disable(); start = time.time(); {first_call}"
    command = [sys.executable, "-c", f"{code}; print(time.time() - start)"]
    return round(float(subprocess.check_output(command).split()[-1]), 2)


def started_with(library: str) -> list[str]:
    """The libraries after whose start less than `START_LEFT` of this one's remains."""
    imported, first_call = STARTS[library]
    alone, found = time_start(imported, first_call), []
    for other in [each for each in STARTS if each != library]:
        left = time_start("; ".join([imported, *STARTS[other]]), first_call)
        print(f"{library} after {other}: {left} s of {alone} s", flush=True)
        if left < START_LEFT * alone:
            found.append(other)
    return found


def save(side: str, points: Iterable[Point] = (), whole: Mapping[str, object] = {}, **facts: object) -> None:
    """Replace these points' curves, and any that are given `whole`. Each has one line of the file."""
    measured, new = json.loads(FILE.read_text()), collections.defaultdict(list)
    for curve, amount, taken in points:
        new[curve].append([float(f"{amount:.3g}"), float(f"{taken:.3g}")])
    measured["machine"] |= facts
    measured[side] |= {**new, **whole}
    parts = (
        f'"{part}": {{\n'
        + ",\n".join(f'  "{name}": {json.dumps(each[name])}' for name in sorted(each))
        + "\n}"
        for part, each in measured.items()
    )
    FILE.write_text("{" + ",\n".join(parts) + "}\n")


def measure(side: str, names: list[str]) -> None:
    warnings.simplefilter("ignore")
    if IS_ACCELERATED:
        # Each call is to go to the GPU, whatever it loses there.
        vars(sys.modules["_accelrun.policy.cliffs"]).update(MOST_LOSS_OF_A_CALL=1e9, MOST_LOSS_OF_LOOPS=1e9)
        vars(sys.modules["_accelrun.routes.pandas.rewrites"]).update(LEAST_ROWS=1e9)
    libraries = [("pandas", time_frames()), *((name, timer(name)) for name, timer in ENGINES.items())]
    models = [(model[0].partition(".")[2], time_estimator(*model)) for model in MODELS]
    for name, points in libraries + models:
        if not names or name in names:
            try:
                save(side, points)
            except Exception as error:
                print(f"{name} was not measured: {error!r}", file=sys.stderr)


def main(side: str, *names: str) -> None:
    if side == "cpu":
        save(side, cores=len(os.sched_getaffinity(0)))
    elif not IS_ACCELERATED:
        query = ["nvidia-smi", "--query-gpu=name,compute_cap", "--format=csv,noheader"]
        gpu, capability = subprocess.check_output(query, text=True).splitlines()[0].split(", ")
        engines = [name for name in ENGINES if not names or name in names]
        options = ["-q", "--device=gpu", "--accel", ",".join(["both", *engines]), "--python", sys.executable]
        subprocess.run([os.environ["ACCELRUN"], *options, __file__, side, *names], check=True)
        starts = json.loads(FILE.read_text())["machine"]["start_seconds"]
        starts |= {library: time_start(*STARTS[library]) for library in ("pandas", "sklearn", *engines)}
        return save(side, gpu=gpu, capability=capability, start_seconds=starts)
    measure(side, list(names))


if __name__ == "__main__":
    if sys.argv[1:] == ["starts"]:
        # pandas has to earn its start, since one GPU call makes every later run load its accelerator.
        save(
            "gpu", started_with={library: started_with(library) for library in STARTS if library != "pandas"}
        )
    elif sys.argv[1:2] == ["rewrites"]:
        side = "rewritten" if IS_ACCELERATED else "cpu"
        save(side, time_rewrites(side, sys.argv[2:]))
        if not IS_ACCELERATED:
            options = ["-q", "--device=gpu", "--accel=both", "--python", sys.executable]
            subprocess.run([os.environ["ACCELRUN"], *options, __file__, *sys.argv[1:]], check=True)
    elif sys.argv[1:2] in (["cpu"], ["gpu"]):
        main(*sys.argv[1:])
    else:
        sys.exit(__doc__)
