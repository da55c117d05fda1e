"""Settings that suit one short run of the command, and would not suit a program that imports us."""

import gc
import io
import os
import signal
import sys
import time
from typing import NoReturn

from ..common.parallel import BLAS_THREADS

_stopped_at: list[float] = []


def prepare() -> None:
    # Collecting cycles during the imports takes a tenth of a small run and frees little.
    gc.disable()
    # Batches have threads of their own. This also makes the last digits the same on any number of cores.
    for name in BLAS_THREADS:
        os.environ.setdefault(name, "1")
    # Jupyter names its own back end to the commands that it starts, and matplotlib fails without it.
    os.environ.pop("MPLBACKEND", None)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _stop)


def show(text: str) -> None:
    """A reader that has left, as head does, is no failure."""
    try:
        print(text, flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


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
