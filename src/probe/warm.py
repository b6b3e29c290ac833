"""The warm server. Its stdin is a listening socket; `launch::warm` speaks the other side.

usage: warm.py FOLDER/KEY
"""

import sys

del sys.path[0]

from _accelrun.warm import server  # noqa: E402

server.serve(sys.argv[1])
