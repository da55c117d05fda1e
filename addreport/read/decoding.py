"""Text files, whatever their encoding and line ends, as UTF-8."""

import codecs
import re
import shutil
from pathlib import Path

from ..errors import InputError

# Other code pages cannot be told from Windows-1252 by a few labels, so they need --encoding.
_LIKELY = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_START_BYTES = 1 << 20
_UTF8_ACCENT = re.compile(rb"\xc3[\xa1-\xbf]")
# DOS editors end a file with Ctrl-Z.
_END_OF_FILE = b"\x1a"


class Decoder:
    """The text of one file. ASCII says nothing of an encoding, so the first other bytes to be read decide."""

    def __init__(self, name: str, encoding: str | None) -> None:
        self._name = name
        self._encoding = encoding and _codec(encoding)
        self._is_given = encoding is not None

    def with_line_feeds(self, path: Path, scratch: Path) -> Path:
        """The file itself if it can be cut at line feeds, and otherwise a copy in scratch that can."""
        with path.open("rb") as file:
            start = file.read(_START_BYTES)
        if b"\0" in start:
            self._encoding = self._encoding or self._detect(start)
        has_bare_returns = b"\r" in start and b"\r" in start.replace(b"\r\n", b"")[:-1]
        if self._encoding in (None, "utf-8") and not has_bare_returns:
            return path
        # Latin-1 maps each byte to itself, which leaves an undecided encoding undecided.
        read_as, write_as = (self._encoding, "utf-8") if self._encoding else ("latin-1", "latin-1")
        copy = scratch / "text"
        try:
            with path.open(encoding=read_as) as text, copy.open("w", encoding=write_as) as target:
                shutil.copyfileobj(text, target)
        except UnicodeError:
            raise self._undecodable() from None
        self._encoding = self._encoding and "utf-8"
        return copy

    def utf8(self, lines: bytes) -> bytes:
        """Whole lines of the file that with_line_feeds returned, which must come in the file's order."""
        lines = lines.removesuffix(_END_OF_FILE)
        if self._encoding == "utf-8" or lines.isascii():
            return lines
        self._encoding = self._encoding or self._detect(lines)
        if self._encoding == "utf-8":
            return lines
        # Two files joined: read as one code page, a group would get two spellings.
        if _UTF8_ACCENT.search(lines):
            raise InputError(
                f"{self._name} mixes UTF-8 with another encoding. Save it as CSV UTF-8 and check its "
                "accents, or give --encoding."
            )
        try:
            return lines.decode(self._encoding).encode()
        except UnicodeError:
            raise self._undecodable() from None

    def text(self, utf8: bytes) -> str:
        try:
            return utf8.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")
        except UnicodeError:
            raise self._undecodable() from None

    def _detect(self, sample: bytes) -> str:
        import chardet

        found = chardet.detect(
            sample.replace(_END_OF_FILE, b" "),
            max_bytes=len(sample),
            include_encodings=_LIKELY,
            no_match_encoding=None,
        )
        if found["encoding"]:
            return _codec(found["encoding"])
        if found["mime_type"] in (None, "application/octet-stream"):
            raise self._undecodable()
        raise InputError(f"{self._name} is not a table: its type is {found['mime_type']}. Give a CSV file.")

    def _undecodable(self) -> InputError:
        if self._is_given:
            return InputError(f"--encoding: {self._name} is not all text in {self._encoding}. Give another.")
        return InputError(
            f"{self._name} is not all text in UTF-8, UTF-16 or Windows-1252. Save it as CSV UTF-8, or name "
            "its encoding with --encoding."
        )


def read_text(path: Path, encoding: str | None, scratch: Path) -> str:
    decoder = Decoder(path.name, encoding)
    return decoder.text(decoder.utf8(decoder.with_line_feeds(path, scratch).read_bytes()))


def _codec(encoding: str) -> str:
    try:
        # Unlike the lookup, this refuses codecs such as "hex", which are not for text.
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(
            f'--encoding: there is no encoding "{encoding}". Give one such as utf-8, cp1252 or mac-roman.'
        ) from None
    return codecs.lookup(encoding).name.removesuffix("-sig")
