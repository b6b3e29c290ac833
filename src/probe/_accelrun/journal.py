"""One process's record: counters in a memory-mapped file, which survive any kind of death.

The file is a run of chunks, each filled with records and then zeros. A record is
`key length (u64), count (f64), seconds (f64), key (JSON, padded to 8 bytes)`. The length is
written last, so a half-written record reads as the end of its chunk.
"""

from __future__ import annotations

import contextlib
import json
import mmap
import os
import struct
import threading
from collections.abc import Hashable, MutableSequence
from typing import cast

from . import config

CHUNK = 1 << 16
HEADER = 24
TEXT_LIMIT = 1000
NOTES_PER_KIND = 20

Counter = MutableSequence[float]

#: Counters by whatever key their users choose. It belongs here because a fork has to empty it.
counters: dict[Hashable, Counter] = {}
_notes: dict[str, set[str]] = {}
_lock = threading.RLock()
_path: str | None = None
_chunk: mmap.mmap | None = None
_chunks = 0
_used = 0


def _grow(folder: str) -> mmap.mmap:
    global _path, _chunks
    _path = _path or os.path.join(folder, f"{os.getpid()}-{os.urandom(4).hex()}.journal")
    descriptor = os.open(_path, os.O_RDWR | os.O_CREAT | os.O_CLOEXEC, 0o600)
    try:
        # Real blocks: a store into a sparse mapping on a full disk would raise SIGBUS.
        if os.pwrite(descriptor, bytes(CHUNK), _chunks * CHUNK) != CHUNK:
            raise OSError("short write")
        chunk = mmap.mmap(descriptor, CHUNK, offset=_chunks * CHUNK)
    finally:
        os.close(descriptor)
    _chunks += 1
    return chunk


def append(record: dict[str, object]) -> Counter:
    """Add a record, and return its count and seconds. Without room they are kept nowhere."""
    global _chunk, _used
    folder = config.current.folder
    # Lone surrogates, as in undecodable file names, are not valid in JSON.
    key = json.dumps(record, ensure_ascii=False).encode(errors="replace")
    size = HEADER + -(-len(key) // 8) * 8
    with _lock:
        try:
            if folder is None or size > CHUNK:
                raise OSError("no room for the record")
            if _chunk is None or _used + size > CHUNK:
                _chunk, _used = _grow(folder), 0
        except (OSError, ValueError):
            clear_marker("intact")
            return [0.0, 0.0]
        chunk, start = _chunk, _used
        _used += size
        chunk[start + HEADER : start + HEADER + len(key)] = key
        struct.pack_into("<Q", chunk, start, len(key))
        return cast(Counter, memoryview(chunk)[start + 8 : start + HEADER].cast("d"))


def clear_marker(name: str) -> None:
    """Remove a file that accelrun laid out: the one signal that works on a full disk."""
    if config.current.folder is not None:
        with contextlib.suppress(OSError):
            os.unlink(os.path.join(config.current.folder, name))


def tell(kind: str, text: str) -> None:
    """Record a remark once. `kind` is one of those in `profile::journal::Record`."""
    seen = _notes.setdefault(kind, set())
    if text not in seen and len(seen) < NOTES_PER_KIND:
        seen.add(text)
        append({"kind": kind, "text": text[:TEXT_LIMIT]})


def remarks() -> list[tuple[str, str]]:
    return [(kind, text) for kind, texts in _notes.items() for text in texts]


def _after_fork() -> None:
    global _lock, _path, _chunk, _chunks, _used
    _lock, _path, _chunk, _chunks, _used = threading.RLock(), None, None, 0, 0
    counters.clear()
    _notes.clear()


os.register_at_fork(after_in_child=_after_fork)
