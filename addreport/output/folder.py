"""Writing the output: all of it or none, and never over a file that addreport did not write."""

import hashlib
import json
import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

import msgspec

from ..errors import InputError
from .staging import Change, alone_in, commit, stage_in

Writer = Callable[[Path], None]
MANIFEST = ".addreport-files.json"
# For each file, by its path from the folder, the checksums of what addreport may have left there.
Manifest = dict[str, list[str]]
# Past this many bytes, SHA-256 would take a tenth of the run, and a faster checksum is used.
_LARGE = 64 << 20


class OutputFolder:
    def __init__(self, path: Path, inputs: Sequence[Path] = ()) -> None:
        """The inputs of the run are the user's from now on, even if an earlier run wrote them."""
        if path.exists() and not path.is_dir():
            raise InputError(f"--out: {path} is a file. Give a folder.")
        self.path, self._root = path, path.resolve()
        self._inputs = [file for file in inputs if file.is_file()]
        self._manifest: Manifest = {}
        self._is_damaged = False

    def name_of(self, target: Path) -> str:
        place = target.parent.resolve() / target.name
        # On Windows, no relative path leads to another drive.
        is_near = place.drive == self._root.drive
        return Path(os.path.relpath(place, self._root) if is_near else place).as_posix()

    def replace(self, contents: Mapping[str, bytes | Writer], renewed: Collection[str] = ()) -> None:
        """Moves the files in, in the order given, and removes those that an earlier run left over.

        A file that would not change keeps its date, unless it is among the renewed, by whose dates make goes.
        """
        with alone_in(self._root):
            self._read_manifest()
            unchanged = {
                name: [_checksum(self._target(name))]
                for name, content in contents.items()
                if name not in renewed and self._has_already(name, content)
            }
            self._move_in({name: contents[name] for name in contents if name not in unchanged}, unchanged)

    def update(self, contents: Mapping[str, bytes]) -> None:
        """Moves in those that would change, and leaves all else as it is."""
        if all(self._has_already(name, content) for name, content in contents.items()):
            return
        with alone_in(self._root):
            self._read_manifest()
            new = {
                name: content for name, content in contents.items() if not self._has_already(name, content)
            }
            self._move_in(new, {name: known for name, known in self._manifest.items() if name not in new})

    def _read_manifest(self) -> None:
        try:
            self._manifest = msgspec.json.decode((self.path / MANIFEST).read_bytes(), type=Manifest)
        except FileNotFoundError:
            pass
        except (msgspec.DecodeError, UnicodeDecodeError):
            self._is_damaged = True

    def _move_in(self, contents: Mapping[str, bytes | Writer], unchanged: Manifest) -> None:
        root, targets = self._root, {name: self._target(name) for name in contents}
        with ExitStack() as stack:
            # Files are staged beside their targets, because a rename cannot cross file systems.
            folders = sorted({root, *(target.parent for target in targets.values())})
            stages = {folder: stack.enter_context(stage_in(folder)) for folder in folders}
            staged = {name: stages[target.parent] / target.name for name, target in targets.items()}
            written = dict(unchanged)
            for name, content in contents.items():
                written[name] = [_write(content, staged[name])]
                self._check_may_write(name, targets[name], written[name])
            stale, elsewhere = self._left_over(self._manifest.keys() - written.keys())

            # If the process is killed half way, both the old and the new files are on record.
            both = self._manifest | {name: self._manifest.get(name, []) + written[name] for name in written}
            moves = [
                (root / MANIFEST, _save(both, stages[root] / ".during")),
                *((path, None) for path in stale),
                *((targets[name], staged[name]) for name in contents),
                (root / MANIFEST, _save(elsewhere | written, stages[root] / ".after")),
            ]
            commit(
                [
                    Change(target, new, backup=stages.get(target.parent, stages[root]) / f".old-{number}")
                    for number, (target, new) in enumerate(moves)
                ]
            )
        for folder in {path.parent for path in stale}:
            with suppress(OSError):
                folder.rmdir()

    def _target(self, name: str) -> Path:
        return Path(os.path.normpath(self._root / name))

    def _has_already(self, name: str, content: bytes | Writer) -> bool:
        target = self._target(name)
        if not target.is_file() or target.is_symlink() or self._is_input(target):
            return False
        return isinstance(content, bytes) and target.read_bytes() == content

    def _check_may_write(self, name: str, target: Path, checksums: list[str]) -> None:
        shown = os.path.normpath(self.path / name)
        if self._is_input(target):
            raise InputError(f"{shown} is read by this run, and would be overwritten. Write somewhere else.")
        if not os.path.lexists(target) or _holds(target, self._manifest.get(name, []) + checksums):
            return
        if self._is_damaged:
            raise InputError(
                f"{self.path / MANIFEST} is damaged, so {shown} may be yours, and would be overwritten. "
                f"Move or delete what addreport wrote in {self.path}, or write somewhere else."
            )
        story = "was changed after addreport wrote it" if name in self._manifest else "is not addreport's"
        raise InputError(
            f"{shown} {story}, and would be overwritten. Move or delete it, or write somewhere else."
        )

    def _left_over(self, names: Iterable[str]) -> tuple[list[Path], Manifest]:
        """Earlier files to remove, and those outside the folder, which stay and may be asked for again."""
        stale, elsewhere = [], {}
        for name in sorted(names):
            path = self._target(name)
            if not os.path.lexists(path) or self._is_input(path):
                continue
            if self._root not in path.resolve().parents:
                elsewhere[name] = self._manifest[name]
            elif _holds(path, self._manifest[name]):
                stale.append(path)
        return stale, elsewhere

    def _is_input(self, path: Path) -> bool:
        return path.exists() and any(path.samefile(file) for file in self._inputs)


def _write(content: bytes | Writer, path: Path) -> str:
    """Returns the checksum."""
    if isinstance(content, bytes):
        path.write_bytes(content)
        return hashlib.sha256(content).hexdigest()
    content(path)
    return _checksum(path)


def _save(manifest: Manifest, path: Path) -> Path:
    path.write_bytes(json.dumps(manifest, indent=0, sort_keys=True).encode())
    return path


def _holds(path: Path, checksums: list[str]) -> bool:
    if not path.is_file() or path.is_symlink():
        return False
    return _checksum(path) in checksums or _checksum_with_unix_line_ends(path) in checksums


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        if path.stat().st_size <= _LARGE:
            return hashlib.file_digest(file, "sha256").hexdigest()
        from xxhash import xxh3_128

        return hashlib.file_digest(file, xxh3_128).hexdigest()


def _checksum_with_unix_line_ends(path: Path) -> str:
    """Git on Windows changes the line ends of what it checks out, which is no edit."""
    digest = hashlib.sha256()
    with path.open("rb") as file:
        for line in file:
            digest.update(line.replace(b"\r\n", b"\n"))
    return digest.hexdigest()
