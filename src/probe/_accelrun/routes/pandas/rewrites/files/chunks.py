"""`read_csv(chunksize=…)`. The script gets pandas's own reader, and the GPU goes ahead of that."""

import functools
from typing import Any

from ..... import verify
from .....request import Request
from .....route import Refused
from ... import verifying
from ..sides import pd
from .routes import CHUNKS


class Chunks:
    """Once pandas has to read a chunk, it first catches up, and then reads all that are left."""

    def __init__(self, file: Any, options: dict[str, Any]) -> None:
        self._file, self._open = file, functools.partial(pd.read_csv, file.path, **options)
        self.reader = self._open()
        self._rows_left, self._has_ended = options.get("nrows"), False
        self._sizes: list[int | None] = []
        vars(self.reader).update({CHUNKS: self, "read": self._read_by_pandas})
        self.reader.handles.created_handles += file.handles.created_handles

    def answer(self, call: Request) -> Any:
        given = next((each for each in (*call.args, *call.kwargs.values()) if each is not None), None)
        size = given if given is not None or call.method == "read" else self.reader.chunksize
        if self._rows_left is not None and call.method != "read":
            size = min(self._rows_left if size is None else size, self._rows_left)
        if size is not None and (type(size) is not int or size < 1) and self._rows_left != 0:
            raise Refused("pandas has its own answer to this size")
        # If this fails, the file is no longer where the script is, and so must not be asked again.
        del vars(self.reader)[CHUNKS]
        if (chunk := self._file.read(size) if size != 0 else None) is None:
            self._has_ended = True
            raise Refused("the file has ended")
        vars(self.reader)[CHUNKS] = self
        self._sizes.append(size)
        self._rows_left = None if self._rows_left is None else max(self._rows_left - len(chunk), 0)
        return chunk

    def _read_by_pandas(self, nrows: int | None = None) -> Any:
        if self._has_ended:
            raise StopIteration
        vars(self.reader).pop(CHUNKS, None)
        del vars(self.reader)["read"]
        for size in self._sizes:
            self.reader.read(size)
        if nrows is not None and self.reader.nrows is not None:
            nrows = min(nrows, self.reader.nrows - self.reader._currow)
        return self.reader.read(nrows)

    @functools.cached_property
    def _second_reader(self) -> Any:
        return self._open()

    def twin(self, call: Request) -> verify.Twin:
        run = functools.partial(getattr(self._second_reader, call.method), *call.args, **call.kwargs)
        return verify.Twin(run, verifying.compare)
