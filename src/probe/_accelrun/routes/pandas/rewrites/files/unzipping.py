"""Unpacks a gzip file that has several members, as joined files and those of bgzip do, on all cores."""

import contextlib
import io
import re
import zlib
from typing import Any

from .... import cores


def in_memory(path: str) -> Any:
    """An open file of its content, or None if it has one member, or seems to have one where it has not."""
    with open(path, "rb") as file:
        packed = file.read()
    starts = [found.start() for found in re.finditer(re.escape(packed[:4]), packed)]
    if len(starts) < 2 or cores.count() == 1:
        return None
    members = [memoryview(packed)[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True)]
    content = io.BytesIO()
    with contextlib.suppress(zlib.error):
        content.writelines(cores.in_threads(_unpacked, members))
        content.seek(0)
        return content
    return None


def _unpacked(member: memoryview) -> bytes:
    unpacker = zlib.decompressobj(zlib.MAX_WBITS | 16)
    content = unpacker.decompress(member)
    if not unpacker.eof or unpacker.unused_data:
        raise zlib.error("this is no whole member")
    return content
