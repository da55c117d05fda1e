"""Adding an analysis to a project: to its settings, and at the places that its documents keep for one."""

import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from ..analysis.analysis import Analysis
from ..errors import InputError
from ..options.settings import FILE_NAME, NOT_INHERITED, Settings, analysis_as_toml, changed, changes_between
from .document_classes import DocumentClass, class_of
from .project import PAPER, SUPPLEMENT, Starter, save

# An analysis of other data takes these from the main one. The rest may name its columns, rows or groups.
_HOUSE_STYLE = (
    "language", "convention", "author", "typeset_names", "digits", "descriptives", "figures", "style", "font",
    "outline", "width", "slides", "paper", "engine", "templates", "pdf", "docx", "html", "markdown",
    "figure_files", "resolution", "sections", "scaling",
)  # fmt: skip
# As room_for writes it in templates/project/exhibits.tex.j2.
_ROOM = re.compile(r"(?m)^% addreport init adds the ([a-z ]+) of a further analysis above this line")


class Added(NamedTuple):
    files: list[Path]
    # The file that the author has to bring into the paper, if that kept no place for it.
    loose: Path | None


def host_of_project() -> DocumentClass:
    return class_of(_text(PAPER))


def starting_point(main: Settings, given: Mapping[str, Any]) -> Settings:
    """What a further analysis has before these flags, with its name and its folder."""
    asked = Settings.of({"data": given.get("data")})
    is_other = asked.files and {Path(name).resolve() for name in asked.files} != {
        Path(name).resolve() for name in main.files
    }
    name = given.get("name") or (is_other and _as_name(Path(asked.files[0]).stem))
    if not name or name.lower() in map(str.lower, main.analyses):
        cause = f'an analysis called "{name}"' if name else "an analysis of these data"
        raise InputError(f"{FILE_NAME} has {cause} already. To add another, give it a new --name.")
    for flag in given.keys() & {"out", "settings"}:
        raise InputError(f"--{flag} is for a new project, and {FILE_NAME} exists. Leave it out, or move.")
    kept = (*_HOUSE_STYLE, "data") if is_other else main.options
    changes = {key: False for key in main.options if key not in (*kept, *NOT_INHERITED)}
    further = replace(main, analyses={**main.analyses, name: changes}).further(name)
    # Without what the flags would clash with, such as the order of groups that they define anew.
    inherited = changed(further.options, given).keys()
    return Settings.of({key: value for key, value in further.options.items() if key in inherited})


def _as_name(words: str) -> str:
    bare = unicodedata.normalize("NFKD", words).encode("ascii", "ignore").decode()
    return re.sub(r"[^a-z0-9]+", "-", bare.lower()).strip("-") or "second"


def add_analysis(analysis: Analysis, main: Settings, settings: Settings, host: DocumentClass) -> Added:
    name = settings.report["name"]
    starter = Starter(analysis, settings.overridden_by({"out": settings.out.as_posix()}), host)
    changes = changes_between(main, starter.settings, unsaid=("out", "name"))
    values = {"is_further": True} | ({} if changes.get("title") else {"heading": name[0].upper() + name[1:]})

    def with_part(room: re.Match[str]) -> str:
        return starter.render("further.tex", part=room[1], **values) + room[0]

    old = {path: _text(path) for path in (Path(FILE_NAME), PAPER, SUPPLEMENT)}
    extended = {
        path: _ROOM.sub(with_part, old[path]) for path in (PAPER, SUPPLEMENT) if _ROOM.search(old[path])
    }
    extended[Path(FILE_NAME)] = f"{old[Path(FILE_NAME)].rstrip()}\n\n{analysis_as_toml(name, changes)}"
    contents = {path: _with_line_ends_of(old[path], text) for path, text in extended.items()}
    own = Path(f"{name}.tex")
    if host.name == "thesis":
        contents[own] = starter.render("chapter.tex", **values)
    elif PAPER not in extended:
        parts = ["slides"] if host.slides else ["methods", "results"]
        contents[own] = "".join(starter.render("further.tex", part=part, **values) for part in parts)
    files = save({path: text.encode(errors="surrogateescape") for path, text in contents.items()}, extended)
    return Added(files, None if PAPER in extended else own)


def _text(path: Path) -> str:
    """With every byte as it is, since the file is the author's."""
    return path.read_bytes().decode(errors="surrogateescape") if path.is_file() else ""


def _with_line_ends_of(old: str, new: str) -> str:
    return re.sub(r"\r?\n", "\r\n", new) if "\r\n" in old else new
