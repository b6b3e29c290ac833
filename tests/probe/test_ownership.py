import json
import os
import sys
from pathlib import Path

import pytest
from _accelrun.base import hooks
from _accelrun.record import children, ownership
from _accelrun.record.ownership import DRIVER, LIBRARY, PLUMBING, PROBE, UNNAMED, USER, classify


@pytest.mark.parametrize(
    ("filename", "kind"),
    [
        ("/home/ada/train.py", USER),
        ("<string>", UNNAMED),
        ("<frozen runpy>", PLUMBING),
        (json.__file__, PLUMBING),
        (os.path.join(os.path.dirname(sys.executable), "tool"), PLUMBING),
        (hooks.__file__, PROBE),
        ("/env/site-packages/joblib/parallel.py", PLUMBING),
        ("/env/site-packages/sklearn/pipeline.py", DRIVER),
        ("/env/site-packages/engine/model.py", DRIVER),
        ("/usr/lib/python3/dist-packages/seaborn/matrix.py", LIBRARY),
        ("/env/site-packages/my_tool.py", USER),
    ],
)
def test_each_kind_of_file(run, filename, kind):
    run.configure(own=["My-Tool"], gpu_packages=["engine"])
    assert classify(filename) == kind


@pytest.mark.parametrize(
    ("installer", "source", "kind"), [("uv", ".", USER), ("conda", ".", LIBRARY), ("uv", "gone", LIBRARY)]
)
def test_a_package_from_a_local_folder_is_the_users(tmp_path, installer, source, kind):
    info = tmp_path / "site-packages/project-1.0.dist-info"
    info.mkdir(parents=True)
    (info / "INSTALLER").write_text(installer)
    (info / "RECORD").write_text("inner/__init__.py,,\n")
    (info / "direct_url.json").write_text(json.dumps({"url": (tmp_path / source).as_uri(), "dir_info": {}}))
    assert classify(f"{info.parent}/inner/__init__.py") == kind


INHERITED = {"_ACCELRUN_RUN": "{}", "_ACCELRUN_IMPORTS": "", "PYTHONPATH": ownership.PROBE_FOLDER}


@pytest.mark.parametrize(
    ("words", "variables", "escapes"),
    [
        (["python", "s.py"], INHERITED, False),
        ([b"python3"], {name.encode(): value.encode() for name, value in INHERITED.items()}, False),
        (["ls", "-I"], {}, False),
        ([Path("/bin/python3"), "-uI", "s.py"], INHERITED, True),
        (["python", "-u", "-W", "error", "-Xdev", "-I", "s.py"], INHERITED, True),
        ("python -E 's.py'", INHERITED, True),
        (["python", "-WI", "-m", "tool", "-I"], INHERITED, False),
        (["python", "s.py", "-I"], INHERITED, False),
        (["python"], {**INHERITED, "PYTHONPATH": Path("src")}, True),
        (["python"], {"PYTHONPATH": ownership.PROBE_FOLDER}, True),
    ],
)
def test_which_children_are_out_of_reach(words, variables, escapes):
    assert children.escapes(words, variables) == escapes
