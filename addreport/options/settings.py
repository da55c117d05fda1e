"""addreport.toml: any option, plus the path of the data."""

import json
import os
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any, Self

import msgspec
import tomli
from msgspec import Struct
from msgspec.structs import replace

from ..errors import InputError
from . import STAGES, ReportOptions, check_names, declarations, validate
from .paths import ABOUT_BACKSLASHES, stored_path

FILE_NAME = "addreport.toml"
FORMAT = 1
# A further analysis has its own, or none.
NOT_INHERITED = ("out", "name", "scores", "prepared")
_DESIGN = ("cluster", "serial", "block", "independent")
# A variant or an analysis that gives one of the first options does not inherit the second, which would clash.
_DISPLACED = (
    (("cluster", "serial", "block"), ("independent",)),
    (("independent",), ("cluster", "serial", "block")),
    (("cluster", "serial"), ("cluster", "serial")),
    (("group", "group_from_label"), ("group", "group_from_label", "pool", "unknown", "known")),
    (("group", "group_from_label", "pool", "unknown"), ("group_order",)),
)
# The main analysis has these in the output folder.
_FOLDERS = ("tables", "figures", "text", "steps")


class Settings(Struct, frozen=True):
    """The arguments of analyse(data, **analysis) and of write_report(result, **report)."""

    # Several files are stacked.
    data: str | list[str] | None
    analysis: dict[str, Any]
    report: dict[str, Any]
    # What each further analysis changes, by its name.
    analyses: dict[str, dict[str, Any]] = {}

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

    @property
    def options(self) -> dict[str, Any]:
        return {"data": self.data, **self.analysis, **self.report}

    @property
    def out(self) -> Path:
        return Path(self.report.get("out", ReportOptions().out))

    def overridden_by(self, given: Mapping[str, Any]) -> Self:
        return replace(self.of(self.options | dict(given)), analyses=self.analyses)

    def further(self, name: str, origin: str = "") -> Self:
        """Those of one further analysis, which writes into a folder of its name inside the main one."""
        changes, origin = self.analyses[name], f"{origin}[analyses.{toml_key(name)}]: "
        self._check_name(name, origin)
        for fixed in changes.keys() & {"out", "name"}:
            raise InputError(f"{origin}{fixed} follows from the name in the brackets. Remove it.")
        options = {key: value for key, value in self.options.items() if key not in NOT_INHERITED}
        return self.of(changed(options, changes) | {"name": name, "out": str(self.out / name)}, origin)

    def _check_name(self, name: str, origin: str) -> None:
        if not re.fullmatch(r"[A-Za-z0-9-]+", name):
            raise InputError(f"{origin}a name takes only letters without accents, digits and hyphens.")
        taken = [*_FOLDERS, self.report.get("name") or "", *(own for own in self.analyses if own != name)]
        if name.lower() in map(str.lower, taken):
            raise InputError(f"{origin}a folder or another analysis has this name. Choose another.")

    def checked(self) -> dict[str, Any]:
        """With each value in its checked form: 2 for the "2" of a flag."""
        given = self.analysis | self.report
        checked: dict[str, Any] = {"data": self.data}
        for stage in STAGES:
            values = msgspec.to_builtins(validate(stage, given))
            checked |= {name: value for name, value in values.items() if given.get(name) is not None}
        return checked

    def as_toml(self) -> str:
        further = (analysis_as_toml(name, changes) for name, changes in self.analyses.items())
        return "\n".join([_lines({"format": FORMAT, **self.checked()}), *further])


def changed(main: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """The main options with these in their place. false takes an option back to its default."""
    # Taking back one part of a design leaves the others.
    made = {name for name, value in changes.items() if value is not False or name not in _DESIGN}
    displaced = {name for given, names in _DISPLACED if made.intersection(given) for name in names}
    if isinstance(main.get("priors"), Mapping) and changes.keys() & {"group", "group_from_label", "pool"}:
        displaced.add("priors")
    options = {name: value for name, value in main.items() if name not in displaced} | dict(changes)
    off = {option.name for stage in STAGES for option in declarations(stage) if option.default is not True}
    return {name: value for name, value in options.items() if not (value is False and name in off)}


def changes_between(main: Settings, further: Settings, unsaid: Collection[str]) -> dict[str, Any]:
    """What [analyses.NAME] has to say, so that changed gives the further options from the main ones."""
    inherited = {key: value for key, value in main.checked().items() if key not in NOT_INHERITED}
    own = {key: value for key, value in further.checked().items() if key not in unsaid}
    changes = {key: value for key, value in own.items() if value != inherited.get(key)}
    # Taking one option back may displace another, which must then be repeated.
    while wrong := (own.keys() ^ changed(inherited, changes).keys()) - changes.keys():
        changes |= {key: own.get(key, False) for key in own | inherited if key in wrong}
    return changes


def analysis_as_toml(name: str, changes: Mapping[str, Any]) -> str:
    table = f"analyses.{toml_key(name)}"
    return f"[{table}]\n{_lines(changes, f'{table}.')}"


def _lines(options: Mapping[str, Any], within: str = "") -> str:
    tables = {name: value for name, value in options.items() if isinstance(value, dict)}
    lines = [toml_pair(name, value) for name, value in options.items() if name not in tables]
    for name, table in tables.items():
        lines += ["", f"[{within}{name}]", *(toml_pair(key, value) for key, value in table.items())]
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
        raise InputError(f"{file}: {error}. {_remedy(error)}") from None
    if (version := given.pop("format", FORMAT)) != FORMAT:
        raise InputError(f"{file} has format {version!r}; this release reads {FORMAT}. Upgrade addreport.")
    given.setdefault("out", ReportOptions().out)
    analyses = given.pop("analyses", {})
    if not isinstance(analyses, dict) or not all(isinstance(own, dict) for own in analyses.values()):
        raise InputError(f"{file}: write each further analysis as [analyses.NAME], with its options below.")
    settings = replace(Settings.of(given, origin=f"{file}: "), analyses=analyses)
    for name in analyses:
        settings.further(name, origin=f"{file}: ")
    analyses = {name: _from_folder(changes, file) for name, changes in analyses.items()}
    return replace(Settings.of(_from_folder(given, file)), analyses=analyses)


def _remedy(error: Exception) -> str:
    line = error.doc.split("\n")[error.lineno - 1].strip() if isinstance(error, tomli.TOMLDecodeError) else ""
    if not re.search(r'"[^"]*\\', line):
        return "Mend it, and save it as TOML in UTF-8."
    if "latex" in line:
        return f"{ABOUT_BACKSLASHES} Put LaTeX between single quotes."
    return f"{ABOUT_BACKSLASHES} In a path, write / for it: " + re.sub(r"\\+", "/", line)


def _from_folder(given: Mapping[str, Any], file: Path) -> dict[str, Any]:
    paths = ["data", *(option.name for stage in STAGES for option in declarations(stage) if option.is_path)]

    def moved(path: Any) -> Any:
        return list(map(moved, path)) if isinstance(path, list) else path and stored_path(str(path), file)

    return {name: moved(value) if name in paths else value for name, value in given.items()}
