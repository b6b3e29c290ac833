"""Both ways in, under the real RAPIDS. These pass with and without a GPU."""

import json
import time

FIT = "Ridge(positive=True).fit([[1.0], [2.0]], [1.0, 2.0])"
LOADED = "[name for name in ('cudf', 'cuml') if name in __import__('sys').modules]"
IS_PROXY = "hasattr(type({}), '_fsproxy_slow')"
FRAME = """pd.DataFrame({
    'n': np.arange(200_000), 'x': np.where(np.arange(200_000) % 3, np.arange(200_000) / 7, np.nan),
    's': pd.Series(['<a>', '$b$', 'c', 'd'] * 50_000).mask(np.arange(200_000) % 5 == 0),
    't': pd.Timestamp(2024, 1, 1) + pd.to_timedelta(np.arange(200_000), 'h'),
})"""
SHOWN = ["frame", "frame.x", "frame.head(3)", "frame.set_index(['s', 'n'])", "frame.dtypes", "frame.iloc[:0]"]


def test_a_notebook_cell_by_cell(accelerated, notebook, tmp_path):
    run = accelerated.run
    assert accelerated.value(LOADED) == "[]"
    run("import numpy as np, pandas as pd, time")
    assert accelerated.value(LOADED) == "['cudf']"
    run("from sklearn.linear_model import Ridge")
    assert accelerated.value(LOADED) == "['cudf', 'cuml']"

    run(f"\n\ndef fit():\n    return {FIT}  # <b>$x$</b>")
    defined_in = int(accelerated.value("len(In)")) - 2
    assert run("fit()").reports == []
    time.sleep(3)
    (report,) = run("fit(); time.sleep(1.1)").reports
    assert report["text/plain"].startswith("accelrun: 1.") and "\n" not in report["text/plain"]
    html = report["text/html"]
    assert f"cell {defined_in}, line 4" in html and "1 CPU call" in html and "ipykernel_" not in html
    assert "<b>$x$</b>" not in html and "$x$" in html and " open>" not in html
    (report,) = run(f"%%time\ntime.sleep(1.1)\n{FIT}").reports
    assert f"cell {defined_in + 4}, line 3" in report["text/html"]

    (report,) = run("%%accelrun --device cpu\nfit(); time.sleep(1.1)").reports
    assert "its cell asks for the CPU" in report["text/html"]
    (report,) = run("%%accelrun --fastest\nRidge().fit([[1.0], [2.0]], [1.0, 2.0]); time.sleep(1.1)").reports
    assert "the CPU is faster" in report["text/html"]
    checked = run("%%accelrun --verify\nawait __import__('asyncio').sleep(0)\n6 * 7")
    assert checked.value["text/plain"] == "42" and "nothing was checked" in checked.reports[0]["text/plain"]
    assert "takes --verify" in run("%%accelrun --verfy\n1").error

    stopped = run("print(flush=True); time.sleep(500)", accelerated.manager.interrupt_kernel)
    assert stopped.error.startswith("KeyboardInterrupt")
    run("%accelrun quiet")
    assert run("time.sleep(1.1)").reports == []
    began = accelerated.value("time.perf_counter()")
    time.sleep(2)
    (whole,) = run("%accelrun report --json all.json").reports
    assert "Ridge.fit" in whole["text/plain"] and " open>" in whole["text/html"]
    saved = json.loads((tmp_path / "all.json").read_text())
    (fits,) = [call for call in saved["calls"] if call["function"] == "Ridge.fit"]
    assert (fits["cpu_calls"], fits["kept_calls"], saved["complete"]) == (3, 2, True)
    run("%accelrun report --json again.json")
    more = json.loads((tmp_path / "again.json").read_text())["wall_seconds"] - saved["wall_seconds"]
    assert more < float(accelerated.value("time.perf_counter()")) - float(began) - 2

    plain = notebook("plain")
    for each in (plain, accelerated):
        each.run(f"import numpy as np, pandas as pd\nframe = {FRAME}")
    for source in SHOWN:
        assert run(source).value == plain.run(source).value != {}


def test_a_worker_follows_the_cells_mode_and_is_in_its_report(accelerated):
    source = f"""
from joblib import Parallel, delayed
def fit():
    from sklearn.linear_model import Ridge
    return {FIT} and 0
Parallel(2, backend='loky')([delayed(fit)()]); __import__('time').sleep(1.1)"""
    accelerated.run("import sklearn")
    (report,) = accelerated.run("%%accelrun --device cpu" + source).reports
    assert "its cell asks for the CPU" in report["text/html"]
    (report,) = accelerated.run(source).reports
    assert "positive=True" in report["text/html"] and "its cell asks" not in report["text/html"]


def test_libraries_that_were_only_imported_are_taken_over(notebook, wheel):
    book = notebook("plain")
    book.run("import pandas as pd\nfrom pandas import Series\nfrom sklearn.linear_model import Ridge")
    assert "stays on the CPU" not in book.run("%load_ext accelrun").text
    assert book.value(IS_PROXY.format("pd.DataFrame({'a': [1]})")) == "True"
    assert book.value(IS_PROXY.format("Series([1])")) == "True"
    book.run(FIT)
    assert "`positive=True` is not supported" in book.run("%accelrun report").reports[0]["text/plain"]


def test_frames_from_before_keep_pandas_on_the_cpu(notebook, wheel):
    book = notebook("plain")
    book.run("import pandas as pd\nold = pd.DataFrame({'a': [1]})")
    said = book.run("%load_ext accelrun").text
    assert "pandas stays on the CPU, since there are frames already. Restart the kernel" in said
    book.run("import pandas\nfrom sklearn.linear_model import Ridge")
    assert book.value("type(pandas.concat([old, pandas.DataFrame({'a': [2]})])) is type(old)") == "True"


def test_nvidias_extensions_may_come_first(notebook, wheel):
    book = notebook("plain")
    book.run("%load_ext cudf.pandas\n%load_ext cuml.accel")
    book.run("import pandas as pd\nfrom sklearn.linear_model import Ridge\nold = pd.Series([2, 1, 2])")
    loaded = book.run("%load_ext accelrun")
    assert loaded.error is None and "stays on the CPU" not in loaded.text
    assert book.value(f"{FIT}; old.sample(2, random_state=0).index.tolist()") == "[2, 1]"
    report = book.run("%accelrun report").reports[0]["text/plain"]
    assert "Ridge.fit" in report and "Series.sample" in report and "incomplete" not in report


def test_a_subclass_of_a_frame_keeps_its_type(notebook, wheel):
    book = notebook("plain")
    book.run("%load_ext accelrun")
    made = book.run(
        "import pandas as pd\nclass Own(pd.DataFrame):\n    _constructor = property(lambda _: Own)"
    )
    assert "pandas stays on the CPU" in made.text
    assert book.value("type(Own({'a': [1]}).head()) is Own") == "True"
