"""One source in place of a paper and the files that it inputs.

Only files that TeX read are written in, and an included chapter keeps its page breaks.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from .files import find
from .source import read, substitute, without_comments

# The lines around the text of a preamble.tex or values.tex. No other comment survives flattening.
DEFINITIONS_START, DEFINITIONS_END = "%% addreport's definitions\n", "%% end of addreport's definitions\n"
_DEFINITION_FILES = ("preamble.tex", "values.tex")
_INPUT = (
    r"(?:\\(?P<command>input|include|subfile|(?:sub)?(?:import|inputfrom|includefrom)\*?)\s*"
    r"\{(?P<first>[^{}#\\]*)\}(?:(?<=/\})\{(?P<second>[^{}#\\]*)\})?|\\input[ \t]+(?P<bare>[\w./-]+) ?)"
    r"(?P<rest>[ \t]*\n)?"
)


class Flattener:
    def __init__(self, paper: Path, files: Sequence[Path]) -> None:
        """files are the author's own that TeX read, by their paths from the paper's folder."""
        self._folder, self._files = paper.parent, files
        self._open: list[Path] = []
        self.written_in: set[Path] = set()

    def flatten(self, file: Path) -> str:
        self._open.append(file)
        text = substitute(_INPUT, self._write_in, self._own_text(file))
        self._open.pop()
        return text

    def _own_text(self, file: Path) -> str:
        source = read(self._folder / file)
        text = without_comments(source).removesuffix("\n") + "\n"
        text = re.split(r"(?m)^[ \t]*\\endinput\b", text)[0]
        if file.name in _DEFINITION_FILES and "addreport" in source.partition("\n")[0]:
            return f"{DEFINITIONS_START}{text}{DEFINITIONS_END}"
        # A fragment finds its images beside itself.
        folder = "".join(f"{part}/" for part in file.parent.parts)
        return re.sub(r"\{\\addreportfolder\b\s*", lambda _: "{" + folder, text)

    def _write_in(self, found: re.Match[str]) -> str:
        name = (found["bare"] or found["first"] + (found["second"] or "")).strip().strip('"')
        # The import package also looks beside the file in hand.
        file = find(name, (".tex", ""), self._files, folders=[self._open[-1].parent])
        if file is None or file in self._open:
            return found[0]
        self.written_in.add(file)
        text, command = self.flatten(file), found["command"] or ""
        if command == "subfile":
            text = text.partition("\\begin{document}")[2].rpartition("\\end{document}")[0]
        if "include" in command:
            text = f"\\clearpage\n{text}\\clearpage\n"
        return _fitted(text, found)


def _fitted(text: str, place: re.Match[str]) -> str:
    """A file starts and ends at the ends of lines, and must add no space or paragraph in its new place."""
    before = place.string[: place.start()].rpartition("\n")[2]
    space_follows = place["rest"] or place.string[place.end() :].startswith((" ", "\t"))
    if space_follows:
        text = re.sub(r"(?<![\\\n])%\n\Z", "\n", text)
    return f"%\n{text}" if before.strip() else text
