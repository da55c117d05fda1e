"""addreport paper: the analyses that are out of date, and then the documents that are."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..options import validate
from ..options.commands import PaperOptions
from ..options.settings import FILE_NAME
from ..output.freshness import current_record, further_analyses, sources_of
from ..output.paper import STORE, Paper
from ..output.staging import alone_in
from ..output.supplement import share_labels
from ..output.typesetting import Compiler, engine_of, main_files
from . import process
from .building import built, invocations

# A document that cites another is compiled again if that one's numbers changed, and the other may cite it.
_MOST_ROUNDS = 3


def update_papers(given: Mapping[str, Any]) -> str:
    options, sources = validate(PaperOptions, given), main_files(given.get("paper", ()))
    if missing := [source for source in sources if not source.is_file()]:
        raise InputError(
            f"{missing[0]} does not exist. Give the paper's main .tex file, or run addreport init."
        )
    beside = [file for file in (sources[0].with_name(FILE_NAME), Path(FILE_NAME)) if file.is_file()]
    settings = options.settings or (str(beside[0]) if beside else None)
    runs = invocations({"settings": settings}) if settings else []
    analyses = [run.settings for run in runs]
    templates = analyses[0].report.get("templates") if analyses else None
    with alone_in(sources[0].parent / STORE), ExitStack() as waiting:
        papers = [
            Paper(
                source,
                Compiler(options.engine or engine_of(source) or "pdflatex", templates, names_lines=True),
            )
            for source in sources
        ]
        records = list(map(current_record, analyses))
        if runs and (not all(records) or further_analyses(analyses[0]) != [run.further for run in runs[1:]]):
            for paper in papers:
                waiting.enter_context(paper.head_start(analyses[0].out / "preamble.tex"))
            # At once, since an error of TeX's would lose what it says of the data.
            process.show(built(runs, records))
        _compile(papers)
        data = [*filter(None, [settings]), *(name for each in analyses for name in sources_of(each))]
        for paper in papers:
            paper.tell_make(list(map(Path, dict.fromkeys(data))))
    return "\n".join(_outcomes(papers))


def _compile(papers: Sequence[Paper]) -> None:
    # One may have been compiled in a run in which another failed.
    for paper in papers:
        if paper.is_current:
            share_labels(paper.source)
    for _ in range(_MOST_ROUNDS):
        stale = [paper for paper in papers if not paper.is_current]
        if not stale:
            return
        with ThreadPoolExecutor() as threads:
            try:
                list(threads.map(Paper.compile, stale))
            except KeyboardInterrupt:
                for paper in stale:
                    paper.is_interrupted = True
                raise
        for paper in stale:
            share_labels(paper.source)


def _outcomes(papers: Sequence[Paper]) -> Iterator[str]:
    for paper in papers:
        passes = f"{paper.passes} pass{'es' * (paper.passes > 1)}"
        yield f"Wrote {paper.pdf}, in {passes} of TeX." if paper.passes else f"{paper.pdf} is up to date."
        yield from (f"  {warning}" for warning in paper.warnings)
