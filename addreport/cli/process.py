"""Settings that suit one short run of the command, and would not suit a program that imports us."""

import gc
import importlib.util
import io
import os
import signal
import sys
import time

_UNUSED_PARTS_OF_NUMPY = ("f2py", "testing", "polynomial", "ctypeslib", "fft")
_stopped_at: list[float] = []


def prepare() -> None:
    # Collecting cycles, during the imports and at exit, takes a fifth of a small run and frees little.
    gc.disable()
    # Batches have threads of their own. This also makes the last digits the same on any number of cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Jupyter names its own back end to the commands that it starts, and matplotlib fails without it.
    os.environ.pop("MPLBACKEND", None)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _stop)


def defer_unused_imports() -> None:
    """scipy.special touches every part of numpy, and loading these parts would take a tenth of a small run.

    They load as usual if anything comes to use them.
    """
    import numpy

    for part in _UNUSED_PARTS_OF_NUMPY:
        spec = None if f"numpy.{part}" in sys.modules else importlib.util.find_spec(f"numpy.{part}")
        if spec and spec.loader:
            spec.loader = importlib.util.LazyLoader(spec.loader)
            module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(module)
            setattr(numpy, part, module)


def show(text: str) -> None:
    """A reader that has left, as head does, is no failure."""
    try:
        print(text, flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def was_stopped() -> bool:
    return bool(_stopped_at)


def _stop(*_: object) -> None:
    """A signal right after another must not cut short the clearing up."""
    if not _stopped_at or time.monotonic() - _stopped_at[-1] > 1:
        _stopped_at.append(time.monotonic())
        raise KeyboardInterrupt
