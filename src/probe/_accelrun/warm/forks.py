"""What the warm server and a nursery share: each is sent descriptors, and forks a process to use them."""

import os
import warnings

#: How many descriptors one message may carry. Linux allows 253.
MOST_FILES = 250
#: Descriptors below this are kept from the imports, since a fork may be given files of these numbers.
RESERVED = 64


def clear_descriptors(but: int) -> None:
    """Close the files that this process has inherited, and hold on to the reserved numbers."""
    os.closerange(3, but)
    os.closerange(but + 1, 1 << 16)
    while os.dup(0) < RESERVED - 1:
        pass


def fork() -> int:
    with warnings.catch_warnings():
        # The other threads are the idle pools of BLAS and Arrow, which prepare for a fork.
        warnings.simplefilter("ignore", DeprecationWarning)
        return os.fork()
