"""addreport init: a new project, or a further analysis in the one that is here."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from ..analysis.analysis import Analysis
from ..api.choices import resolved_choices
from ..errors import InputError
from ..options import ReportOptions
from ..options.commands import InitOptions
from ..options.settings import FILE_NAME, Settings, read_settings
from ..output.document_classes import DocumentClass, class_named
from ..output.further import add_analysis, host_of_project, starting_point
from ..output.project import PAPER, start_project
from .asking import can_ask, with_answers_from_user
from .building import analysed
from .invocation import Invocation

_NEXT_STEP = "Type make, or addreport paper, to build paper.pdf."


def start(given: Mapping[str, Any]) -> str:
    # Settings alone are no project yet.
    if Path(FILE_NAME).is_file() and ("name" in given or any(Path().glob("*.tex"))):
        return _add(given)
    _host(given)
    invocation = Invocation("init", given)
    if file := given.get("settings"):
        # The new project has an output folder of its own, wherever those settings put theirs.
        stored = read_settings(file).overridden_by({"out": ReportOptions().out})
        invocation = Invocation("init", given, Path(file), stored)
    if invocation.settings.data is None:
        raise InputError("No data. Give a file, as in addreport init data.csv.")
    if can_ask(invocation.settings):
        from .study_screen import confirm_study

        invocation = confirm_study(invocation)
    analysis, settings = _settled(invocation)
    settings = replace(settings, analyses=invocation.stored.analyses)
    written = start_project(analysis, settings, _host(invocation.flags))
    return f"Wrote {', '.join(map(str, written))}. {_NEXT_STEP}"


def _add(given: Mapping[str, Any]) -> str:
    host, main = _host(given) if "class_" in given else host_of_project(), read_settings()
    options = {name: value for name, value in given.items() if name != "class_"}
    # An empty list of files leaves the data as they are.
    flags = {name: value for name, value in given.items() if name != "data" or value}
    analysis, settings = _settled(Invocation("init", flags, stored=starting_point(main, options)))
    files, loose = add_analysis(analysis, main, settings, host)
    added = f'Added the analysis "{settings.report["name"]}" to {", ".join(map(str, files))}.'
    if loose:
        return f"{added} {PAPER} kept no place for it, so input {loose} where it belongs."
    return f"{added} {_NEXT_STEP}"


def _host(flags: Mapping[str, Any]) -> DocumentClass:
    return class_named(flags.get("class_", InitOptions().class_))


def _settled(invocation: Invocation) -> tuple[Analysis, Settings]:
    """With the answers and the run's own choices among the settings."""
    result, invocation = with_answers_from_user(analysed, invocation)
    return result.analysis, invocation.settings.overridden_by(resolved_choices(result.analysis))
