"""Python code on a second core, which threads cannot give."""

import os
import pickle
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from contextvars import ContextVar
from typing import BinaryIO, TypeVar

T = TypeVar("T")
_may_fork: ContextVar[bool] = ContextVar("may_fork", default=False)
_TICKET_BYTES = 2


def enable() -> None:
    """For the command alone, since a program that imports us may have threads that hold locks.

    Windows cannot fork, and on macOS the system's own libraries do not survive it.
    """
    _may_fork.set(sys.platform == "linux" and len(os.sched_getaffinity(0)) > 1)


def share_out(jobs: Sequence[Callable[[], T]], first: Callable[[], object] | None = None) -> list[T]:
    """The result of each job, done by this process or by a copy of it, whichever is free.

    Jobs must not need polars and its threads, and what they change is lost with the copy. first is work
    for this process alone. Whatever the copy does not deliver is done here, so an error is raised as usual.
    """
    done: dict[int, T] = {}
    with _tickets(len(jobs)) as tickets, _from_a_copy(jobs, tickets) as delivery:
        if first:
            first()
        done |= _take_turns(jobs, tickets)
        with suppress(EOFError, pickle.UnpicklingError):
            done |= pickle.load(delivery)
    return [done[place] if place in done else job() for place, job in enumerate(jobs)]


def _tickets(count: int) -> BinaryIO:
    """A pipe is a queue that processes share: each number goes to whichever reads first."""
    reading, writing = os.pipe()
    with os.fdopen(writing, "wb") as pipe:
        pipe.write(b"".join(place.to_bytes(_TICKET_BYTES) for place in range(count)))
    return os.fdopen(reading, "rb", buffering=0)


def _take_turns(jobs: Sequence[Callable[[], T]], tickets: BinaryIO) -> dict[int, T]:
    places = map(int.from_bytes, iter(lambda: tickets.read(_TICKET_BYTES), b""))
    return {place: jobs[place]() for place in places}


def _from_a_copy(jobs: Sequence[Callable[[], T]], tickets: BinaryIO) -> BinaryIO:
    reading, writing = os.pipe()
    with suppress(OSError):  # The system may have no room for a copy.
        if _may_fork.get() and os.fork() == 0:
            try:
                os.close(reading)
                with os.fdopen(writing, "wb") as pipe:
                    pickle.dump(_take_turns(jobs, tickets), pipe)
            finally:
                # The files, folders and programs that it shares are the original's to close.
                os._exit(0)
    os.close(writing)
    return os.fdopen(reading, "rb")
