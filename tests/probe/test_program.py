"""The program runner is held against the interpreter itself."""

import pytest
from conftest import PROBE

RUNNER = f"""
import sys
sys.path[0] = {str(PROBE)!r}
from _accelrun.runtime import program
del sys.path[0]
ending = program.run(sys.argv[1:])
if ending is not None and not isinstance(ending, SystemExit):
    program.show(ending)
sys.exit(program.exit_status(ending))
"""
WORLD = """
import sys, __main__
print(sys.argv, sys.orig_argv[1:], sys.path, sorted(globals()), vars(__main__) is globals())
print(globals().get("__file__"), __name__, __package__, type(__loader__).__name__, sys.exc_info())
"""


@pytest.fixture
def same(python):
    def compare(*words, stdin=""):
        plain, ours = python(*words, stdin=stdin), python("-c", RUNNER, *words, stdin=stdin)
        assert (ours.stdout, ours.stderr, ours.returncode) == (plain.stdout, plain.stderr, plain.returncode)
        return ours

    return compare


@pytest.mark.parametrize("words", [["pack/__main__.py"], ["pack"], ["-m", "pack"], ["-c", WORLD], ["-"]])
def test_each_kind_of_program_sees_the_same_world(same, tmp_path, words):
    (tmp_path / "pack").mkdir()
    (tmp_path / "pack/__main__.py").write_text(WORLD)
    assert "__main__" in same(*words, "--", "-m", "", stdin=WORLD).stdout


@pytest.mark.parametrize(
    ("code", "status"),
    [
        ("raise SystemExit", 0),
        ("raise SystemExit(259)", 3),
        ("raise SystemExit('a message')", 1),
        ("def broken(:", 1),
        ("try: 1/0\nexcept Exception as error: raise KeyError('k') from error", 1),
    ],
)
def test_each_ending_is_the_same(same, tmp_path, code, status):
    (tmp_path / "s.py").write_text(code)
    assert same("s.py").returncode == status


def test_a_loop_of_calls_takes_no_new_memory_at_any_depth(python):
    code = """
import resource
def pages(depth):
    if depth:
        return pages(depth - 1)
    before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
    for _ in range(1000):
        (lambda: None)()
    return resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before
print(max(map(pages, range(500))))
"""
    assert int(python("-c", RUNNER, "-c", code).stdout) < 500
