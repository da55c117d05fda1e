"""Keeps parsed rows for later passes: in memory while they are few, then in a temporary file."""

import pickle
import tempfile
import threading
import weakref
from typing import IO, Generic, TypeVar, cast

T = TypeVar("T")
_MEMORY_BYTES = 32 << 20


class Store:
    def __init__(self, *, in_memory: bool) -> None:
        self._room = float("inf") if in_memory else _MEMORY_BYTES
        self._spill: _Spill | None = None

    def keep(self, value: T, size: int) -> "Kept[T]":
        self._room -= size
        if self._room >= 0:
            return Kept(value, None)
        self._spill = self._spill or _Spill()
        return Kept(self._spill.write(value), self._spill)


class Kept(Generic[T]):
    def __init__(self, content: T | int, spill: "_Spill | None") -> None:
        self._content, self._spill = content, spill

    def get(self) -> T:
        return cast(T, self._spill.read(cast(int, self._content)) if self._spill else self._content)

    def __reduce__(self) -> tuple[object, ...]:
        return Kept, (self.get(), None)


class _Spill:
    def __init__(self) -> None:
        self._file: IO[bytes] = tempfile.TemporaryFile()  # noqa: SIM115 (lives as long as the rows do)
        self._lock = threading.Lock()
        weakref.finalize(self, self._file.close)

    def write(self, value: object) -> int:
        offset = self._file.seek(0, 2)
        try:
            pickle.dump(value, self._file, protocol=5)
            self._file.flush()
        except OSError as error:
            place = f"{tempfile.gettempdir()} (TMPDIR names another folder)"
            raise OSError(error.errno, error.strerror, place) from None
        return offset

    def read(self, offset: int) -> object:
        with self._lock:
            self._file.seek(offset)
            return pickle.load(self._file)
