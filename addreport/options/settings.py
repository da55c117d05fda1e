"""addreport.toml: any option, plus the path of the data."""

import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from ..errors import InputError
from . import STAGES, ReportOptions, check_names, declarations, validate

FILE_NAME = "addreport.toml"
FORMAT = 1


@dataclass(frozen=True)
class Settings:
    """The arguments of analyse(data, **analysis) and of write_report(result, **report)."""

    data: str | None
    analysis: dict[str, Any]
    report: dict[str, Any]

    @classmethod
    def of(cls, given: Mapping[str, Any], origin: str = "") -> Self:
        """Checks the options, and sorts them by the call that takes them."""
        options = {name: value for name, value in given.items() if name != "data"}
        check_names(options, *STAGES, origin=origin)
        for stage in STAGES:
            validate(stage, options, origin=origin)
        report = {name: options.pop(name) for name in ReportOptions.__struct_fields__ if name in options}
        return cls(given.get("data"), options, report)

    def overridden_by(self, given: Mapping[str, Any]) -> Self:
        return self.of({"data": self.data, **self.analysis, **self.report, **given})


def read_settings(path: str | os.PathLike[str] = FILE_NAME) -> Settings:
    """The data and options of a settings file, with their paths taken from the file's own folder.

    Raises InputError if the file is absent or has a fault.
    """
    file = Path(path)
    try:
        given = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        raise InputError(f"{file} does not exist. Check its name, or write it with addreport init.") from None
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{file}: {error}. Mend it, and save it as TOML in UTF-8.") from None
    if (version := given.pop("format", FORMAT)) != FORMAT:
        raise InputError(f"{file} has format {version!r}; this release reads {FORMAT}. Upgrade addreport.")
    given.setdefault("out", ReportOptions().out)
    settings = Settings.of(given, origin=f"{file}: ")
    paths = ["data", *(option.name for stage in STAGES for option in declarations(stage) if option.is_path)]
    return settings.overridden_by(
        {name: str(file.parent / str(given[name])) for name in paths if name in given}
    )
