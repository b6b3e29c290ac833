"""Reads what a notebook's kernel writes past Python's own streams, as C code and child processes do."""

import asyncio
import codecs
import contextlib
import os
from collections.abc import Callable


class RawOutput:
    """A pipe that takes the place of the kernel's stdout or stderr."""

    def __init__(self, take: Callable[[str], None]) -> None:
        self._take, self._decoder = take, codecs.getincrementaldecoder("utf-8")("replace")
        # This process keeps both ends open, so the pipe never reports its end.
        self._our_end, self.kernels_end = os.pipe()
        os.set_blocking(self._our_end, False)
        asyncio.get_running_loop().add_reader(self._our_end, self.read)

    def read(self) -> None:
        """Pass on all that has been written by now. No pipe holds more than this asks for."""
        with contextlib.suppress(BlockingIOError):
            self._take(self._decoder.decode(os.read(self._our_end, 1 << 20)))
