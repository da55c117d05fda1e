"""The author's own files, byte for byte, under the names that they have in the archive."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from ...errors import InputError
from ...options import DataOptions, declarations
from ...options.settings import Settings
from ...read.formats import from_common_folder
from ...render.latex.templates import SUFFIX
from .usage import Run

DATA = "data"


def data_names(runs: Sequence[Run]) -> dict[Path, str]:
    """Files keep their names, since those of a stack are a column. Namesakes keep their folders too."""
    files = list(dict.fromkeys(file for run in runs for file in run.files))
    places = {(file.parent.resolve(), file.stem.casefold()) for file in files}
    has_namesakes = len({stem for _, stem in places}) < len(places)
    names = from_common_folder(files) if has_namesakes else [file.name for file in files]
    for name in names:
        if (legible := name.encode(errors="replace").decode()) != name:
            raise InputError(f"The name of {legible} is not in UTF-8, as settings must be. Rename the file.")
    return {file: f"{DATA}/{name}" for file, name in zip(files, names, strict=True)}


def reading_from(names: Mapping[Path, str], settings: Settings) -> Settings:
    paths = [option.name for option in declarations(DataOptions) if option.is_path]
    moved = {key: names[Path(settings.analysis[key])] for key in paths if settings.analysis.get(key)}
    return settings.overridden_by({**moved, "data": [names[Path(file)] for file in settings.files]})


def template_files(folder: Path) -> dict[str, bytes]:
    """The templates, and the files that they mention, such as a logo. The folder may hold others."""
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    source = b"".join(path.read_bytes() for path in files if path.suffix == SUFFIX)

    def is_mentioned(name: Path) -> bool:
        spellings = (name.as_posix(), name.with_suffix("").as_posix())
        return any(b"{%s}" % os.fsencode(spelling) in source for spelling in spellings)

    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in files
        if path.suffix == SUFFIX or is_mentioned(path.relative_to(folder))
    }
