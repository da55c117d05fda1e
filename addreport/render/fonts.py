"""Finding an installed font for characters that TeX's own fonts lack."""

import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

# Serif faces first, to sit well beside Latin Modern.
_PREFERRED = ("DejaVu Serif", "Noto Serif", "DejaVu Sans", "Noto Sans")
_REGULAR = ("Regular", "Book", "Roman")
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
    codes = set(map(ord, characters))
    return next((font for font in _installed() if codes <= _codes_in(font)), None)


@cache
def _installed() -> list[Font]:
    """The upright outline fonts, best first. Matplotlib's own list would lack one that was just installed."""
    from .matplotlib_import import font_manager, ft2font

    ranked = []
    for file in map(Path, font_manager.findSystemFonts()):
        # FreeType cannot read every file that is called a font.
        with suppress(OSError, RuntimeError):
            for number in range(ft2font.FT2Font(file).num_faces):
                face = ft2font.FT2Font(file, face_index=number)
                font = Font(face.family_name, file, number)
                is_slanted = ft2font.StyleFlags.ITALIC in face.style_flags
                is_plain = face.scalable and not is_slanted and ft2font.FaceFlags.COLOR not in face.face_flags
                if is_plain and _can_be_named(font):
                    ranked.append((face.style_name not in _REGULAR, _rank(font.family), font))
    return [font for _, _, font in sorted(ranked)]


@cache
def _codes_in(font: Font) -> frozenset[int]:
    from .matplotlib_import import ft2font

    return frozenset(ft2font.FT2Font(font.file, face_index=font.number).get_charmap())


def _can_be_named(font: Font) -> bool:
    """The names of the family and the file go into LaTeX as they are. Last Resort has only placeholders."""
    is_safe = re.fullmatch(r"[A-Za-z0-9 -]+", font.family) and _FILE_NAME.fullmatch(font.file.name)
    return bool(is_safe) and "LastResort" not in font.family.replace(" ", "")


def _rank(family: str) -> int:
    return next((i for i, name in enumerate(_PREFERRED) if family.startswith(name)), len(_PREFERRED))
