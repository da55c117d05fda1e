"""addreport.toml: any option, plus the path of the data."""

import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import msgspec
import tomli
from msgspec import Struct

from ..errors import InputError
from . import STAGES, ReportOptions, check_names, declarations, validate

FILE_NAME = "addreport.toml"
FORMAT = 1


class Settings(Struct, frozen=True):
    """The arguments of analyse(data, **analysis) and of write_report(result, **report)."""

    # Several files are stacked.
    data: str | list[str] | None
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
        return cls(_files(given.get("data"), origin), options, report)

    @property
    def files(self) -> list[str]:
        return [self.data] if isinstance(self.data, str) else self.data or []

    def overridden_by(self, given: Mapping[str, Any]) -> Self:
        return self.of({"data": self.data, **self.analysis, **self.report, **given})

    def as_toml(self) -> str:
        """With each value in its checked form: 2 for the "2" of a flag."""
        given = self.analysis | self.report
        checked: dict[str, Any] = {"format": FORMAT, "data": self.data}
        for stage in STAGES:
            values = msgspec.to_builtins(validate(stage, given))
            checked |= {name: value for name, value in values.items() if given.get(name) is not None}
        tables = {name: value for name, value in checked.items() if isinstance(value, dict)}
        lines = [toml_pair(name, value) for name, value in checked.items() if name not in tables]
        for name, table in tables.items():
            lines += ["", f"[{name}]", *(toml_pair(key, value) for key, value in table.items())]
        return "".join(f"{line}\n" for line in lines)


def _files(data: object, origin: str) -> str | list[str] | None:
    if data is None or isinstance(data, str):
        return data
    if not isinstance(data, list) or not all(isinstance(name, str) for name in data):
        raise InputError(f'{origin}data cannot be {data!r}. It takes "a.csv", or ["a.csv", "b.csv"].')
    return data[0] if len(data) == 1 else data or None


def toml_pair(key: str, value: object) -> str:
    return f"{toml_key(key)} = {_toml(value)}"


def toml_key(key: str) -> str:
    return key if re.fullmatch(r"[A-Za-z0-9_-]+", key) else _toml(key)


def _toml(value: object) -> str:
    """JSON's strings, numbers and lists are also TOML's."""
    if isinstance(value, dict):
        return "{ " + ", ".join(toml_pair(key, item) for key, item in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False)


def read_settings(path: str | os.PathLike[str] = FILE_NAME) -> Settings:
    """The data and options of a settings file, with their paths taken from the file's own folder.

    Raises InputError if the file is absent or has a fault.
    """
    file = Path(path)
    try:
        given = tomli.loads(file.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        raise InputError(f"{file} does not exist. Check its name, or write it with addreport init.") from None
    except (tomli.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{file}: {error}. Mend it, and save it as TOML in UTF-8.") from None
    if (version := given.pop("format", FORMAT)) != FORMAT:
        raise InputError(f"{file} has format {version!r}; this release reads {FORMAT}. Upgrade addreport.")
    given.setdefault("out", ReportOptions().out)
    settings = Settings.of(given, origin=f"{file}: ")
    paths = [option.name for stage in STAGES for option in declarations(stage) if option.is_path]
    moved = {name: str(file.parent / str(given[name])) for name in paths if name in given}
    return settings.overridden_by({**moved, "data": [str(file.parent / name) for name in settings.files]})
