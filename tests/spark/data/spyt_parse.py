"""Gives a command line to one of SPYT's own scripts, and prints what it would ask the cluster for."""

import json
import runpy
import sys

import spyt.standalone


def show(**arguments):
    print(json.dumps(arguments, default=str))


spyt.standalone.raw_submit = spyt.standalone.start_spark_cluster = show
sys.argv = sys.argv[1:]
runpy.run_path(sys.argv[0], run_name="__main__")
