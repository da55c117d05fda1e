"""Settings that suit one short run of the command, and would not suit a program that imports us."""

import atexit
import gc
import importlib.util
import io
import os
import signal
import sys
import time
from typing import NoReturn

from ..common import forking
from ..common.parallel import BLAS_THREADS

_COMPILED = "scipy.special._ufuncs"
_stopped_at: list[float] = []


def prepare() -> None:
    # Collecting cycles during the imports takes a tenth of a small run and frees little.
    gc.disable()
    # Batches have threads of their own. This also makes the last digits the same on any number of cores.
    for name in BLAS_THREADS:
        os.environ.setdefault(name, "1")
    forking.enable()
    # Jupyter names its own back end to the commands that it starts, and matplotlib fails without it.
    os.environ.pop("MPLBACKEND", None)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _stop)


def load_bare_distributions() -> None:
    """Takes the compiled functions of scipy.special without the layer that adapts them to other array types.

    That layer takes a fifth of a small run to load. It loads as usual if another name is asked for.
    """
    spec = None if "scipy.special" in sys.modules else importlib.util.find_spec("scipy.special")
    if not (spec and (loader := spec.loader)):
        return
    package = sys.modules[spec.name] = importlib.util.module_from_spec(spec)

    def from_whole_package(name: str) -> object:
        del package.__getattr__
        loader.exec_module(package)
        return getattr(package, name)

    if importlib.util.find_spec(_COMPILED):
        compiled = importlib.import_module(_COMPILED)
        vars(package).update({name: getattr(compiled, name) for name in compiled.__all__})
    vars(package)["__getattr__"] = from_whole_package


def show(text: str) -> None:
    """A reader that has left, as head does, is no failure."""
    try:
        print(text, flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def leave(status: int) -> NoReturn:
    """As sys.exit, but the system takes the memory back at once, and not object by object."""
    atexit._run_exitfuncs()
    sys.stderr.flush()
    os._exit(status)


def was_stopped() -> bool:
    return bool(_stopped_at)


def _stop(*_: object) -> None:
    """A signal right after another must not cut short the clearing up."""
    if not _stopped_at or time.monotonic() - _stopped_at[-1] > 1:
        _stopped_at.append(time.monotonic())
        raise KeyboardInterrupt
