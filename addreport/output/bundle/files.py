"""Which of the files that TeX read are the author's, and what they are called in a flat archive."""

import os
import re
import shutil
import subprocess
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from pathlib import Path

from ...errors import InputError
from ..make import DEPENDENCY_FILE, lists_source
from .source import GROUP, substitute

_PICTURE_ENDINGS = ("", ".pdf", ".png", ".jpg", ".jpeg", ".eps", ".PDF", ".PNG", ".JPG", ".JPEG")
# Commands that name files, with the endings that each may leave out.
_ENDINGS = {
    "includegraphics": _PICTURE_ENDINGS,
    "includepdf": ("", ".pdf"),
    "documentclass": (".cls",),
    "LoadClass": (".cls",),
    "usepackage": (".sty",),
    "RequirePackage": (".sty",),
    "bibliography": (".bib",),
    "addbibresource": ("",),
    "input": (".tex", ""),
}
CONVERTED = "-eps-converted-to.pdf"
FONT_ENDINGS = (".ttf", ".otf", ".ttc")
_REFERENCE = (
    r"\\(?P<command>[A-Za-z]+)(?P<options>\*?\s*(?:\[[^\]]*\]\s*)*)\{(?P<names>[^{}]*)\}"
    r"|\{(?P<path>[^{}\n\\]*/[^{}\n\\]*)\}"
)
_LOOKS_LIKE_A_PATH = re.compile(r"/|\.\w+$")
# A path in these is printed, or is only a key.
_NOT_A_FILE = re.compile(r"text\w*|emph|caption|label|\w*ref|cite\w*")


def own_files(paper: Path, files_read: Iterable[Path]) -> list[Path]:
    """All but those of the TeX installation, by their paths from the paper's folder where TeX used those."""
    absolute = [path for path in files_read if path.is_absolute()]
    # Wherever the kernel's classes lie is an installation too, whatever it is called.
    kernel = {path.parent for path in absolute if path.with_name("latex.ltx").exists()}
    personal = [Path(folder) for folder in _kpsewhich("-var-value=TEXMFHOME").split(os.pathsep) if folder]

    def is_own(path: Path) -> bool:
        if not path.is_absolute() or any(map(path.is_relative_to, personal)):
            return True
        return not (_is_installed(path) or path.parent in kernel)

    own = dict.fromkeys(Path(os.path.normpath(path)) for path in files_read if is_own(path))
    return [path for path in own if (paper.parent / path).is_file() and path != Path(paper.name)]


def _is_installed(path: Path) -> bool:
    return bool(re.search(r"(?i)/\.?(texmf|texlive|miktex|tinytex|fonts/)|\.fmt$", path.as_posix()))


def _kpsewhich(question: str) -> str:
    return _ask("kpsewhich", question)


def _ask(program: str, *question: str) -> str:
    if not shutil.which(program):
        return ""
    return os.fsdecode(subprocess.run([program, *question], capture_output=True).stdout).strip()


def fonts_named(text: str, folder: Path) -> list[Path]:
    """Font files that a publisher's TeX would lack. XeTeX keeps no record of the fonts that it reads."""
    fonts = []
    for name in dict.fromkeys(re.findall(r"(?i)[\w./-]+\.(?:ttf|otf|ttc)\b", text)):
        if (folder / name).is_file():
            fonts.append(Path(os.path.normpath(name)))
        elif "texmf" not in (found := _kpsewhich(name)):
            installed = [found] if found else _ask("fc-list", "--format", "%{file}\n").splitlines()
            fonts += [Path(path) for path in sorted(installed) if Path(path).name == name][:1]
    return fonts


def databases(names: Iterable[str], folder: Path) -> list[Path]:
    wanted = [name.strip().removesuffix(".bib") + ".bib" for name in names]
    places = [name if (folder / name).is_file() else _kpsewhich(name) for name in wanted]
    return [Path(os.path.normpath(place)) for place in places if place]


def refuse_data(files: Iterable[Path], outputs: Iterable[Path]) -> None:
    """outputs are folders that addreport may have written, whose dependency files list the data."""
    lists = [path.read_bytes() for folder in outputs if (path := folder / DEPENDENCY_FILE).is_file()]
    for file in files:
        if any(lists_source(dependencies, file.name) for dependencies in lists):
            raise InputError(
                f"The paper reads {file}, which is the data, and a bundle takes no data. "
                "If you mean to publish it, let the paper read a copy under another name."
            )


def find(name: str, endings: Sequence[str], files: Sequence[Path], folders: Sequence[Path]) -> Path | None:
    """The file that a name means: in the paper's folder, in one of these, or wherever else TeX found it."""
    for ending, folder in product(endings, [Path(), *folders]):
        if (wanted := Path(os.path.normpath(folder / f"{name}{ending}"))) in files:
            return wanted
    for ending in endings if name else ():
        wanted = Path(name + ending)
        matches = [file for file in files if file.parts[-len(wanted.parts) :] == wanted.parts]
        if len(matches) > 1:
            raise InputError(
                f'"{name}" in the paper may mean {matches[0]} or {matches[1]}. Write its folder there too.'
            )
        if matches:
            return matches[0]
    return None


def flat_names(files: Sequence[Path], taken: Sequence[str]) -> dict[Path, str]:
    """Each keeps its name unless another has it too. Case does not count, as on macOS and Windows."""
    uses = Counter(name.casefold() for name in [*taken, *(file.name for file in files)])
    names = {file: file.name for file in files}
    for file in [file for file in files if uses[file.name.casefold()] > 1]:
        folders = [part for part in file.parent.parts if part not in ("..", file.anchor)]
        while names[file].casefold() in uses:
            names[file] = f"{folders.pop() if folders else 'own'}-{names[file]}"
        uses[names[file].casefold()] = 1
    return names


def with_flat_names(text: str, names: Mapping[Path, str]) -> str:
    picture_folders: list[Path] = []

    def take_folders(found: re.Match[str]) -> str:
        picture_folders.extend(map(Path, re.findall(r"\{([^{}]*)\}", found[0])))
        return ""

    def flat(written: str, endings: Sequence[str]) -> str:
        return _flat_name(written.strip().strip('"'), endings, names, picture_folders) or written

    def change(found: re.Match[str]) -> str:
        if found["path"]:
            return "{" + flat(found["path"], ("",)) + "}"
        command, listed = found["command"], found["names"]
        if command in _ENDINGS:
            listed = ",".join(flat(name, _ENDINGS[command]) for name in listed.split(","))
        elif _LOOKS_LIKE_A_PATH.search(listed) and not _NOT_A_FILE.fullmatch(command):
            listed = flat(listed, _PICTURE_ENDINGS)
        return f"\\{command}{found['options']}{{{listed}}}"

    text = substitute(rf"\\graphicspath\s*{GROUP}(?:[ \t]*\n)?", take_folders, text)
    return substitute(_REFERENCE, change, text)


def _flat_name(
    name: str, endings: Sequence[str], names: Mapping[Path, str], folders: Sequence[Path]
) -> str | None:
    """None if the name means no file of the author's."""
    if "#" in name:
        # In a macro of the author's, only the folder is known.
        folder, _, rest = name.rpartition("/")
        return rest if any(file.parent == Path(folder) for file in names) else None
    file = find(name, endings, list(names), folders)
    if file is None:
        return None
    # An EPS figure and its conversion both go along, but the PDF needs nothing of the publisher's TeX.
    if file.suffix == ".eps" and (converted := file.with_name(file.stem + CONVERTED)) in names:
        return names[converted]
    # Classes, packages and \bibliography's databases are always named without their endings.
    return names[file] if "" in endings else Path(names[file]).stem
