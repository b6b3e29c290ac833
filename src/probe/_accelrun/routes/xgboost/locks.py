"""A lock that any number of threads can share, or one can have alone."""

import contextlib
import threading
from collections.abc import Iterator


class SharedLock:
    def __init__(self) -> None:
        #: A thread that has the lock alone holds this throughout, and so can share the lock with itself.
        self._turn = threading.Condition(threading.RLock())
        self._sharers = 0

    @contextlib.contextmanager
    def sharing(self) -> Iterator[None]:
        with self._turn:
            self._sharers += 1
        try:
            yield
        finally:
            with self._turn:
                self._sharers -= 1
                self._turn.notify_all()

    @contextlib.contextmanager
    def alone(self) -> Iterator[None]:
        with self._turn:
            self._turn.wait_for(lambda: not self._sharers)
            yield
