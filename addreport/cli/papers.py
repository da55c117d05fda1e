"""addreport paper: the analyses that are out of date, and then the documents that are."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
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
    settings = options.settings or (beside and str(beside[0]))
    with alone_in(sources[0].parent / STORE):
        told, data, templates = _update_analyses(settings) if settings else ("", [], None)
        papers = [
            Paper(
                source,
                Compiler(options.engine or engine_of(source) or "pdflatex", templates, names_lines=True),
            )
            for source in sources
        ]
        _compile(papers)
        for paper in papers:
            paper.tell_make(data)
    return "\n".join(filter(None, [told, *_outcomes(papers)]))


def _update_analyses(settings: str) -> tuple[str, list[Path], str | None]:
    """What was done, the files that the analyses depend on, and the folder of the author's templates."""
    runs = invocations({"settings": settings})
    each = [run.settings for run in runs]
    records, told = list(map(current_record, each)), ""
    if not all(records) or further_analyses(each[0]) != [run.further for run in runs[1:]]:
        told = built(runs, records)
    data = [Path(settings), *(Path(name) for own in each for name in sources_of(own))]
    return told, list(dict.fromkeys(data)), each[0].report.get("templates")


def _compile(papers: Sequence[Paper]) -> None:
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
