"""From the analyses to the zip file and the statement beside it."""

import tempfile
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

import polars as pl
from msgspec import Struct
from msgspec.structs import replace

from ...common.text import clean
from ...errors import InputError, listing
from ...options import ReportOptions, validate
from ...options.commands import ArchiveOptions
from ...options.settings import FILE_NAME, Settings, changes_between
from ...render.latex.renderer import Renderer
from ...report.compose import as_reported, compose
from ...report.language import Language
from ..bundle.archive import zipped
from ..results import results_json
from ..staging import write_all
from . import prose
from .dictionary import dictionary
from .privacy import cautions, unused_parts
from .raw_files import DATA, data_names, reading_from, template_files
from .rebuilding import OF_THE_RAW_FILES, differing_keys, rebuild
from .usage import Run
from .used_part import used_part
from .versions import requirements

STATEMENT_FILE = "availability.tex"
_OUT, _RESULTS = PurePosixPath(ReportOptions().out), PurePosixPath("results")
# These need TeX, or name a place on the author's computer.
_NOT_ARCHIVED = ("out", "scores", "pdf", "figure_files")


class Archive(Struct, frozen=True):
    """What write_archive wrote."""

    path: Path
    # The names of the files inside.
    files: tuple[str, ...]
    # What they hold that no analysis used, and may be private.
    unused: tuple[str, ...]
    # What was used, and may be private too.
    cautions: tuple[str, ...]
    # The results.json of earlier builds that have other numbers than the archive.
    stale: tuple[Path, ...]
    statement: str
    # None if the author has changed that file, which is then left alone.
    statement_file: Path | None


def deposit(runs: Mapping[str, Run], options: ArchiveOptions) -> Archive:
    """The main analysis has the name ""."""
    every, report = list(runs.values()), _report_of(runs[""])
    results = {name: _results(run) for name, run in runs.items()}
    contents = _inputs(runs, options.used_only)
    contents |= _rebuilt(contents, runs, results, options.used_only)
    say = Language(report.language)
    statement = prose.statement(say, options)
    contents["requirements.txt"] = requirements(file for run in every for file in run.files).encode()
    contents["availability.txt"] = f"{statement}\n".encode()
    title = clean(report.title) if isinstance(report.title, str) else ""
    contents = {"README.md": prose.readme(say, title, contents, options).encode(), **contents}

    path = Path(options.out)
    written, beside = {path: zipped(contents)}, path.with_name(STATEMENT_FILE)
    if prose.may_replace(beside):
        written[beside] = prose.statement_in_latex(statement)
    write_all(written)
    built = {Path(_report_of(run).out, "results.json"): results[name] for name, run in runs.items()}
    return Archive(
        path,
        files=tuple(contents),
        unused=() if options.used_only else tuple(unused_parts(every)),
        cautions=tuple(cautions(every)),
        stale=tuple(file for file, own in built.items() if _is_stale(file, own)),
        statement=statement,
        statement_file=beside if beside in written else None,
    )


def _report_of(run: Run) -> ReportOptions:
    return validate(ReportOptions, run.settings.report)


def _results(run: Run) -> bytes:
    """A fault in the report's options shows here, where it is not taken for one of the archive."""
    report = _report_of(run)
    analysis = as_reported(run.analysis, report)
    Renderer(compose(analysis, report), report)
    return results_json(analysis)


def _inputs(runs: Mapping[str, Run], used_only: bool) -> dict[str, bytes]:
    """The settings, and all that they read."""
    names = {} if used_only else data_names(list(runs.values()))
    contents = {name: file.read_bytes() for file, name in names.items()}
    archived: dict[str, Settings] = {}
    template_folders: dict[Path, str] = {}
    for name, run in runs.items():
        if used_only:
            files, settings = used_part(run, f"{DATA}/{name}/used" if name else f"{DATA}/used")
            contents |= files
        else:
            settings = reading_from(names, run.settings)
        report = {key: value for key, value in settings.report.items() if key not in _NOT_ARCHIVED}
        report["prepared"] = str(_OUT / name / "prepared.csv")
        if report.get("templates"):
            folder = Path(report["templates"]).resolve()
            inside = template_folders.setdefault(folder, f"templates-{name}" if name else "templates")
            # A zip file keeps no empty folder.
            templates = {f"{inside}/{file}": content for file, content in template_files(folder).items()}
            report["templates"] = inside if templates else None
            contents |= templates
        archived[name] = Settings(settings.data, settings.analysis, report)
    return {FILE_NAME: _as_one(archived).as_toml().encode(), **contents}


def _as_one(archived: Mapping[str, Settings]) -> Settings:
    """With each further analysis as what it changes in the main one."""
    main = archived[""]
    analyses = {name: changes_between(main, own, unsaid=("name",)) for name, own in archived.items() if name}
    return replace(main, analyses=analyses)


def _rebuilt(
    inputs: Mapping[str, bytes], runs: Mapping[str, Run], results: Mapping[str, bytes], used_only: bool
) -> dict[str, bytes]:
    """What those files alone give. Raises InputError unless it is the same as the results."""
    what = "the used columns and rows alone" if used_only else "the archive's files"
    remedy = "Nothing was written."
    if used_only:
        remedy += " Remove what is private from a copy of the data, and archive that without --used-only."
    contents: dict[str, bytes] = {}
    with tempfile.TemporaryDirectory(prefix="addreport-") as scratch:
        if failure := rebuild(inputs, Path(scratch)):
            raise InputError(f"In an empty folder, {what} cannot be analysed:\n{failure}\n{remedy}")
        for name, run in runs.items():
            out = Path(scratch, _OUT, name)
            own, prepared = (out / "results.json").read_bytes(), (out / "prepared.csv").read_bytes()
            if keys := differing_keys(results[name], own, OF_THE_RAW_FILES if used_only else ()):
                place = f"{listing(keys, 5)} in {_OUT / name}/results.json"
                raise InputError(f"In an empty folder, {what} give other values of {place}. {remedy}")
            columns = pl.read_csv(prepared, n_rows=0, infer_schema=False).columns
            described = dictionary(run.analysis, _report_of(run), columns)
            files = {"results.json": own, "prepared.csv": prepared, "dictionary.csv": described}
            contents |= {str(_RESULTS / name / file): content for file, content in files.items()}
    return contents


def _is_stale(file: Path, results: bytes) -> bool:
    try:
        return bool(differing_keys(file.read_bytes(), results))
    except FileNotFoundError:
        return False
    except (OSError, ValueError):
        return True
