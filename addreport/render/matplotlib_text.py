"""Text and fonts for matplotlib."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from ..document.inline import Inline, Maths, Text, UserLatex, plain
from ..document.numbers import Format
from ..errors import InputError
from ..figures.model import Layout
from .fonts import font_with
from .matplotlib_import import font_manager, mathtext
from .styled_text import Run

# Matplotlib ships STIX, which has the widths of Times and is narrower than Latin Modern, and DejaVu.
_SERIF, _FALLBACKS = "STIXGeneral", ("DejaVu Serif", "DejaVu Sans")
_WITH_HELVETICA_WIDTHS = ("Arial", "Liberation Sans", "Helvetica")
# DejaVu Sans fits the room of Helvetica at this share of the size.
_NARROWED = 0.87
_IN_MATHS = {char: f"\\{char}" for char in " #$%_{}"} | {"\\": "\\backslash ", "-": "\u2010", "'": "’"}


class Lettering:
    def __init__(self, layout: Layout) -> None:
        self._notation, self._scale, self._families = layout.notation, 1.0, [_SERIF, *_FALLBACKS]
        self._maths = "stixsans" if layout.font == "sans" else "stix"
        if layout.font == "sans":
            installed = set(font_manager.get_font_names())
            like_helvetica = [name for name in _WITH_HELVETICA_WIDTHS if name in installed]
            self._families = [*like_helvetica[:1], "DejaVu Sans"]
            self._scale = 1 if like_helvetica else _NARROWED
        for line in _lines(layout):
            self._add_font_for(plain(line, self._notation))

    def _add_font_for(self, string: str) -> None:
        if string.isascii():
            return
        files = [font_manager.findfont(font_manager.FontProperties(family=[name])) for name in self._families]
        faces = [font_manager.get_font(file) for file in files]
        missing = frozenset(c for c in string if not any(face.get_char_index(ord(c)) for face in faces))
        if not missing:
            return
        if not (font := font_with(missing)):
            raise InputError(
                f'No installed font has "{min(missing)}" in "{string}". Install one, such as the Noto fonts, '
                "or change the label (--variable-names, --group-names, --id)."
            )
        font_manager.fontManager.addfont(font.file)
        self._families.append(font.family)

    def font(self, size: float, bold: bool = False) -> dict[str, Any]:
        """Properties of a matplotlib Text."""
        weight = "bold" if bold else "normal"
        size *= self._scale
        return {"family": self._families, "size": size, "weight": weight, "math_fontfamily": self._maths}

    def tick(self, value: float, _: int | None, decimals: int) -> str:
        return self._notation.spell(value, Format("fixed", decimals))

    def spell(self, lines: Sequence[Text]) -> str:
        return "\n".join("".join(map(self._part, line)) for line in lines)

    def _part(self, part: Inline) -> str:
        if isinstance(part, UserLatex):
            return _from_latex(part.source)
        spelt = plain((part,), self._notation)
        return f"${spelt}$" if isinstance(part, Maths) else spelt.replace("$", "\\$")


def _lines(layout: Layout) -> Iterable[Text]:
    for chart in layout.charts:
        x, y = chart.frame.x, chart.frame.y
        yield from (x.title, y.title, *chart.heading)
        yield from (line for tick in (*x.ticks, *y.ticks) for line in tick.lines)
        yield from (line for label in chart.labels for line in label.lines)
    yield from (line for key in layout.legend.keys for line in key.lines)
    yield from layout.footnote


def _from_latex(source: str) -> str:
    """Plain maths as it is, and anything else, such as italics or scripts in text, run by run."""
    if not re.search(r"[\\{}~]", "".join(source.split("$")[0::2])):
        with suppress(ValueError):
            mathtext.MathTextParser("path").parse(source)
            return source
    from .user_latex import latex_runs

    return "".join(map(_styled, latex_runs(source, Run())))


def _styled(run: Run) -> str:
    if not run.text.strip() or run == Run(run.text):
        return run.text.replace("$", "\\$")
    style = ("bf" if run.bold else "") + ("it" if run.italic else "") or "regular"
    # Braces stop a sign from being spaced as an operator.
    letters = "".join(_IN_MATHS.get(char, char if char.isalnum() else f"{{{char}}}") for char in run.text)
    script = {"normal": "", "raised": "{}^", "lowered": "{}_"}[run.position]
    return f"${script}{{\\math{style}{{{letters}}}}}$"
