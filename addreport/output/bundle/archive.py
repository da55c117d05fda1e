"""The zip file, which replaces only an archive that addreport wrote and nobody has changed."""

import hashlib
import io
import os
import zipfile
from collections.abc import Mapping
from pathlib import Path

from ...errors import InputError


def zipped(contents: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in contents.items():
            # A bare ZipInfo has a fixed date, so the same paper gives the same archive.
            member = zipfile.ZipInfo(name)
            member.external_attr = 0o100644 << 16  # An ordinary file that all may read.
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
        archive.comment = _seal(archive)
    return buffer.getvalue()


def check_may_write(target: Path) -> None:
    if target.suffix.lower() != ".zip":
        raise InputError(f"--out: {target} must end in .zip.")
    if os.path.lexists(target) and not _is_sealed(target):
        raise InputError(
            f"{target} is not as addreport wrote it, and would be overwritten. "
            "Move or delete it, or give another --out."
        )


def _seal(archive: zipfile.ZipFile) -> bytes:
    members = ascii([(member.filename, member.CRC) for member in archive.infolist()])
    return f"addreport {hashlib.sha256(members.encode()).hexdigest()[:16]}".encode()


def _is_sealed(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.comment == _seal(archive)
    except (OSError, zipfile.BadZipFile):
        return False
