"""Text files, whatever their encoding and line ends, as UTF-8."""

import shutil
from pathlib import Path

from ..errors import InputError

_STRETCH = 1 << 20


def as_utf8(path: Path, name: str, scratch: Path) -> Path:
    """The file itself if it is UTF-8 with line feeds, and otherwise a copy in scratch that is."""
    encoding = _encoding(path, name)
    with path.open("rb") as file:
        if encoding == "utf_8" and b"\r" not in file.read(_STRETCH).replace(b"\r\n", b"")[:-1]:
            return path
    try:
        with path.open(encoding=encoding) as text, (scratch / "text").open("w", encoding="utf-8") as copy:
            shutil.copyfileobj(text, copy)
    except UnicodeError:
        raise mixed_encodings(name) from None
    return scratch / "text"


def decode(data: bytes, name: str) -> str:
    try:
        return data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeError:
        raise mixed_encodings(name) from None


def mixed_encodings(name: str) -> InputError:
    return InputError(f"{name} is not all text in UTF-8, UTF-16 or Windows-1252. Save it as CSV UTF-8.")


def _encoding(path: Path, name: str) -> str:
    """Decided on the first stretch that is not ASCII, since the stretches before it say nothing."""
    with path.open("rb") as file:
        stretches = iter(lambda: file.read(_STRETCH), b"")
        sample = next((raw for raw in stretches if not raw.isascii() or b"\0" in raw), None)
        if sample is None:
            return "utf_8"
        # End between two characters, in UTF-8 and UTF-16 alike.
        while sample[-1] > 127 and (more := file.read(2)):
            sample += more
    from charset_normalizer import from_bytes

    encodings = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
    best = from_bytes(sample, cp_isolation=encodings, threshold=10).best()
    if best is None:
        raise mixed_encodings(name)
    return best.encoding
