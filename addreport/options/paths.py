"""Paths in flags and settings. They are kept with forward slashes, which every system and TeX read."""

import os
import re
from pathlib import Path

from ..errors import InputError

_ESCAPES = {"\b": "b", "\t": "t", "\n": "n", "\f": "f", "\r": "r", "\x1b": "e"}
ABOUT_BACKSLASHES = "Between double quotes, a backslash changes the next letter."


def typed_path(text: str) -> str:
    """Windows types the whole path of a file that is dragged in, which would not move with the project."""
    if os.name != "nt" or not text:
        return text
    path = Path(text)
    return (path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path).as_posix()


def stored_path(text: str, file: Path) -> str:
    """A path of this settings file, which may have been written on Windows, from the current folder."""
    if os.path.lexists(file.parent / text):
        return (file.parent / text).as_posix()
    meant = re.sub(f"[{''.join(_ESCAPES)}]", lambda found: "\\" + _ESCAPES[found[0]], text)
    portable = meant.replace("\\", "/")
    if meant != text:
        raise InputError(f'{file}: "{meant}" is not read as a path. {ABOUT_BACKSLASHES} Write "{portable}".')
    return (file.parent / portable).as_posix()
