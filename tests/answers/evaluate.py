"""Evaluates cases, and appends a description of each result to a file.

usage: evaluate.py CASES.json RESULTS

A case is some statements and a last expression. It runs as the file `case-NUMBER.py`, by which a report
tells the cases' calls apart.
"""

import ast
import importlib
import json
import linecache
import os
import pickle
import signal
import sys
import warnings

import numpy as np
from data import Names
from describe import describe

SECONDS_EACH = 60


def evaluate(number, source, rows):
    file, tree = f"case-{number}.py", ast.parse(source)
    linecache.cache[file] = (len(source), None, [source], file)
    names = Names(rows)
    names.provide({node.id for node in ast.walk(tree) if isinstance(node, ast.Name)})
    names = dict(names, __name__="__main__")
    np.random.seed(1)
    exec(compile(ast.Module(tree.body[:-1], []), file, "exec"), names)
    return eval(compile(ast.Expression(tree.body[-1].value), file, "eval"), names)


class TooSlow(BaseException):
    pass


def give_up(*_):
    raise TooSlow(f"it took over {SECONDS_EACH} seconds")


if "TRY_EVERY_OPERATION" in os.environ and (guards := sys.modules.get("_accelrun.routes.polars.guards")):
    guards.first_untested = guards.first_lacking = lambda query: None
if "ALWAYS_REWRITE" in os.environ and (policy := sys.modules.get("_accelrun.policy.default")):
    policy.LEAST_SAVING = -1e9
    importlib.import_module("_accelrun.routes.pandas.rewrites.functions.columns").FEW = 50
    importlib.import_module("_accelrun.routes.cores").LEAST_ROWS_EACH = 250
signal.signal(signal.SIGALRM, give_up)
warnings.simplefilter("ignore")
with open(sys.argv[1]) as cases, open(sys.argv[2], "ab") as results:
    for case in json.load(cases):
        signal.alarm(SECONDS_EACH)
        try:
            found = describe(evaluate(*case))
        except (Exception, TooSlow) as error:
            found = {"raised": type(error).__name__, "message": f"{type(error).__name__}: {error}"[:150]}
        signal.alarm(0)
        sys.stdout = sys.__stdout__
        results.write(pickle.dumps((case[0], found)))
        results.flush()
