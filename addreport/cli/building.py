"""Building the analyses of a project: all that are out of date, and then what they share."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from ..options import ReportOptions, validate
from ..options.settings import FILE_NAME, NOT_INHERITED, Settings, read_settings
from ..output.freshness import BuildRecord, current_record
from .asking import with_answers_from_user
from .invocation import Invocation

if TYPE_CHECKING:
    from ..api import Result


def invocations(given: Mapping[str, Any]) -> list[Invocation]:
    """One for each analysis, with the main one first. The flags are those of build."""
    file = Path(given.get("settings", FILE_NAME))
    main = Invocation("build", given)
    if file.is_file() or file != Path(FILE_NAME):
        main = Invocation("build", given, file, read_settings(file))
    if main.settings.data is None:
        raise InputError(f"No data. Give a file, as in addreport build data.csv, or set data in {FILE_NAME}.")
    # Flags hold for every analysis, but for these, which reach the others only through the main one.
    own = {name: value for name, value in given.items() if name in ("data", *NOT_INHERITED)}
    common = {name: value for name, value in given.items() if name not in own}
    stored = main.stored.overridden_by(own)
    further = (
        Invocation("build", common, file, stored.further(name), further=name) for name in stored.analyses
    )
    return [main, *further]


def build(given: Mapping[str, Any]) -> str:
    """A lone analysis is built whatever its state, since that is what the command was typed for."""
    runs = invocations(given)
    return built(runs, [current_record(run.settings) for run in runs] if len(runs) > 1 else [None])


def built(runs: Sequence[Invocation], records: Sequence[BuildRecord | None]) -> str:
    """Runs those that have no record. Every fault in the data or the options shows before any is written."""
    from ..output.analyses import Rebuilt, write_analyses
    from ..output.report_pdf import tex_session

    files, started = [runs[0].file] if runs[0].file else [], time.time()
    states: list[BuildRecord | Rebuilt] = []
    results = {}
    with ExitStack() as stack:
        for run, record in zip(runs, records, strict=True):
            if record:
                states.append(record)
                continue
            report = validate(ReportOptions, run.settings.report)
            tex = stack.enter_context(tex_session(report))
            from ..api.writing import prepare_files

            with _naming(run.further):
                results[run.further], answered = with_answers_from_user(analysed, run)
                prepared = prepare_files(results[run.further], report, tex, files)
            states.append(Rebuilt(answered.settings, prepared, started))
        written = write_analyses([run.settings for run in runs], states, files)
    return "\n\n".join(
        _told(run, results.get(run.further), files, own) for run, own in zip(runs, written, strict=True)
    )


def analysed(settings: Settings) -> "Result":
    from ..api import analyse

    return analyse(settings.data, **settings.analysis)


def _told(run: Invocation, result: "Result | None", files: Sequence[Path], written: Sequence[Path]) -> str:
    if result is None:
        return f"{run.settings.out} is up to date."
    from .terminal import describe

    return describe(result.analysis, files, written, validate(ReportOptions, run.settings.report))


@contextmanager
def _naming(further: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise (InputError(f'Analysis "{further}": {error}') if further else error) from None
