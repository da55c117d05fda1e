"""Writing papers, and judging their archives by other tools than those that made them."""

import zipfile
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tests.support import ROOT, pdf_text, run

CURRENT_LATEX = ROOT.parent / "shared/check/current-latex"
RELEASES = {"installed": [], **({"current": [CURRENT_LATEX]} if CURRENT_LATEX.exists() else {})}
each_release = pytest.mark.parametrize("release", RELEASES.values(), ids=list(RELEASES))
PLANE = r"\begin{figure}\input{out/figures/plane-1-2}\caption{Plane}\end{figure}"
BOOK = "@book{own, author={A. Writer}, title={Field Notes}, publisher={Press}, year={2001}}"


def succeed(*command, **more):
    done = run(*command, **more)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


def picture(name, colour):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Image.new("RGB", (60, 40), colour).save(name)


def compile_in(folder, name="paper", release=(), engine="pdflatex", passes=2):
    for _ in range(passes):
        succeed(*release, engine, "-no-shell-escape", "-interaction=batchmode", name, cwd=folder)
    return Path(folder, f"{name}.pdf")


def unpack():
    with zipfile.ZipFile("submission.zip") as archive:
        archive.extractall("alone")
        return set(archive.namelist())


def patches(pdf):
    """The mean colour of each square inch of each page."""
    succeed("pdftoppm", "-r", 40, "-png", pdf, pdf.with_name("page"))
    files = sorted(pdf.parent.glob("page-*.png"))
    return np.array([Image.open(file).convert("RGB").reduce(40) for file in files], int)


def assert_looks_the_same(paper, bundled):
    """No patch of a page may have another shade or colour."""
    assert pdf_text(bundled).replace("-", "") == pdf_text(paper).replace("-", "")
    assert np.abs(patches(bundled) - patches(paper)).max() < 25
