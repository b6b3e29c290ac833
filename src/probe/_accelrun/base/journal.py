"""One process's record: counters in a memory-mapped file, which survive any kind of death.

The file is a run of chunks, each filled with records and then zeros. A record is
`key length (u64), count (f64), seconds (f64), key (JSON, padded to 8 bytes)`. The length is
written last, so a half-written record reads as the end of its chunk.
"""

import contextlib
import functools
import json
import mmap
import os
import struct
import threading
from collections.abc import Iterator, MutableSequence
from typing import NamedTuple, cast

from . import config

CHUNK = 1 << 16
HEADER = 24
TEXT_LIMIT = 1000
REASON_LENGTH = 240
NOTES_PER_KIND = 20
MOST_INPUTS = 200

Counter = MutableSequence[float]


class Remark(NamedTuple):
    kind: str
    text: str


# This is bound now, since the script may be mocking `json` when a record is written.
_encode = json.JSONEncoder(ensure_ascii=False).encode
_notes: dict[str, set[str]] = {}
_counters: dict[tuple[object, ...], Counter] = {}
_lock = threading.RLock()
_path: str | None = None
_chunk: memoryview | None = None
_chunks = 0
_used = 0


def _map(descriptor: int, offset: int) -> memoryview:
    """Python's own `mmap` keeps a descriptor, and later closes its number even if the script has that now."""
    # Some builds of Python lack this module, and such a child still has to be able to clear a marker.
    import ctypes

    number, word = ctypes.c_int, ctypes.c_ssize_t
    call = ctypes.CFUNCTYPE(word, word, word, number, number, number, word)(("mmap", ctypes.CDLL(None)))
    address = call(0, CHUNK, mmap.PROT_READ | mmap.PROT_WRITE, mmap.MAP_SHARED, descriptor, offset)
    if address == -1:
        raise OSError("cannot map the journal")
    return memoryview((ctypes.c_char * CHUNK).from_address(address)).cast("B")


def _grow(folder: str) -> memoryview:
    global _path, _chunks
    _path = _path or os.path.join(folder, f"{os.getpid()}-{os.urandom(4).hex()}.journal")
    descriptor = os.open(_path, os.O_RDWR | os.O_CREAT | os.O_CLOEXEC, 0o600)
    try:
        # The zeros are really written, since a store into a sparse mapping on a full disk would raise SIGBUS.
        if os.pwrite(descriptor, bytes(CHUNK), _chunks * CHUNK) != CHUNK:
            raise OSError("short write")
        chunk = _map(descriptor, _chunks * CHUNK)
    finally:
        os.close(descriptor)
    _chunks += 1
    return chunk


def append(record: dict[str, object]) -> Counter:
    """Add a record, and return its count and seconds. Without room they are kept nowhere."""
    global _chunk, _used
    folder = config.current.folder
    # Lone surrogates, as in undecodable file names, are not valid in JSON.
    key = _encode(record).encode(errors="replace")
    size = HEADER + -(-len(key) // 8) * 8
    with _lock:
        try:
            if folder is None or size > CHUNK:
                raise OSError("no room for the record")
            if _chunk is None or _used + size > CHUNK:
                _chunk, _used = _grow(folder), 0
        except (ImportError, OSError, ValueError):
            clear_marker("intact")
            return [0.0, 0.0]
        chunk, start = _chunk, _used
        _used += size
        chunk[start + HEADER : start + HEADER + len(key)] = key
        struct.pack_into("<Q", chunk, start, len(key))
        return cast(Counter, chunk[start + 8 : start + HEADER].cast("d"))


def counter(details: dict[str, object] | None = None, /, **record: object) -> Counter:
    """The count and the seconds of a record. It is added, with `details`, when it is first asked for."""
    key = tuple(record.values())
    return _counters.get(key) or _counters.setdefault(key, append({**record, **(details or {})}))


def clear_marker(name: str) -> None:
    """Remove one of the empty files that accelrun made. That is a message even a full disk can take."""
    if config.current.folder is not None:
        with contextlib.suppress(OSError):
            os.unlink(os.path.join(config.current.folder, name))


def tell(kind: str, text: str) -> None:
    """Record a remark once. `kind` is one of those in `profile::journal::Record`."""
    seen = _notes.setdefault(kind, set())
    if text not in seen and len(seen) < NOTES_PER_KIND:
        seen.add(text)
        append({"kind": kind, "text": text[:TEXT_LIMIT]})


def read(path: str) -> Iterator[tuple[str, float, float]]:
    """Each record of a process's file, with its count and its seconds. The process may still be running."""
    with open(path, "rb") as file:
        while chunk := file.read(CHUNK):
            at = 0
            while at + HEADER <= len(chunk) and (header := struct.unpack_from("<Qdd", chunk, at))[0]:
                length, count, seconds = header
                yield chunk[at + HEADER : at + HEADER + length].decode(), count, seconds
                at += HEADER + length + -length % 8


def note_input(path: str, size: int) -> None:
    """Record a file that the script has read, by which the next run can tell that its data has grown."""
    seen, path = _notes.setdefault("input", set()), os.path.abspath(path)
    if path not in seen and len(seen) < MOST_INPUTS:
        seen.add(path)
        append({"kind": "input", "path": path, "bytes": size})


@functools.lru_cache(maxsize=256)
def shorten(*parts: str) -> str:
    """The beginning of a reason, on one line. A loop repeats its text."""
    text = " ".join(": ".join(filter(None, parts))[: 4 * REASON_LENGTH].split())
    return text if len(text) <= REASON_LENGTH else text[: REASON_LENGTH - 1] + "…"


def remarks() -> list[Remark]:
    return [Remark(kind, text) for kind, texts in _notes.items() for text in texts]


def start_new_file() -> None:
    global _lock, _path, _chunk, _chunks, _used
    _lock, _path, _chunk, _chunks, _used = threading.RLock(), None, None, 0, 0
    _notes.clear()
    _counters.clear()
