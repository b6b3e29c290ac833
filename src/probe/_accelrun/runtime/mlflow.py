"""Keeps the packages that only RAPIDS has brought out of the requirements that MLflow records.

MLflow loads a saved model in a child process, and requires each installed package that this tries to import.
"""

import json
import os
import subprocess
import sys
from importlib.machinery import PathFinder
from pathlib import Path

from ..base import config


def load_in_the_users_environment(settings: str) -> None:
    """In that child, hand the work to the user's own Python. It returns if the model won't load there."""
    config.load(settings)
    words = sys.orig_argv[1:]
    if config.current.users_python is None or not {"--sys-path", "--output-file"} <= set(words):
        return
    at = words.index("--sys-path") + 1
    folders = [folder for folder in json.loads(words[at]) if not folder.startswith(sys.prefix)]
    words[at] = json.dumps(folders)
    variables = {name: value for name, value in os.environ.items() if not name.startswith("_ACCELRUN_")}
    if subprocess.run([config.current.users_python, *words], env=variables).returncode != 0:
        return

    def is_only_in_the_store(module: str) -> bool:
        package = module.partition(".")[0]
        return bool(PathFinder.find_spec(package)) and not PathFinder.find_spec(package, folders)

    tried = Path(words[words.index("--output-file") + 1])
    tried.write_text("\n".join(each for each in tried.read_text().split() if not is_only_in_the_store(each)))
    os._exit(0)
