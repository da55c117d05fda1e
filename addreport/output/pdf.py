"""Reading and converting the PDFs that TeX makes."""

import io
import re
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Container
from contextlib import closing
from pathlib import Path

import pypdfium2

from ..errors import TexError

_POINTS_PER_INCH = 72
# PDF 1.5, which every pdflatex includes without a warning.
_FIGURE_VERSION = 15
_GHOSTSCRIPT_NAMES = ("gs", "gswin64c", "mgs")
# A paper and its supplement are compiled side by side, and PDFium is not safe on two threads.
_ONE_AT_A_TIME = threading.Lock()


def page_texts(pdf: Path) -> list[str]:
    with closing(pypdfium2.PdfDocument(pdf.read_bytes())) as document:
        return [page.get_textpage().get_text_range() for page in document]


def page_size(page: bytes) -> tuple[float, float]:
    with closing(pypdfium2.PdfDocument(page)) as document:
        return document[0].get_width(), document[0].get_height()


def single_pages(pdf: Path) -> list[bytes]:
    with closing(pypdfium2.PdfDocument(pdf.read_bytes())) as document:
        return [_single_page(document, index) for index in range(len(document))]


def take_last_pages(pdf: Path, count: int) -> list[bytes]:
    """Each as a PDF of its own. The file is left with the others."""
    with _ONE_AT_A_TIME, closing(pypdfium2.PdfDocument(pdf.read_bytes())) as document:
        first = len(document) - count
        pages = [_single_page(document, index) for index in range(first, len(document))]
        for _ in pages:
            document.del_page(first)
        document.save(pdf)
    return pages


def _single_page(document: pypdfium2.PdfDocument, index: int) -> bytes:
    with closing(pypdfium2.PdfDocument.new()) as single:
        single.import_pages(document, [index])
        # A journal's class may have set the crop box of its own pages.
        single[0].set_cropbox(*single[0].get_mediabox())
        return _saved(single, _FIGURE_VERSION)


def only_pages(pdf: bytes, numbers: Container[int]) -> bytes:
    """Without its title, author and other metadata, and with blank pages in place of all but these."""
    with closing(pypdfium2.PdfDocument(pdf)) as document, closing(pypdfium2.PdfDocument.new()) as bare:
        kept = [index for index in range(len(document)) if index + 1 in numbers]
        bare.import_pages(document, kept)
        for index in range(len(document)):
            if index not in kept:
                bare.new_page(*document.get_page_size(index), index=index)
        return _saved(bare, document.get_version())


def _saved(document: pypdfium2.PdfDocument, version: int | None) -> bytes:
    """With no date or identifier, so the same pages give the same bytes. Blanks keep the offsets true."""
    buffer = io.BytesIO()
    document.save(buffer, version=version)
    entries = rb"/CreationDate\(D:[^)]*\)|/ID\[<\w*><\w*>\]"
    return re.sub(entries, lambda entry: b" " * len(entry[0]), buffer.getvalue())


def convert(page: bytes, kind: str, resolution: int) -> bytes:
    """A PDF of one page as pdf, eps, tiff or png."""
    if kind == "pdf":
        return page
    return _eps(page) if kind == "eps" else _image(page, kind, resolution)


def _image(page: bytes, kind: str, resolution: int) -> bytes:
    # Publishers ask for RGB without transparency, and for LZW if a TIFF is compressed.
    with closing(pypdfium2.PdfDocument(page)) as document:
        image = document[0].render(scale=resolution / _POINTS_PER_INCH).to_pil().convert("RGB")
    # Written to memory, a TIFF may get a byte of padding that differs from run to run.
    with tempfile.TemporaryFile() as file:
        image.save(file, kind, dpi=(resolution, resolution), compression="tiff_lzw")
        file.seek(0)
        return file.read()


def _eps(page: bytes) -> bytes:
    if shutil.which("pdftops"):
        command = ["pdftops", "-eps", "-level3", "figure.pdf", "figure.eps"]
    elif ghostscript := next(filter(shutil.which, _GHOSTSCRIPT_NAMES), None):
        command = [ghostscript, "-q", "-dSAFER", "-sDEVICE=eps2write", "-o", "figure.eps", "figure.pdf"]
    else:
        raise TexError(
            "EPS needs poppler's pdftops or Ghostscript. Install one: "
            "sudo apt-get install poppler-utils, or brew install poppler."
        )
    with tempfile.TemporaryDirectory(prefix="addreport-") as folder:
        Path(folder, "figure.pdf").write_bytes(page)
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        if done.returncode:
            raise TexError(f"{command[0]} could not write an EPS: {done.stderr.strip()}")
        return Path(folder, "figure.eps").read_bytes()
