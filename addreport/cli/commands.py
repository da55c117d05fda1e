"""The command: a thin layer over the library."""

import argparse
import gc
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from msgspec import inspect

from ..common import progress
from ..errors import InputError, TexError, suggestion
from ..options import STAGES, AnalysisOptions, DataOptions, Declaration, ReportOptions, declarations, validate
from ..options.settings import FILE_NAME, read_settings
from . import process

_INTERRUPTED = 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See {self.prog} --help.")


def run() -> NoReturn:
    process.prepare()
    status = main()
    gc.freeze()
    sys.exit(status)


def main(arguments: Sequence[str] | None = None) -> int:
    progress.enable()
    try:
        parsed, unknown = _parser().parse_known_args(arguments)
        if unknown:
            flags = [option.flag for stage in STAGES for option in declarations(stage)]
            hint = (
                suggestion(unknown[0], flags) if unknown[0].startswith("-") else "Put commas between names."
            )
            raise InputError(f'"{unknown[0]}" is not an option. {hint}')
        given = vars(parsed)
        print(given.pop("command")(given))
    except (InputError, TexError) as error:
        print(f"addreport: {error}", file=sys.stderr)
        return 1 if isinstance(error, TexError) else 2
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        print(f"addreport: {place}{error.strerror or error}. Nothing was changed.", file=sys.stderr)
        return 2
    except BaseException as error:
        # Polars may turn an interrupt into an error of its own.
        if not (isinstance(error, KeyboardInterrupt) or process.was_stopped()):
            raise
        print("addreport: interrupted.", file=sys.stderr)
        return _INTERRUPTED
    return 0


def _build(given: dict[str, Any]) -> str:
    file = Path(given.pop("settings", FILE_NAME))
    settings = [file] if file.is_file() or file != Path(FILE_NAME) else []
    options = (read_settings(file) if settings else {}) | given
    if "data" not in options:
        raise InputError(f"No data. Give a file, as in addreport build data.csv, or set data in {FILE_NAME}.")
    validate(DataOptions, options)
    validate(AnalysisOptions, options)
    report = validate(ReportOptions, options)
    from ..output.tex import tex_session

    with tex_session(report) as tex:
        from ..api import analyse, write_files
        from .terminal import describe

        result = analyse(options["data"], **_of_stages(options, DataOptions, AnalysisOptions))
        return describe(result, settings, write_files(result, report, tex, settings), report)


def _of_stages(options: dict[str, Any], *stages: Any) -> dict[str, Any]:
    return {
        name: value for name, value in options.items() if any(name in s.__struct_fields__ for s in stages)
    }


def _init(given: dict[str, Any]) -> str:
    from ..api import analyse
    from ..output.project import start_project

    data = given.pop("data")
    result = analyse(data, **_of_stages(given, DataOptions, AnalysisOptions))
    written = start_project(result, data, given)
    return f"Wrote {', '.join(map(str, written))}. Type make to build paper.pdf."


def _templates(given: dict[str, Any]) -> str:
    from ..output.project import copy_templates

    folder = given["folder"]
    copy_templates(Path(folder))
    return f"Copied the templates to {folder}. Keep those you change, and build with --templates {folder}."


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="addreport", description="LaTeX reports of descriptive discriminant analysis.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def add(name: str, command: object, description: str) -> argparse.ArgumentParser:
        sub = commands.add_parser(
            name,
            help=description,
            description=description,
            argument_default=argparse.SUPPRESS,
            allow_abbrev=False,
        )
        sub.set_defaults(command=command)
        return sub

    build = add("build", _build, "Analyse a table and write its report.")
    build.add_argument("data", nargs="?", metavar="DATA", help="The table, or - for standard input.")
    build.add_argument(
        "--settings", metavar="FILE", help=f"Options in TOML. Default: {FILE_NAME}, if it is here."
    )
    init = add("init", _init, "Start a project here: settings, a Makefile and a small paper.")
    init.add_argument("data", metavar="DATA", help="The table.")
    for sub in (build, init):
        for stage in STAGES:
            group = sub.add_argument_group(stage.__doc__)
            for option in declarations(stage):
                if option.has_flag:
                    group.add_argument(option.flag, **_flag(option))
    add("templates", _templates, "Copy the templates out, to change them.").add_argument(
        "folder", metavar="FOLDER"
    )
    return parser


def _flag(option: Declaration) -> dict[str, Any]:
    """Flags only cut lists and pairs apart. Values are checked where keywords and TOML keys are."""
    flag: dict[str, Any] = {"help": option.help}
    if isinstance(option.kinds[0], inspect.BoolType):
        return flag | {"action": argparse.BooleanOptionalAction}
    flag["metavar"] = option.value
    if isinstance(option.kinds[0], inspect.VarTupleType):
        return flag | ({"type": _items, "action": "extend"} if option.commas else {"action": "append"})
    if any(isinstance(kind, inspect.DictType) for kind in option.kinds):
        return flag | {"type": _pairs}
    return flag


def _items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def _pairs(text: str) -> dict[str, str] | str:
    pairs = [item.partition("=") for item in _items(text)]
    return {key.strip(): value.strip() for key, _, value in pairs} if all(p[1] for p in pairs) else text
