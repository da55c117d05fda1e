"""Scratch folders beside the output, and moving their files into place all at once or not at all."""

import os
import re
import shutil
import signal
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from ..common.signals import STOP_SIGNALS
from ..errors import InputError

_STAGE_NAME = re.compile(r"\.addreport-[a-z0-9_]{8}")
# A run holds this file locked for as long as it uses the stage. The system unlocks it if the run dies.
_LOCK = ".lock"
_FOLDER_LOCK, _STARTING_LOCK = ".addreport-lock", ".addreport-start"


class Change(NamedTuple):
    target: Path
    new: Path | None  # None removes the target.
    backup: Path


@contextmanager
def alone_in(folder: Path) -> Iterator[None]:
    """Waits until no other run is writing in this folder."""
    with _made(folder), _locked(folder / _FOLDER_LOCK):
        yield


@contextmanager
def stage_in(folder: Path) -> Iterator[Path]:
    """A scratch folder inside this one."""
    stage = folder / f".addreport-{os.urandom(4).hex()}"
    with _made(folder), ExitStack() as in_use:
        in_use.callback(shutil.rmtree, stage, ignore_errors=True)
        # Until it is locked, a new stage would look abandoned to another run.
        with _locked(folder / _STARTING_LOCK):
            # Not tempfile's: on Windows, the files would keep its owner-only permissions after the move.
            stage.mkdir()
            in_use.enter_context(_locked(stage / _LOCK))
            _remove_abandoned_stages(beside=stage)
        yield stage


@contextmanager
def _made(folder: Path) -> Iterator[None]:
    """Folders that had to be made go again if they end up empty."""
    made = [path for path in (folder, *folder.parents) if not path.exists()]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    finally:
        for path in made:
            with suppress(OSError):
                path.rmdir()


@contextmanager
def _locked(file: Path) -> Iterator[None]:
    lock = FileLock(file)
    with suppress(OSError):  # Some network drives have no locks.
        lock.acquire()
    try:
        yield
    finally:
        # Before the release, so that a run that is waiting takes a new file, and not one that then vanishes.
        with suppress(OSError):
            file.unlink()
        lock.release()


def _remove_abandoned_stages(beside: Path) -> None:
    for stage in beside.parent.glob(".addreport-*"):
        if stage != beside and _STAGE_NAME.fullmatch(stage.name) and not stage.is_symlink():
            with suppress(OSError, Timeout):
                with FileLock(stage / _LOCK, blocking=False):
                    pass
                shutil.rmtree(stage)


def write_all(contents: Mapping[Path, bytes]) -> None:
    """All of these files, or none."""
    with ExitStack() as stack:
        folders = sorted({path.parent for path in contents})
        stages = {folder: stack.enter_context(stage_in(folder)) for folder in folders}
        changes = []
        for number, (path, content) in enumerate(contents.items()):
            new = stages[path.parent] / str(number)
            new.write_bytes(content)
            changes.append(Change(path, new, backup=new.with_suffix(".old")))
        commit(changes)


def commit(changes: Sequence[Change]) -> None:
    """Makes the changes in order. If one fails, as on a file that a viewer holds, the others are undone."""
    done: list[Change] = []
    with _uninterrupted():
        for change in changes:
            try:
                _make(change)
            except OSError as error:
                outcome = (
                    "Nothing was changed."
                    if _undo(done)
                    else "Other files could not be put back, so the folder holds parts of two runs."
                )
                raise InputError(
                    f"{change.target} cannot be replaced: {error.strerror or error}. "
                    f"If a program has it open, close it, and run again. {outcome}"
                ) from error
            done.append(change)


def _make(change: Change) -> None:
    if change.new is None:
        change.target.replace(change.backup)
        return
    if change.target.exists():
        _back_up(change.target, change.backup)
    change.new.replace(change.target)


def _back_up(file: Path, backup: Path) -> None:
    if os.name == "nt":
        # Windows would not let us remove a link to a file that is open, or a copy that is read-only.
        shutil.copyfile(file, backup)
        os.utime(backup, ns=(file.stat().st_atime_ns, file.stat().st_mtime_ns))
        return
    try:
        os.link(file, backup)
    except OSError:  # Memory sticks and some network drives have no hard links.
        shutil.copy2(file, backup)


def _undo(done: Sequence[Change]) -> bool:
    try:
        for change in reversed(done):
            if change.backup.exists():
                change.backup.replace(change.target)
            else:
                change.target.unlink()
    except OSError:
        return False
    return True


@contextmanager
def _uninterrupted() -> Iterator[None]:
    """Holds back Ctrl-C, a polite kill and a hang-up until the block ends."""
    numbers = STOP_SIGNALS if threading.current_thread() is threading.main_thread() else ()
    caught: list[int] = []
    before = {number: signal.signal(number, lambda number, _: caught.append(number)) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
        for received in caught:
            signal.raise_signal(received)
