"""Text fragments and live values in an author's paper."""

import re
from pathlib import Path

import pdfplumber
import pytest
from msgspec.structs import replace

from addreport import InputError, write_report
from addreport.document.inline import Citation, Maths, Reference, Value, plain, text, values_in
from addreport.document.model import Paragraph, Sentence
from addreport.document.numbers import Format, Notation, Number
from addreport.options import ReportOptions
from addreport.render.latex.renderer import Renderer
from addreport.render.latex.templates import Templates
from tests.render.pages import complaints, document_of, page_texts, study
from tests.support import article, pdf_text, run, squeezed, typeset

NO_HYPHENS = r"\hyphenpenalty10000\pagestyle{empty}"


def paper_with(result, sentences, **options):
    """A preamble, and a fragment of these sentences."""
    document = document_of(result, **options)
    quoted = {value.key: value.content for sentence in sentences for value in values_in(sentence.text)}
    texts = {"made": [Paragraph("made", sentences)]}
    document = replace(document, texts=texts, values=document.values | quoted)
    renderer = Renderer(document, ReportOptions(figures="picture", **options))
    return renderer.fragment("preamble") + NO_HYPHENS, renderer.fragment("made")


@pytest.mark.parametrize(
    ("parts", "typed"),
    [
        (["Bα = λVα"], r"$B\alpha = \lambda V\alpha$"),
        (["χ²(df₁) ≥ cos² θ"], r"$\chi^2(\mathit{df}_1) \geq \cos^2 \theta$"),
        (["Λ = ", Number(-1.5e-12, Format("scientific", 1))], r"$\Lambda = -1{,}5\times10^{-12}$"),
    ],
)
def test_maths_is_ordinary(parts, typed):
    assert Templates(None, Notation(",", "\u202f")).spell([Maths(tuple(parts))]) == typed


@pytest.mark.parametrize("language", ["en", "fr"])
def test_without_labels_the_fragments_say_what_the_document_says(language):
    write_report(study("tight"), language=language, figures="picture")
    document = document_of(study("tight"), language=language)
    paragraphs = [*document.texts["summary"], *document.texts["results"]]
    body = "".join(rf"\input{{out/text/{paragraph.name}}}" for paragraph in paragraphs)
    typeset(Path(), article(body, r"\input{out/preamble}" + NO_HYPHENS))
    said = [sentence.text for paragraph in paragraphs for sentence in paragraph.sentences]
    assert pdf_text("host.pdf") == squeezed("".join(plain(s, document.notation) for s in said)).replace(
        "'", "’"
    )


@pytest.mark.parametrize(
    ("name", "labels", "printed"),
    [
        (None, [], "One. Two (x)."),
        (None, ["tab:wilks"], "One (Table 1). Two (x; Table 1)."),
        (
            None,
            ["tab:means", "tab:wilks", "fig:scree"],
            "One (Tables 1 and 2; Figure 1). Two (x; Table 2).",
        ),
        ("Lake", ["tab:means", "tab:Lake:wilks"], "One (Table 2). Two (x; Table 2)."),
    ],
)
def test_fragments_refer_to_what_the_host_has_labelled(iris, name, labels, printed):
    sentences = [
        Sentence(text("One", Reference(("means", "wilks", "scree")), ".")),
        Sentence(text("Two (x", Reference(("wilks",), joined=True), ").")),
    ]
    preamble, fragment = paper_with(iris, sentences, name=name)
    counters = {"tab": "table", "fig": "figure"}
    marks = "".join(rf"\refstepcounter{{{counters[label[:3]]}}}\label{{{label}}}" for label in labels)
    for _ in range(2):
        log = typeset(Path(), article(fragment + marks, preamble))
    assert page_texts("host.pdf")[0].strip() == printed and "undefined" not in log


def test_a_copied_paragraph_follows_the_data(iris, rivers):
    write_report(iris)
    copied = Path("out/text/summary.tex").read_text(encoding="utf-8")
    sentence = next(line for line in copied.splitlines() if r"\addvalue{n}" in line)
    assert "150" not in copied
    write_report(rivers)
    typeset(Path(), article(sentence, r"\input{out/values}" + NO_HYPHENS))
    assert "(40individuals)" in pdf_text("host.pdf")


@pytest.mark.parametrize(
    ("before", "after", "tool", "cited"),
    [
        ("", r"\bibliographystyle{plain}\bibliography{out/references}", "bibtex", r"Shown\[1\]\.Holm\[2\]"),
        (
            r"\usepackage[numbers]{natbib}",
            r"\bibliographystyle{plainnat}\bibliography{out/references}",
            "bibtex",
            r"Shown\[1\]\.Holm\[2\]",
        ),
        (
            r"\usepackage{biblatex}\addbibresource{out/references.bib}",
            r"\printbibliography",
            "biber",
            r"Shown\[1\]\.Holm\[2\]",
        ),
        (
            r"\usepackage[round]{natbib}",
            r"\bibliographystyle{plainnat}\bibliography{out/references}",
            "bibtex",
            r"Shown\(CastilloElizondoandRodríguezRojas,1999\)\.Holm\(1979\)",
        ),
        (
            r"\usepackage[style=authoryear]{biblatex}\addbibresource{out/references.bib}",
            r"\printbibliography",
            "biber",
            r"Shown\(CastilloElizondoandRodríguezRojas,?1999\)\.Holm\(1979\)",
        ),
    ],
)
def test_a_citation_has_its_brackets(iris, before, after, tool, cited):
    write_report(iris)
    sentence = text("Shown", Citation(("castillo1999",)), ". Holm", Citation(("holm1979",), year_only=True))
    preamble, fragment = paper_with(iris, [Sentence(sentence)])
    source = article(fragment + after, r"\usepackage[T1]{fontenc}\usepackage{lmodern}" + preamble + before)
    typeset(Path(), source)
    assert run(tool, "host").returncode == 0
    typeset(Path(), source)
    typeset(Path(), source)
    assert re.match(cited, pdf_text("host.pdf")) and "Análisisdiscriminante" in pdf_text("host.pdf")


def test_every_cited_work_is_in_the_bibliography(iris):
    write_report(iris)
    cited = re.findall(
        r"\\cite(?:p|named)\{(.*?)\}", Path("out/text/methods-full.tex").read_text(encoding="utf-8")
    )
    entries = re.findall(r"@\w+\{(.*),", Path("out/references.bib").read_text(encoding="ascii"))
    assert cited and set(",".join(cited).split(",")) == set(entries)


def test_a_statistic_never_breaks_and_a_long_name_does(iris):
    statistic = Maths(("F(1, 2) = ", Value("made", Number(3.5, Format("fixed", 1)))))
    sentences = [Sentence(text("a " * i, statistic, " ", "Abcdefgh" * 12, ".")) for i in range(20)]
    preamble, fragment = paper_with(iris, sentences)
    log = typeset(Path(), article(fragment, preamble + r"\textwidth160pt"))
    lines = [squeezed(line) for page in page_texts("host.pdf") for line in page.splitlines()]
    assert sum(line.count("F(1,2)=3.5") for line in lines) == 20 and complaints(log) == []


def test_unrounded_values_expand_for_siunitx(iris):
    write_report(iris, name="iris", language="es", figures="picture")
    body = (
        r"\edef\kept{\addrawvalue[iris]{eigenvalue.1}}\typeout{RAW \kept}"
        r"\num[round-mode=places,round-precision=5]{\addrawvalue[iris]{inertia.1}}"
    )
    log = typeset(Path(), article(body, r"\input{out/preamble}\usepackage[group-digits=none]{siunitx}"))
    assert float(re.search("RAW (.*)", log)[1]) == pytest.approx(iris.eigenvalues[0], rel=1e-13)
    assert pdf_text("host.pdf").startswith(f"{100 * iris.inertia_shares[0]:.5f}")
    with pytest.raises(AssertionError, match="No number has the key"):
        typeset(Path(), article(r"\addrawvalue[iris]{caption.means}"))


def test_two_analyses_share_a_paper_and_wrong_keys_are_errors(iris, rivers):
    write_report(iris, "a")
    write_report(rivers, "b", name="rivers")
    write_report(rivers, "c")
    both = r"\input{a/preamble}\input{a/values}\input{b/preamble}"
    body = (
        r"\addvalue{n},\addvalue[rivers]{n},\addvalue{wilks.p},\addvalue{size.setosa}\input{b/tables/means}"
    )
    typeset(Path(), article(body, both))
    assert pdf_text("host.pdf").startswith("150,40,<0.001,50")
    with pytest.raises(AssertionError, match=r"Unknown key eigenvalue\.9"):
        typeset(Path(), article(r"\addvalue{eigenvalue.9}", r"\input{a/values}"))
    with pytest.raises(AssertionError, match="same name"):
        typeset(Path(), article(r"\addvalue{n}", r"\input{a/values}\input{c/values}"))


def test_values_work_in_capitalised_headings_and_in_bookmarks(iris):
    write_report(iris, name="Iris", figures="picture")
    start = r"\documentclass{revtex4-2}\input{out/preamble}\usepackage{hyperref}\usepackage{bookmark}"
    body = r"\section{Share \addvalue[Iris]{inertia.1}}$p \addvalue[Iris]{wilks.p.relation}$"
    log = typeset(Path(), rf"{start}\begin{{document}}{body}\end{{document}}")
    assert "Token not allowed" not in log and "SHARE81.4%p<0.001" in pdf_text("host.pdf")
    with pdfplumber.open("host.pdf") as pdf:
        assert [title.strip() for _, title, *_ in pdf.doc.get_outlines()] == ["Share 81.4%"]


def test_apa_captions_come_as_a_title_and_a_note(iris):
    write_report(iris, convention="apa", figures="picture")
    keys = [
        "caption.means",
        "caption.overview-1-2.title",
        "caption.overview-1-2.note",
        "caption.overview-1-2",
    ]
    body = "START".join(rf"\addvalue{{{key}}}" for key in keys)
    typeset(Path(), article(body, r"\input{out/values}" + NO_HYPHENS))
    table, title, note, whole = pdf_text("host.pdf").split("START")
    assert not table.endswith(".") and not title.endswith(".")
    assert (
        "(a)" in title and "(b)" in title and "ellipse" in note and sorted(f"{title}.{note}") == sorted(whole)
    )


def test_one_fragment_can_be_had_by_name(iris):
    write_report(iris)
    renderer = Renderer(document_of(iris), ReportOptions())
    for name, path in {
        "means": "tables/means",
        "scree": "figures/scree",
        "text/results": "text/results",
    }.items():
        assert renderer.fragment(name) == Path(f"out/{path}.tex").read_text(encoding="utf-8")
    with pytest.raises(InputError, match="eigenvalues"):
        renderer.fragment("eigenvalue")
