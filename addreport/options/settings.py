"""addreport.toml: any option, plus the path of the data."""

import tomllib
from pathlib import Path
from typing import Any

from ..errors import InputError
from . import STAGES, ReportOptions, check_names, declarations, validate

FILE_NAME = "addreport.toml"
FORMAT = 1


def read_settings(path: Path) -> dict[str, Any]:
    """The file's options, checked, with their paths taken from the file's own folder."""
    try:
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{path}: {error}. Mend it, and save it as TOML in UTF-8.") from None
    if (version := settings.pop("format", FORMAT)) != FORMAT:
        raise InputError(f"{path} has format {version!r}; this release reads {FORMAT}. Upgrade addreport.")
    data = settings.pop("data", None)
    check_names(settings, *STAGES, origin=f"{path}: ")
    settings.setdefault("out", ReportOptions().out)
    for stage in STAGES:
        validate(stage, settings, origin=f"{path}: ")
        for option in declarations(stage):
            if option.is_path and option.name in settings:
                settings[option.name] = str(path.parent / settings[option.name])
    if data is not None:
        settings["data"] = str(path.parent / str(data))
    return settings
