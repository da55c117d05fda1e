"""The commands: a thin layer over the library."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from .. import __version__
from ..common import progress
from ..errors import InputError, TexError, suggestion
from ..options import STAGES, Declaration, declarations, validate
from ..options.commands import ArchiveOptions, BuildOptions, BundleOptions, InitOptions, PaperOptions
from ..options.declaring import Options
from ..options.settings import FILE_NAME
from . import flags, process
from .help import entry, explanation, first_options, option_list

_TEX_FAILED, _BAD_INPUT, _INTERRUPTED = 1, 2, 130
_HELP = ("-h", "--help")


def run() -> NoReturn:
    process.prepare()
    status = main()
    process.leave(status)


def main(arguments: Sequence[str] | None = None) -> int:
    progress.enable()
    try:
        answer = _answer(sys.argv[1:] if arguments is None else arguments)
    except (InputError, TexError) as error:
        process.complain(str(error))
        return _TEX_FAILED if isinstance(error, TexError) else _BAD_INPUT
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        process.complain(f"{place}{error.strerror or error}. Nothing was changed.")
        return _BAD_INPUT
    except MemoryError:
        process.complain(
            "the memory ran out. Close other programs, or give a lower --resolution or fewer variables. "
            "Nothing was changed."
        )
        return _BAD_INPUT
    except BaseException as error:
        # Polars may turn an interrupt into an error of its own.
        if not (isinstance(error, KeyboardInterrupt) or process.was_stopped()):
            raise
        process.complain("interrupted.")
        return _INTERRUPTED
    process.show(answer)
    return 0


def _build(given: dict[str, Any]) -> str:
    from .building import build

    return build(given)


def _init(given: dict[str, Any]) -> str:
    from .starting import start

    return start(given)


def _paper(given: dict[str, Any]) -> str:
    from .papers import update_papers

    return update_papers(given)


def _bundle(given: dict[str, Any]) -> str:
    from ..output.bundle import bundle
    from ..output.typesetting import main_files

    options, sources = validate(BundleOptions, given), main_files(given.get("paper", ()))
    papers = bundle(sources, options)
    lines = [f"Wrote {options.out}: {', '.join(name for paper in papers for name in paper.files)}."]
    for source, paper in zip(sources, papers, strict=True):
        subject, whose = (source.name, "original's") if len(papers) > 1 else ("It", "paper's")
        lines.append(
            f"{subject} compiles by itself with {paper.engine}, and its pages look the same as the {whose}."
        )
        if paper.removed:
            lines += ["Removed, since the pages do not need it:", *(f"  {line}" for line in paper.removed)]
        lines += paper.notes
    return "\n".join(lines)


def _archive(given: dict[str, Any]) -> str:
    from .archive_command import archive

    return archive(given)


def _templates(given: dict[str, Any]) -> str:
    from ..output.project import copy_templates

    folder = given["folder"]
    copy_templates(Path(folder))
    return f"Copied the templates to {folder}. Keep those you change, and build with --templates {folder}."


class _Command(NamedTuple):
    action: Callable[[dict[str, Any]], str]
    operand: str  # As in [DATA...] if there may be none, or several.
    summary: str
    details: str = ""
    listed: Sequence[type[Options]] = ()
    unlisted: Sequence[type[Options]] = ()  # Its help has only those of a first report, and their topics.


_COMMANDS = {
    "build": _Command(
        _build,
        "[DATA...]",
        "Analyse a table and write its report.",
        "DATA is a file, several to stack, or - for standard input.\n"
        "Most tables need no options. In a terminal, the run asks what it must know.",
        listed=[BuildOptions],
        unlisted=STAGES,
    ),
    "init": _Command(
        _init,
        "[DATA...]",
        "Start a project, or add an analysis to one.",
        f"It takes the options of build too, and saves them in {FILE_NAME}.\n"
        "In a project, it adds an analysis, which --name names.",
        listed=[InitOptions],
        unlisted=STAGES,
    ),
    "paper": _Command(
        _paper,
        "[PAPER...]",
        "Bring the analyses and the paper's PDF up to date.",
        "PAPER is a main .tex file. Default: paper.tex, and supplement.tex if it is here.\n"
        "Only what changed is analysed, drawn and compiled again.",
        listed=[PaperOptions],
    ),
    "bundle": _Command(
        _bundle,
        "[PAPER...]",
        "Pack a paper into a flat archive for a publisher.",
        "PAPER is a main .tex file. Default: paper.tex, and supplement.tex if it is here.\n"
        "The archive is compiled and compared with each.",
        listed=[BundleOptions],
    ),
    "archive": _Command(
        _archive,
        "[DATA...]",
        "Pack the data, settings and versions for a repository.",
        f"It reads {FILE_NAME}, and takes the options of build too.\n"
        "The archive is rebuilt in an empty folder, and its results are compared.",
        listed=[ArchiveOptions, BuildOptions],
        unlisted=STAGES,
    ),
    "templates": _Command(_templates, "FOLDER", "Copy the templates out, to change them."),
}


def _answer(arguments: Sequence[str]) -> str:
    name, *words = arguments or [""]
    if name == "--version":
        return f"addreport {__version__}"
    if name in (*_HELP, "help"):
        if not words:
            return _overview()
        name, words = (words[0], ["--help"]) if words[0] in _COMMANDS else ("build", ["--help", *words])
    if name not in _COMMANDS:
        fault = f'"{name}" is not a command' if name else "No command"
        raise InputError(f"{fault}. {suggestion(name, _COMMANDS)} See addreport --help.")
    command = _COMMANDS[name]
    options = _options_of([*command.listed, *command.unlisted])
    for place, word in enumerate(words):
        if word in _HELP:
            return explanation(words[place + 1], options) if words[place + 1 :] else _help(name, command)
    return command.action(flags.parse(name, words, options, command.operand))


def _options_of(stages: Sequence[type[Options]]) -> list[Declaration]:
    """A command's own --out displaces that of the report."""
    options: dict[str, Declaration] = {}
    for option in (option for stage in stages for option in declarations(stage)):
        options.setdefault(option.name, option)
    return list(options.values())


def _overview() -> str:
    commands = [entry(f"{name} {command.operand}", command.summary) for name, command in _COMMANDS.items()]
    return "\n".join(
        [
            "usage: addreport COMMAND [OPTIONS]\n",
            "LaTeX reports of descriptive discriminant analysis.\n",
            *commands,
            entry("COMMAND --help", "List the options of a command."),
            entry("--version", "Print the version."),
            "\nFor example: addreport build samples.xlsx --group site --pdf\n",
            first_options(_options_of(STAGES)),
        ]
    )


def _help(name: str, command: _Command) -> str:
    usage = f"usage: addreport {name} {command.operand}{' [OPTIONS]' if command.listed else ''}"
    parts = [usage, f"{command.summary}\n{command.details}".strip(), option_list(_options_of(command.listed))]
    # The archive holds no report, so those options would mislead.
    first = "" if name == "archive" else first_options(_options_of(command.unlisted))
    return "\n\n".join(filter(None, [*parts, first]))
