"""Which file a name in the paper means, and what the file is called in an archive without folders."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from ..engine import ask
from .original import CONVERTED, Original, normalised
from .syntax import Argument, Call, Edit, argument_at, call_at, calls, edited, with_its_line
from .tokens import Token, Tokens, typed

LATEX, FONT_ENDINGS = (".tex", ""), (".ttf", ".otf", ".ttc")
PICTURE = ("", ".pdf", ".png", ".jpg", ".jpeg", ".eps", ".PDF", ".PNG", ".JPG", ".JPEG")
# These take a folder and then a file in it.
IMPORTS = ("import", "subimport", "inputfrom", "subinputfrom", "includefrom", "subincludefrom")
INPUTS = ("input", "include", "subfile", "subfileinclude", *IMPORTS)
# Commands that name files, with the endings that each may add.
ENDINGS = {
    **dict.fromkeys(("input", "subfile", "InputIfFileExists", "IfFileExists", *IMPORTS), LATEX),
    **dict.fromkeys(("include", "includeonly", "subfileinclude", "includestandalone"), (".tex",)),
    **dict.fromkeys(("includegraphics", "includepdf"), PICTURE),
    **dict.fromkeys(("documentclass", "LoadClass", "LoadClassWithOptions"), (".cls",)),
    **dict.fromkeys(("usepackage", "RequirePackage", "RequirePackageWithOptions"), (".sty",)),
    "bibliography": (".bib", ""),
    "addbibresource": ("",),
}
_LOOKS_LIKE_A_PATH = re.compile(r"/|\.\w+$")
# A path in these is printed, or is only a key.
_NOT_A_FILE = re.compile(r"text\w*|emph|caption|label|\w*ref|cite\w*|url|path|nolinkurl")
# arXiv also allows commas and equals signs, but they would split a name in a list of options.
_REFUSED_CHARACTERS = re.compile(r"[^A-Za-z0-9_+.-]+")


class Finder:
    """One name may mean several files, so where there is a choice, TeX's record of its uses decides."""

    def __init__(self, original: Original, files: Collection[Path]) -> None:
        self._folder, self._files, self._uses = original.folder, files, list(original.uses)

    def matches(self, name: str, endings: Sequence[str]) -> list[Path]:
        found = []
        for wanted in normalised(name.replace('"', "") + ending for ending in endings if name.strip("./")):
            tail = tuple(part for part in wanted.parts if part != "..")
            found += [file for file in self._files if file.parts[-len(tail) :] == tail]
        return found

    def find(self, name: str, endings: Sequence[str], place: Token) -> Path | None:
        """Asked in the order in which the paper is read. place is the last token of the command."""
        matches = self.matches(name, endings)
        if len(matches) < 2:
            return next(iter(matches), None)
        for use in self._uses:
            if use.holder == place.file and use.line >= place.line and use.file in matches:
                # A later line means that TeX read on to the end of an argument, or never came here.
                if use.line == place.line:
                    self._uses.remove(use)
                return use.file
        spelt = normalised(
            folder / (name + ending) for folder in (place.file.parent, Path()) for ending in endings
        )
        return next((file for file in spelt if file in matches), matches[0])

    def is_folder(self, name: str) -> bool:
        tail = tuple(part for part in Path(name).parts if part != "..")
        return bool(tail) and any(file.parent.parts[-len(tail) :] == tail for file in self._files)


def safe_name(name: str) -> str:
    """As arXiv takes it."""
    bare = "".join(char for char in unicodedata.normalize("NFKD", name) if not unicodedata.combining(char))
    stem, dot, ending = bare.rpartition(".") if "." in bare else (bare, "", "")
    stem = _REFUSED_CHARACTERS.sub("-", stem).strip("-.") or "file"
    return stem + dot + _REFUSED_CHARACTERS.sub("", ending)


def flat_names(files: Sequence[Path], taken: Collection[str]) -> dict[Path, str]:
    """Each keeps its name unless another has it too. Case does not count, as on macOS and Windows."""
    names = {file: safe_name(file.name.replace(CONVERTED, ".pdf")) for file in files}
    uses = Counter(name.casefold() for name in [*taken, *names.values()])
    for file in [file for file in files if uses[names[file].casefold()] > 1]:
        folders = [part for part in file.parent.parts if part not in ("..", file.anchor)]
        while names[file].casefold() in uses:
            names[file] = safe_name(f"{folders.pop() if folders else 'own'}-{names[file]}")
        uses[names[file].casefold()] = 1
    return names


def fonts_named(tokens: Tokens, folder: Path) -> list[Path]:
    """Font files that a publisher's TeX would lack. XeTeX keeps no record of the fonts that it reads."""
    words = " ".join(token.text for token in tokens if token.kind == "word")
    fonts = []
    for name in dict.fromkeys(re.findall(r"(?i)[\w./-]+\.(?:ttf|otf|ttc)\b", words)):
        places = [Path(name), *(Path(path, name) for path in re.findall(r"[\w./-]+/(?![\w.])", words))]
        if own := [place for place in places if (folder / place).is_file()]:
            fonts.append(own[0])
        elif "texmf" not in (found := ask("kpsewhich", name)):
            installed = [found] if found else ask("fc-list", "--format", "%{file}\n").splitlines()
            fonts += [Path(path) for path in sorted(installed) if Path(path).name == name][:1]
    return normalised(fonts)


class Renamer:
    def __init__(self, original: Original, names: Mapping[Path, str]) -> None:
        self._names, self._finder = names, Finder(original, names)

    def renamed(self, tokens: Tokens) -> Tokens:
        searched = [
            Edit(*with_its_line(tokens, c.start, c.end), []) for c in calls(tokens, ("graphicspath",))
        ]
        return edited(tokens, [*searched, *self._edits(tokens)])

    def _edits(self, tokens: Tokens) -> Iterator[Edit]:
        done = 0
        for index, token in enumerate(tokens):
            if index < done:
                continue
            if token.name in ENDINGS:
                call = call_at(tokens, index, 2 if token.name in IMPORTS else 1)
                yield from self._in_call(call, tokens[call.end - 1])
                done = call.end
            elif _NOT_A_FILE.fullmatch(token.name):
                done = (
                    call_at(tokens, index, 1).required[0].start if call_at(tokens, index, 1).required else 0
                )
            elif argument := argument_at(tokens, index):
                yield from self._in_other_argument(argument, token)

    def _in_call(self, call: Call, place: Token) -> Iterator[Edit]:
        if not call.required:
            return
        *folder, last = call.required
        if not _is_literal(last):
            yield from self._without_folder(last)
            return
        endings, start = ENDINGS[call.name], "".join(argument.text.rstrip("/") + "/" for argument in folder)
        names = [last.text] if self._finder.matches(start + last.text, endings) else last.text.split(",")
        flat = [self._flat(start + name.strip(), endings, place) for name in names]
        if any(flat):
            yield from (Edit(argument.start, argument.end, typed("./", place)) for argument in folder)
            listed = ",".join(new or old for new, old in zip(flat, names, strict=True))
            yield Edit(last.start, last.end, typed(listed, place))

    def _in_other_argument(self, argument: Argument, place: Token) -> Iterator[Edit]:
        """Any package may have a command or a key that takes a file or a folder."""
        if not _is_literal(argument):
            yield from self._without_folder(argument)
            return
        pieces = re.split(r"(\s*[,=]\s*)", argument.text)
        flat = [self._flat_path(piece, place) or piece for piece in pieces]
        if flat != pieces:
            yield Edit(argument.start, argument.end, typed("".join(flat), place))

    def _flat_path(self, path: str, place: Token) -> str | None:
        if path.endswith("/"):
            return "./" if self._finder.is_folder(path) else None
        return self._flat(path, (*PICTURE, ".tex"), place) if _LOOKS_LIKE_A_PATH.search(path) else None

    def _without_folder(self, argument: Argument) -> Iterator[Edit]:
        """Of a name that TeX completes, as in a loop, only the folder is known."""
        first, second, *_ = argument.tokens + argument.tokens
        folder, _, rest = first.text.rpartition("/")
        if (
            first.kind == "word"
            and second.kind in ("command", "parameter")
            and self._finder.is_folder(folder)
        ):
            yield Edit(argument.start, argument.start + 1, typed(rest, first))

    def _flat(self, name: str, endings: Sequence[str], place: Token) -> str | None:
        """None if the name means no file of the author's."""
        file = self._finder.find(name, endings, place)
        if file is None:
            return None
        # The PDF that the author's run made of an EPS figure needs nothing of the publisher's TeX.
        converted = file.with_name(file.stem + CONVERTED)
        flat = self._names[converted if file.suffix == ".eps" and converted in self._names else file]
        # Classes, packages and chapters are always named without their endings.
        return flat if "" in endings else Path(flat).stem


def _is_literal(argument: Argument) -> bool:
    return all(token.kind == "word" or token.is_blank for token in argument.tokens)
