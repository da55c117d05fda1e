"""The files in formats other than LaTeX. Each writer is loaded only if it is asked for."""

from ..document.model import Document
from ..options import ReportOptions
from .manuscript import as_manuscript
from .png_figures import LayOut, draw_pictures


def other_formats(document: Document, options: ReportOptions, lay_out: LayOut) -> dict[str, bytes]:
    manuscript = as_manuscript(document, options.manuscript)
    illustrated = manuscript.printed + (document.printed if options.docx or options.markdown else [])
    pictures = draw_pictures(illustrated, options, lay_out)
    files = {}
    if options.docx or options.manuscript:
        from .word import word_file

        if options.docx:
            files["report.docx"] = word_file(document, options, pictures)
        if options.manuscript:
            files["manuscript.docx"] = word_file(manuscript, options, pictures, is_manuscript=True)
    if options.html:
        from .html import web_page

        files["report.html"] = web_page(document, options.text_width, lay_out).encode()
    if options.markdown:
        from .markdown import markdown_files

        files |= markdown_files(document, pictures)
    return files
