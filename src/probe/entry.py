"""What upstream's launcher is given to run. It runs the user's program."""

import os
import sys

if "_accelrun" not in sys.modules:
    # This interpreter skipped sitecustomize, as a wrapper around `python -I` does.
    sys.path.append(os.path.dirname(__file__))
    __import__("_accelrun")
    sys.path.pop()

from _accelrun import boot
from _accelrun.runtime import main

boot.start()
main.under_launcher(__file__)
