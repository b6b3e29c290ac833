"""What the warm server and a nursery share: each is sent descriptors, and forks a process to use them."""

import os
import warnings

#: How many descriptors one message may carry. Linux allows 253.
MOST_FILES = 250


def fork() -> int:
    with warnings.catch_warnings():
        # The other threads are the idle pools of BLAS and Arrow, which prepare for a fork.
        warnings.simplefilter("ignore", DeprecationWarning)
        return os.fork()
