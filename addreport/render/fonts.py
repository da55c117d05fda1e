"""Finding an installed font for characters that TeX's own fonts lack."""

import re
import shutil
import subprocess
from functools import cache
from pathlib import Path
from typing import NamedTuple

# Serif faces first, to sit well beside Latin Modern.
_PREFERRED = ("DejaVu Serif", "Noto Serif", "DejaVu Sans", "Noto Sans")
_FILE_NAME = re.compile(r"(?i)[A-Z0-9 ._\[\],-]+\.(ttf|otf|ttc)")


class Font(NamedTuple):
    family: str
    file: Path
    # Its place in a collection.
    number: int = 0

    @property
    def face(self) -> str:
        """As TeX finds it by file name."""
        return f"{self.file.name}:{self.number}" if self.number else self.file.name


@cache
def font_with(characters: frozenset[str]) -> Font | None:
    if not shutil.which("fc-list"):
        return None
    codes = " ".join(f"{ord(char):x}" for char in sorted(characters))
    pattern = f":charset={codes}:outline=true:color=false:slant=0"
    listed = subprocess.run(
        ["fc-list", "--format", "%{family[0]}\t%{weight}\t%{width}\t%{file}\t%{index}\n", pattern],
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    faces = [line.split("\t") for line in listed.stdout.splitlines()]
    usable = [
        (weight != "80" or width not in ("100", ""), _rank(family), family, Path(file), int(number))
        for family, weight, width, file, number in faces
        # The names of the family and the file go into LaTeX as they are.
        if re.fullmatch(r"[A-Za-z0-9 -]+", family) and _FILE_NAME.fullmatch(Path(file).name)
        if "LastResort" not in family.replace(" ", "")
    ]
    return Font(*min(usable)[2:]) if usable else None


def _rank(family: str) -> int:
    return next((i for i, name in enumerate(_PREFERRED) if family.startswith(name)), len(_PREFERRED))
