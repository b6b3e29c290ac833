"""A cold run's nursery, which forks its workers.

usage: nursery.py DESCRIPTOR
"""

import sys

del sys.path[0]

from _accelrun.warm import child, nursery  # noqa: E402

nursery.serve_as_spawned(int(sys.argv[1]), child.load_a_nursery)
