"""Makes the installed RAPIDS a release in which the private names in the variable RENAMED have changed."""

import os
import re
from importlib.machinery import SourceFileLoader

NAMES = re.compile(rf"\b({os.environ['RENAMED'].replace(' ', '|')})\b")
usual = SourceFileLoader.get_code


def get_code(loader, module):
    if not module.startswith(("cudf.pandas", "cuml.accel", "cudf_polars")):
        return usual(loader, module)
    return compile(NAMES.sub(r"\1_renamed", loader.get_source(module)), loader.path, "exec")


SourceFileLoader.get_code = get_code
