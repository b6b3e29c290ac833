"""Tells the user's files from those of libraries."""

import functools
import glob
import json
import os
import re
import sys
from urllib.parse import unquote, urlparse

from ..base import config
from ..base.hooks import UNSEEN_FILE

# What a file is. The three kinds of library are ordered by their distance from the user.
#: Passes calls along without deciding on them: the standard library, joblib, the proxies.
PLUMBING = 0
#: scikit-learn and the GPU libraries, which call the estimators that the user hands them.
DRIVER = 1
LIBRARY = 2
USER = 3
#: Code with no file, such as `<string>`.
UNNAMED = 4
#: This package.
PROBE = 5

_PACKAGE = os.path.dirname(os.path.dirname(__file__))
#: The probe's entry on PYTHONPATH.
PROBE_FOLDER = os.path.dirname(_PACKAGE)
_INSTALLED = re.compile(r"(.*/(?:site|dist)-packages)/(([^/.]+).*)")
_ROOTS = (os.path.dirname(os.__file__) + "/", PROBE_FOLDER + "/")
_plumbing = ["joblib/"]


def add_plumbing(*folders: str) -> None:
    """Count these folders of site-packages as plumbing."""
    _plumbing.extend(folders)


def _normal(name: str) -> str:
    return re.sub(r"[-_.]+", "_", name).lower()


def _read(folder: str, name: str) -> str:
    try:
        with open(os.path.join(folder, name), encoding="utf-8", errors="replace") as file:
            return file.read()
    except OSError:
        return ""


def _from_local_folder(info: str) -> bool:
    text = _read(info, "direct_url.json")
    # Conda's packages name the folder that they were built in.
    if not text or _read(info, "INSTALLER").strip() == "conda":
        return False
    try:
        origin = json.loads(text)
        return "dir_info" in origin and os.path.isdir(unquote(urlparse(origin["url"]).path))
    except (ValueError, KeyError, TypeError):
        return False


@functools.cache
def own_modules(site: str) -> frozenset[str]:
    """The top-level names in a site folder that came from a local path or `--own`."""
    named = {_normal(name) for name in config.current.own}
    modules = set(named)
    for info in glob.glob(os.path.join(glob.escape(site), "*.dist-info")):
        if _normal(os.path.basename(info).split("-")[0]) in named or _from_local_folder(info):
            files = _read(info, "RECORD").splitlines()
            modules.update(_normal(re.split(r"[/.,]", file)[0]) for file in files)
    return frozenset(modules)


def is_probe(filename: str) -> bool:
    """The path of a file of ours can also begin in a library's folder, and lead from there through `..`."""
    return _PACKAGE + "/" in filename or filename == UNSEEN_FILE


def classify(filename: str) -> int:
    if is_probe(filename):
        return PROBE
    if filename.startswith("<"):
        return PLUMBING if filename.startswith("<frozen ") else UNNAMED
    if installed := _INSTALLED.match(filename):
        site, inner, module = installed.groups()
        if inner.startswith(tuple(_plumbing)):
            return PLUMBING
        if _normal(module) in own_modules(site):
            return USER
        return DRIVER if module in ("sklearn", *config.current.gpu_packages) else LIBRARY
    # A console script, which lies beside the interpreter, only hands over to its package.
    if filename.startswith(_ROOTS) or os.path.dirname(filename) == os.path.dirname(sys.executable):
        return PLUMBING
    return USER
