import importlib
import importlib.machinery
import sys

import pytest
from _accelrun import imports


@pytest.fixture
def name(tmp_path, monkeypatch):
    (tmp_path / "sample.py").write_text("VALUE = 1")
    monkeypatch.syspath_prepend(tmp_path)
    yield "sample"
    sys.modules.pop("sample", None)


def test_a_patch_is_applied_once_as_its_module_loads_and_leaves_no_trace(name):
    seen = []
    imports.before_search(name, lambda: seen.append("searching"))
    imports.after(name, lambda module: seen.append(module.VALUE))
    module = importlib.import_module(name)
    assert type(module.__loader__) is type(module.__spec__.loader) is importlib.machinery.SourceFileLoader
    importlib.reload(module)
    assert seen == ["searching", 1]


def test_a_module_that_is_loaded_already_is_patched_at_once(name):
    module, seen = importlib.import_module(name), []
    imports.after(name, seen.append)
    assert seen == [module]


def test_a_cancelled_handler_does_not_run(name):
    imports.intercept(name, lambda module, execute: None)
    imports.cancel(name)
    assert importlib.import_module(name).VALUE == 1


def test_a_missing_module_stays_missing():
    imports.after("no_such_module", pytest.fail)
    with pytest.raises(ModuleNotFoundError):
        importlib.import_module("no_such_module")


@pytest.fixture
def child(run, python, name):
    settings = run.settings(profile=False)
    return lambda code: python("-c", code, _ACCELRUN_RUN=settings, _ACCELRUN_IMPORTS=name)


def test_a_child_that_needs_no_accelerator_loads_next_to_nothing(child, python):
    code = "import sys; print(*sys.modules)"
    extra = set(child(code).stdout.split()) - set(python("-c", code).stdout.split())
    assert extra == {"_accelrun", "_accelrun.boot", "_accelrun.bytecode", "_accelrun.imports"}


@pytest.mark.parametrize(
    "code",
    [
        "import sample",
        "sample = util.module_from_spec(spec); spec.loader.exec_module(sample)",
        "spec.loader = util.LazyLoader(spec.loader)\n"
        "sample = sys.modules['sample'] = util.module_from_spec(spec); spec.loader.exec_module(sample)",
    ],
)
def test_each_way_to_import_wakes_the_probe_and_gives_the_module(child, run, code):
    ran = child(
        f"import sys; from importlib import util; spec = util.find_spec('sample')\n{code}\n"
        "print(sample.VALUE, '_accelrun.runtime.worker' in sys.modules)"
    )
    assert (ran.stdout, ran.stderr, run.texts("incomplete")) == ("1 True\n", "", [])


def test_a_child_whose_python_lacks_a_module_still_imports(child, run):
    ran = child("import sys; sys.modules['ctypes'] = None; import sample; print(sample.VALUE)")
    assert (ran.stdout, ran.stderr) == ("1\n", "")
    assert not run.is_intact()


def test_only_the_probe_keeps_its_bytecode_where_python_is_told_to_write_none(child, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    monkeypatch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path / "kept"))
    assert child("import sample; print(sample.VALUE)").stdout == "1\n"
    kept = {path.name.split(".")[0] for path in (tmp_path / "kept").rglob("*.pyc")}
    assert "hooks" in kept and "sample" not in kept
