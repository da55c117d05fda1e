"""The Word file says what the PDF says."""

import re
import zipfile
from collections import Counter
from pathlib import Path

import docx
import pdfplumber
import polars as pl
import pytest
from docx.oxml.ns import qn
from docx.shared import Pt

from addreport import InputError, analyse, write_report
from tests.support import AWKWARD, COMMAND, IRIS, awkward_study, needs, pdf_text, run, sample, squeezed

NAMES = {"x1": "EC (µS cm⁻¹)", "x2": "NO₃ & <b>", "x3": {"latex": r"$\delta^{13}$C of \emph{Iris}"}}
# A number with decimals, or a word with a capital.
WHOLE = r"−?\d*[.,]\d+|[A-Z][a-zó]{3,}"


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
            # The two may split a table into different panels, after the names of its rows.
            assert all(comparable(text) in pdf for text in cells)
            assert is_head or any(comparable("".join(cells[stub:])) in pdf for stub in (1, 2))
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
    assert 'w:val="15"' in re.search(r'"compatibilityMode"[^>]*', word.settings.element.xml)[0]
    # An updated cross-reference copies the bold of a caption's runs, and not that of its style.
    assert word.styles["Caption"].font.bold
    assert not re.search(r"<w:b/>", "".join(re.findall(r"(?s)<w:bookmarkStart.*?<w:bookmarkEnd", xml)))
    assert all(table.autofit and table.style.name == "Ruled Table" for table in word.tables)
    assert "<w:sz " not in xml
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
    # The backslash was lost to the string, and Word would not open the file.
    with pytest.raises(InputError, match="raw string"):
        write_report(study, docx=True, resolution=72, title={"latex": "$\beta$"})
    assert not Path("out").exists()


@needs("soffice")
def test_no_number_or_head_breaks_when_a_co_author_sets_12_pt():
    results = {"many": analyse(sample(2, 60, 5, 9)), "two": analyse(sample(2, 30, 3, 2))}
    expected = {}
    for (name, result), options in zip(
        results.items(), ({"convention": "apa"}, {"language": "es"}), strict=True
    ):
        write_report(result, docx=True, resolution=72, **options)
        word = docx.Document("out/report.docx")
        for style in ("Normal", "Table Text"):
            word.styles[style].font.size = Pt(12)
        word.save(f"{name}.docx")
        cells = ([*cell.iter(qn("w:t"))] for cell in word.element.iter(qn("w:tc")))
        texts = ("".join(node.text for node in cell) for cell in cells)
        expected[name] = Counter(piece for text in texts for piece in re.findall(WHOLE, text))
    profile = f"-env:UserInstallation={Path('profile').resolve().as_uri()}"
    done = run("soffice", profile, "--headless", "--convert-to", "pdf", "many.docx", "two.docx")
    assert done.returncode == 0, done.stderr
    for name, pieces in expected.items():
        with pdfplumber.open(f"{name}.pdf") as pdf:
            text = " ".join(page.extract_text(use_text_flow=True) for page in pdf.pages)
        assert len(pieces) > 100
        assert pieces - Counter(re.findall(WHOLE, text)) == {}


def test_a_manuscript_has_only_the_chosen_exhibits_and_apa_doubles_its_spacing(iris):
    chosen = ["rows", "overview-1-2", "confusion", "descriptives"]
    # This is the line of the class apa7, which is longer than the page's.
    write_report(iris, manuscript=chosen, convention="apa", width="469pt", resolution=72)
    assert not Path("out/report.docx").exists()
    word = docx.Document("out/manuscript.docx")

    def texts(style):
        return [text_of(p).replace("\u00a0", " ") for p in word.paragraphs if p.style.name == style]

    assert texts("Heading 1") == ["Abstract", *texts("Title"), "Method", "Results", "References"]
    captions = [re.match(r"\w+ \d\W?\w+", caption)[0] for caption in texts("Caption")]
    assert captions[:3] == ["Table 1Means", "Figure 1(a", "Table 2Cross"] and len(captions) == 4
    cited = re.findall(r"(?:Table|Figure)s? \d+", " ".join(texts("Body Text")))
    assert list(dict.fromkeys(cited))[:3] == ["Table 1", "Figure 1", "Table 2"] and "Table 4" not in cited
    page, (figure,) = word.sections[0], word.inline_shapes
    assert figure.width <= page.page_width - page.left_margin - page.right_margin
    assert word.styles["Body Text"].paragraph_format.line_spacing == 2
    assert word.styles["Normal"].font.size == Pt(12)

    write_report(
        iris, manuscript=["confusion"], docx=True, convention="apa", sections=["summary"], resolution=72
    )
    assert len(docx.Document("out/manuscript.docx").tables) == 1
    assert docx.Document("out/report.docx").styles["Body Text"].paragraph_format.line_spacing == 1


def test_an_unknown_exhibit_is_refused(iris):
    with pytest.raises(InputError, match=r'--manuscript: .* Did you mean "confusion"'):
        write_report(iris, manuscript=["confusions"])
    assert not Path("out").exists()


def test_users_text_stays_text():
    write_report(awkward_study(), docx=True, resolution=72, title=AWKWARD[2], author=AWKWARD[3])
    word = docx.Document("out/report.docx")
    assert [word.core_properties.title, word.core_properties.author] == AWKWARD[2:4]
    assert [paragraph.text for paragraph in word.paragraphs[:2]] == AWKWARD[2:4]
    assert set(AWKWARD) <= {cell.text for cell in word.tables[0].columns[0].cells}
