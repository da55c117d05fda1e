"""Python code on a second core, which threads cannot give."""

import os
import pickle
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from itertools import islice
from typing import BinaryIO, NoReturn, TypeVar

T = TypeVar("T")
_may_fork: ContextVar[bool] = ContextVar("may_fork", default=False)
_TICKET_BYTES = 2


def enable() -> None:
    """For the command alone, since a program that imports us may have threads that hold locks.

    Windows cannot fork, and on macOS the system's own libraries do not survive it.
    """
    _may_fork.set(sys.platform == "linux" and len(os.sched_getaffinity(0)) > 1)


@contextmanager
def running_ahead(items: Iterator[T]) -> Iterator[Iterator[T]]:
    """The same items, computed ahead by a copy of this process. They must not need polars and its threads.

    Whatever the copy does not deliver is computed here, so an error is raised as it would be without it.
    """
    if not _may_fork.get():
        yield items
        return
    reading, writing = os.pipe()
    with suppress(OSError):  # The system may have no room for a copy.
        if os.fork() == 0:
            os.close(reading)
            _send(items, writing)
    os.close(writing)
    # Closing it ends a copy that is still at work, as soon as that writes.
    with os.fdopen(reading, "rb") as pipe:
        yield _receive(items, pipe)


@contextmanager
def first_come(items: Sequence[T]) -> Iterator[Iterator[T]]:
    """A queue that copies of this process share: each item goes to whichever asks first."""
    reading, writing = os.pipe()
    with os.fdopen(writing, "wb") as pipe:
        pipe.write(b"".join(place.to_bytes(_TICKET_BYTES) for place in range(len(items))))
    with os.fdopen(reading, "rb", buffering=0) as pipe:
        yield (items[int.from_bytes(ticket)] for ticket in iter(lambda: pipe.read(_TICKET_BYTES), b""))


def _send(items: Iterator[T], writing: int) -> NoReturn:
    try:
        with os.fdopen(writing, "wb") as pipe:
            for item in items:
                pickle.dump(item, pipe)
                pipe.flush()
    finally:
        # The files, folders and programs that it shares are the original's to close.
        os._exit(0)


def _receive(items: Iterator[T], pipe: BinaryIO) -> Iterator[T]:
    received = 0
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            yield pickle.load(pipe)
            received += 1
    yield from islice(items, received, None)
