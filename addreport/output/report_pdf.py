"""Compiling the report in a scratch folder, without shell-escape."""

import re
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from ..options import ReportOptions
from ..render.latex.templates import Templates
from .engine import FLAGS, environment, failure, read_log, require, scratch_folder, write_files

_MOST_PASSES = 3
_ASKS_FOR_A_PASS = re.compile(r"Rerun to get|Rerun LaTeX|No file report\.(toc|lof|lot)")
# TeX reads the packages, waits for a line on its standard input, and then reads the rest.
_IN_TWO_PARTS = r"\input{head}\scrollmode\read-1 to\addreportready\batchmode\input{rest}"


@contextmanager
def tex_session(options: ReportOptions) -> Iterator["Tex | None"]:
    """Starts TeX at once if a PDF is wanted, so that its packages load while the data are analysed."""
    if not options.pdf:
        yield None
        return
    with scratch_folder() as scratch, closing(Tex(options, scratch)) as tex:
        yield tex


class Tex:
    def __init__(self, options: ReportOptions, scratch: Path) -> None:
        self._engine: str = options.engine or "pdflatex"
        self._head = Templates(options.templates).render("macros/packages.tex", options=options).encode()
        self._environment = environment(options.templates)
        self._scratch = scratch
        (self._scratch / "head.tex").write_bytes(self._head)
        self._process = self._start(_IN_TWO_PARTS) if shutil.which(self._engine) else None

    def begin(self, files: Mapping[str, bytes], engine: str) -> None:
        """Hands over report.tex and its images, and returns while TeX works."""
        require(engine, otherwise="Or leave out --pdf: --html and --docx need no TeX.")
        write_files(self._scratch, files)
        comments, head, rest = files["report.tex"].partition(self._head)
        if self._process and engine == self._engine and head and re.fullmatch(rb"(%.*\n)*", comments):
            (self._scratch / "rest.tex").write_bytes(rest)
            assert self._process.stdin
            with suppress(OSError):  # TeX may have failed already, which finish reports.
                self._process.stdin.write(b"\n")
        else:
            self._stop()
            self._engine = engine

    def finish(self, target: Path) -> None:
        pdf, log = self._scratch / "report.pdf", self._scratch / "report.log"
        # A failure is repeated on report.tex itself, so that the log's line numbers are that file's.
        passes = int(self._process is not None and self._process.wait() == 0 and pdf.exists())
        while not passes or (passes < _MOST_PASSES and _ASKS_FOR_A_PASS.search(read_log(log))):
            self._stop()
            self._process = self._start("report.tex")
            if self._process.wait() or not pdf.exists():
                raise failure(self._engine, log if log.exists() else self._scratch / "terminal.log")
            passes += 1
        # A move would bring the scratch folder's owner-only permissions along on Windows.
        shutil.copyfile(pdf, target)

    def close(self) -> None:
        self._stop()

    def _start(self, source: str) -> "subprocess.Popen[bytes]":
        with (self._scratch / "terminal.log").open("wb") as terminal:
            return subprocess.Popen(
                [self._engine, *FLAGS, "-jobname=report", source],
                cwd=self._scratch,
                env=self._environment,
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=terminal,
                stderr=terminal,
            )

    def _stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.communicate()
            self._process = None
