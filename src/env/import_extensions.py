"""Imports those top-level packages of a distribution that hold compiled code."""

import sys

sys.path[:] = [entry for entry in sys.path if entry]

from importlib import import_module, metadata  # noqa: E402

compiled = [file for file in metadata.files(sys.argv[1]) or [] if ".cpython-" in file.name]
for name in {file.parts[0].split(".")[0] for file in compiled if file.suffix == ".so"}:
    import_module(name)
