"""Settings that suit one short run of the command, and would not suit a program that imports us."""

import errno
import gc
import io
import os
import signal
import sys
import time
from typing import NoReturn, TextIO

from ..common.parallel import BLAS_THREADS
from ..common.signals import STOP_SIGNALS

# Windows calls a write to a closed pipe an invalid argument.
_READER_LEFT = (errno.EPIPE, errno.EINVAL)
_stopped_at: list[float] = []


def prepare() -> None:
    # Collecting cycles during the imports takes a tenth of a small run and frees little.
    gc.disable()
    # Batches have threads of their own. This also makes the last digits the same on any number of cores.
    for name in BLAS_THREADS:
        os.environ.setdefault(name, "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    for number in STOP_SIGNALS:
        # One that is ignored, as a hang-up is under nohup, stays so.
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, _stop)


def show(text: str) -> None:
    """The work is done by now, so a failure to print undoes nothing. A reader may leave, as head does."""
    error = _print(text, sys.stdout)
    if error and error.errno not in _READER_LEFT:
        complain(f"the work is done, but standard output cannot be written: {error.strerror or error}.")


def complain(message: str) -> None:
    _print(f"addreport: {message}", sys.stderr)


def _print(text: str, stream: TextIO) -> OSError | None:
    try:
        print(text, file=stream, flush=True)
    except OSError as error:
        # Or Python would try again on its way out, and fail aloud.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        return error
    return None


def leave(status: int) -> NoReturn:
    # Python would search every object for cycles on its way out.
    gc.freeze()
    sys.exit(status)


def was_stopped() -> bool:
    return bool(_stopped_at)


def _stop(*_: object) -> None:
    """A signal right after another must not cut short the clearing up."""
    if not _stopped_at or time.monotonic() - _stopped_at[-1] > 1:
        _stopped_at.append(time.monotonic())
        raise KeyboardInterrupt
