# Every Python that a script starts loads this file, so it has to parse on any version.
import os
import sys

_here = os.path.dirname(os.path.abspath(__file__))
try:
    if sys.version_info >= (3, 10) and "_ACCELRUN_RUN" in os.environ:
        from _accelrun import boot

        boot.start()
finally:
    # Leave sys.path as plain Python has it, and load the sitecustomize that this one hides.
    sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != _here]
    _this = sys.modules.pop("sitecustomize")
    try:
        __import__("sitecustomize")
    except ImportError as _error:
        if getattr(_error, "name", None) not in (None, "sitecustomize"):
            raise
    finally:
        sys.modules.setdefault("sitecustomize", _this)
