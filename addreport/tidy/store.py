"""Keeps parsed rows for later passes: in memory while they are few, then in a temporary file."""

import io
import pickle
import tempfile
import threading
import weakref
from typing import IO, Any, Generic, NamedTuple, TypeVar, cast

import numpy as np
import polars as pl
from numpy.typing import NDArray

T = TypeVar("T")
_MEMORY_BYTES = 32 << 20
# What polars takes for a short text.
_CELL_BYTES = 16
# In bytes. numpy is slow on numbers that do not start at a multiple of their size.
_ALIGNMENT = 64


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

    def keep_array(self, array: NDArray[Any]) -> "Kept[NDArray[Any]]":
        return self.keep(array, array.nbytes)

    def keep_cells(self, cells: pl.Series) -> "Kept[pl.Series]":
        return self.keep(cells, _CELL_BYTES * len(cells))


class _Place(NamedTuple):
    offset: int
    # For an array, whose bytes are mapped from the file and not copied. Anything else is pickled.
    layout: "tuple[np.dtype[Any], tuple[int, ...]] | None"


class Kept(Generic[T]):
    def __init__(self, content: T | _Place, spill: "_Spill | None") -> None:
        self._content, self._spill = content, spill

    def get(self) -> T:
        return cast(T, self._spill.read(cast(_Place, self._content)) if self._spill else self._content)

    def __reduce__(self) -> tuple[object, ...]:
        return Kept, (self.get(), None)


class _Spill:
    def __init__(self) -> None:
        self._file: IO[bytes] = tempfile.TemporaryFile()  # noqa: SIM115 (lives as long as the rows do)
        self._lock = threading.Lock()
        weakref.finalize(self, self._file.close)

    def write(self, value: object) -> _Place:
        end = self._file.seek(0, io.SEEK_END)
        offset, layout = self._file.seek(end + -end % _ALIGNMENT), None
        try:
            if isinstance(value, np.ndarray) and value.size:
                layout = (value.dtype, value.shape)
                self._file.write(np.ascontiguousarray(value).data)
            else:
                pickle.dump(value, self._file, protocol=5)
            self._file.flush()
        except OSError as error:
            place = f"{tempfile.gettempdir()} (TMPDIR names another folder)"
            raise OSError(error.errno, error.strerror, place) from None
        return _Place(offset, layout)

    def read(self, place: _Place) -> object:
        with self._lock:
            if place.layout:
                kind, shape = place.layout
                return np.asarray(np.memmap(self._file, kind, "r", place.offset, shape))
            self._file.seek(place.offset)
            return pickle.load(self._file)
