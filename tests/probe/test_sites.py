import _thread
import queue
import sys

from _accelrun.base.hooks import around, hook
from _accelrun.record import sites
from _accelrun.record.ownership import DRIVER, LIBRARY, PLUMBING
from _accelrun.record.sites import Site

#: Returns the site of its own call.
where = around(lambda: None, after=hook(lambda *_: sites.of_caller(sys._getframe(1))))


def passing_through(filename, module="library"):
    """A function of that file, which calls its arguments."""
    return eval(compile("lambda first, *rest: first(*rest)", filename, "eval"), {"__name__": module})


def here(**fields):
    return Site(__file__, sys._getframe(1).f_lineno, **fields)


library = passing_through("/env/site-packages/seaborn/matrix.py")
search = passing_through("/env/site-packages/sklearn/model_selection.py")


def test_the_site_is_the_users_line_and_names_the_furthest_library():
    assert where() == here(through=PLUMBING)
    assert search(where) == here(through=DRIVER)
    assert library(search, where) == search(library, where) == here(through=LIBRARY)


def test_a_call_is_nested_under_an_enclosing_one_unless_the_users_callback_makes_it():
    enclosing = around(library, encloses=True)
    assert enclosing(where) == here(through=LIBRARY, is_nested=True)
    assert enclosing(lambda: where()) == here()
    assert around(library)(where) == here(through=LIBRARY)


def test_a_call_with_no_caller_has_no_site():
    found = queue.SimpleQueue()
    _thread.start_new_thread(
        around(int, after=hook(lambda *_: found.put(sites.of_caller(sys._getframe(1))))), ()
    )
    assert found.get(timeout=240) == Site(None, 0)


def test_code_with_no_file_is_placed_by_a_resolver_or_else_at_the_line_that_ran_it():
    cell = passing_through("<cell>", "__main__")
    assert library(cell, where) == here(through=PLUMBING)
    sites.add_resolver(lambda frame: Site("book", 7) if frame.f_code.co_filename == "<cell>" else None)
    assert cell(search, where) == Site("book", 7, DRIVER)


def test_a_task_is_placed_at_the_line_that_sent_it():
    source = "class Task:\n    def __call__(self, work): return work()"
    exec(compile(source, "/env/site-packages/sklearn/utils.py", "exec"), names := {})
    task = names["Task"]()
    sites.add_task_runner(task.__call__.__code__)
    assert task(where) == here(through=DRIVER)
    setattr(task, sites.TAG, ("sender.py", 3, PLUMBING, True))
    assert task(where) == Site("sender.py", 3, DRIVER, True)


def test_a_line_far_into_a_long_file_is_found_as_python_finds_it():
    source = "found.append((where().line, getframe().f_lineno))\n\n" * 2000
    exec(
        compile(source, "long.py", "exec"), names := {"found": [], "where": where, "getframe": sys._getframe}
    )
    assert names["found"] == [(line, line) for line in range(1, 4000, 2)]


def test_a_sample_at_the_jump_that_ends_a_loop_has_a_line_of_that_loop():
    source = "\n\nfor a in 'ab':\n    for b in 'ab':\n        if b == 'a':\n            c = 1\n"
    lines = []

    def trace(frame, event, _):
        frame.f_trace_opcodes = True
        lines.extend([sites.line_of(frame)] * (event == "opcode"))
        return trace

    code = compile(source, "loops.py", "exec")
    sys.settrace(trace)
    exec(code, {})
    sys.settrace(None)
    assert set(lines) == {3, 4, 5, 6}
