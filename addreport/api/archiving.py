"""From the settings of a project to its archive of data and code."""

import os
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from ..analysis.analysis import Analysis
from ..errors import InputError
from ..options import DataOptions, validate
from ..options.commands import ArchiveOptions
from ..options.settings import FILE_NAME, Settings, read_settings
from ..output.bundle.archive import check_may_write
from ..output.deposit.depositing import Archive, deposit
from ..output.deposit.usage import Pinned, Run, Use, use_of
from ..prepare.load import opened_samples, opened_to_join, paths_of
from ..prepare.samples import read_samples
from ..read.formats import open_source
from ..read.pipes import is_pipe
from ..read.source import Source
from ..tidy import find_header
from .analysing import with_variants
from .choices import resolved_choices
from .inputs import Inputs, inputs_of
from .variants import options_of


def write_archive(
    settings: Settings | str | os.PathLike[str] = FILE_NAME,
    out: str | os.PathLike[str] = "archive.zip",
    *,
    used_only: bool = False,
    doi: str | None = None,
) -> Archive:
    """Packs the data, the settings and the versions, once they have rebuilt the results in an empty folder.

    settings is a settings file, or what read_settings gives. The availability statement goes beside out.
    Raises InputError for a fault in the data or the options, or if the check fails; nothing is written then.
    """
    options = validate(ArchiveOptions, {"out": out, "used_only": used_only, "doi": doi})
    check_may_write(Path(options.out))
    settings = settings if isinstance(settings, Settings) else read_settings(settings)
    with ExitStack() as files:
        runs = {"": _run(settings, files)}
        for name in settings.analyses:
            try:
                runs[name] = _run(settings.further(name), files)
            except InputError as error:
                raise InputError(f'Analysis "{name}": {error}') from None
        return deposit(runs, options)


def _run(settings: Settings, files: ExitStack) -> Run:
    """files closes what is opened."""
    if not settings.files:
        raise InputError(
            f"No data. Give a file, as in addreport archive data.csv, or set data in {FILE_NAME}."
        )
    others = (settings.analysis.get(option) for option in ("join", "supplementary"))
    if any(is_pipe(Path(name)) for name in (*settings.files, *others) if name):
        raise InputError("An archive is made from files. Save the data, and give its name.")
    inputs = files.enter_context(inputs_of(settings.data, (), settings.analysis))
    analysis, variants = with_variants(inputs)
    plan = analysis.dataset.plan
    data = use_of(inputs.source(plan.reading), [analysis, *variants.values()])
    samples = _samples(inputs, analysis, files)
    pinned = {
        name: _pinned(variants[name], options_of(changes, settings.analysis))
        for name, changes in plan.options.variants.items()
    }
    tables = [*_tables(settings, inputs, files), *([samples.source] if samples else [])]
    return Run(settings, _pinned(analysis, settings.analysis), pinned, data, samples, tables)


def _pinned(analysis: Analysis, options: dict[str, Any]) -> Pinned:
    """A design that the second look found stays unnamed, since the report says how it was found."""
    choices = resolved_choices(analysis)
    chosen = {name: choices[name] for name in ("group", "id", "variables") if name in choices}
    return Pinned(analysis, options | chosen)


def _samples(inputs: Inputs, analysis: Analysis, files: ExitStack) -> Use | None:
    reading = analysis.dataset.plan.reading
    if (file := inputs.second_table(reading)) is None:
        return None
    samples = read_samples(file, analysis.dataset, reading.supplementary_sheet)
    source, table = files.enter_context(opened_samples(file, samples.layout, ())), samples.table
    # The table has the same columns, under the data's spellings.
    names = zip(source.head.cells.columns, table.columns, strict=False)
    return Use(source, {own: name for own, name in names if name in table.used}, table.lines)


def _tables(settings: Settings, inputs: Inputs, files: ExitStack) -> list[Source]:
    reading, paths = validate(DataOptions, settings.analysis), paths_of(settings.data)
    if len(paths) == 1 and not (reading.join or reading.join_sheet):
        return [inputs.source(validate(DataOptions, inputs.options))]
    tables = [files.enter_context(open_source(path, reading, find_header)) for path in paths]
    if reading.join or reading.join_sheet:
        tables.append(files.enter_context(opened_to_join(reading, paths)))
    return tables
