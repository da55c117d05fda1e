"""The Word file says what the PDF says."""

import re
import zipfile
from pathlib import Path

import docx
import polars as pl
import pytest
from docx.oxml.ns import qn

from addreport import InputError, analyse, write_report
from tests.support import COMMAND, IRIS, pdf_text, run, sample, squeezed

NAMES = {"x1": "EC (µS cm⁻¹)", "x2": "NO₃ & <b>", "x3": {"latex": r"$\delta^{13}$C of \emph{Iris}"}}


def text_of(paragraph):
    """With the values of its fields."""
    return "".join(node.text or "" for node in paragraph._p.iter(qn("w:t")))


def comparable(text):
    """Without hyphens, which TeX adds at line ends, and with one spelling of each sign."""
    return re.sub("[-‐\u00ad]", "", squeezed(text)).translate(str.maketrans("’∗", "'*"))


@pytest.fixture(scope="module")
def study():
    frame = sample(3, 24, 3, 3)
    return analyse(
        pl.concat(
            [frame, frame[:2].with_columns(zone=None, site="new" + pl.col("site"))], how="vertical_relaxed"
        )
    )


@pytest.mark.parametrize(
    "options", [{"language": code} for code in ("en", "es", "pt", "fr")] + [{"convention": "apa"}], ids=str
)
def test_every_row_and_sentence_is_the_pdfs(study, options):
    write_report(study, pdf=True, docx=True, variable_names=NAMES, resolution=72, **options)
    word = docx.Document("out/report.docx")
    # A page's number may fall inside a paragraph.
    pdf = comparable(pdf_text("out/report.pdf", without_page_numbers=True))
    assert len(word.tables) > 10
    for table in word.tables:
        for row in table.rows:
            cells = [text_of(cell.paragraphs[0]) for cell in row.cells]
            is_head = row._tr.trPr.find(qn("w:tblHeader")) is not None
            for text in cells if is_head else ["".join(cells)]:
                assert comparable(text) in pdf
    missing = []
    for paragraph in word.paragraphs:
        # A float may stand in the middle of a sentence, so the text is sought a few words at a time.
        pieces = re.findall(r"(?:\S+\s*){1,5}", text_of(paragraph))
        absent = [piece for piece in pieces if comparable(piece) not in pdf]
        missing += absent if len(absent) > 1 or len(pieces) < 4 else []
    assert missing == []


def test_it_is_built_as_word_users_expect(study):
    write_report(study, docx=True, variable_names=NAMES, language="es")
    word = docx.Document("out/report.docx")
    styles = [paragraph.style.name for paragraph in word.paragraphs]
    assert styles.count("Heading 1") >= 7 and styles.count("Caption") >= len(word.tables)
    xml = zipfile.ZipFile("out/report.docx").read("word/document.xml").decode()
    targets = set(re.findall(r"REF (\w+)", xml))
    assert targets and targets <= set(re.findall(r'bookmarkStart[^>]*name="(\w+)"', xml))
    assert "SEQ Tabla" in xml and "insideV" not in xml and "\\delta" not in xml
    runs = [run for row in word.tables[0].rows for run in row.cells[0].paragraphs[0].runs]
    assert {"−1", "13"} <= {run.text for run in runs if run.font.superscript}
    assert "3" in {run.text for run in runs if run.font.subscript}
    assert {"n", "δ", "Iris"} <= {run.text for run in runs if run.italic}
    for shape in word.inline_shapes:
        image = word.part.related_parts[shape._inline.graphic.graphicData.pic.blipFill.blip.embed].image
        assert image.px_width / shape.width.inches > 590 and shape._inline.docPr.get("descr")
    assert len(word.inline_shapes) >= 3


def test_it_needs_no_tex_and_the_same_input_gives_the_same_bytes(iris):
    done = run(COMMAND, "build", IRIS, "--docx", "--resolution", "72", "--out", "alone", env={"PATH": ""})
    assert "report.docx" in done.stdout, done.stderr
    write_report(iris, docx=True, resolution=72)
    assert Path("out/report.docx").read_bytes() == Path("alone/report.docx").read_bytes()


def test_latex_that_word_cannot_show_is_refused_and_not_dropped(study):
    with pytest.raises(InputError, match=r"\\ce\{NO3\}"):
        write_report(study, docx=True, title={"latex": r"\ce{NO3}"})
    assert not Path("out").exists()
