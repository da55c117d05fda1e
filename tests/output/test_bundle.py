"""Papers are bundled by the command, and the archives judged by other tools than those that made them."""

import re
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pdfplumber
import polars as pl
import pytest
from PIL import Image

from addreport import analyse, write_report
from addreport.cli.commands import main
from addreport.options.commands import BundleOptions
from addreport.output.bundle import bundle
from tests.output.bundling import (
    BOOK,
    PLANE,
    assert_looks_the_same,
    compile_in,
    each_release,
    patches,
    picture,
    succeed,
    unpack,
    write,
)
from tests.support import EXAMPLES, article, pdf_text, run, sample, snapshot


@each_release
def test_the_example_paper(release):
    shutil.copytree(
        EXAMPLES / "paper", ".", dirs_exist_ok=True, ignore=shutil.ignore_patterns("out", "*.pdf")
    )
    succeed(*release, "make")
    before = snapshot(Path())
    succeed(*release, "addreport", "bundle", "paper.tex", "--out", "submission.zip")
    assert snapshot(Path()).items() - before.items() == {
        (Path("submission.zip"), Path("submission.zip").read_bytes())
    }
    count = Path("paper.tex").read_text().count("out/figures/")
    assert unpack() == {"paper.tex", *(f"Fig{number + 1}.pdf" for number in range(count))}
    source = Path("alone/paper.tex").read_text()
    assert not re.search(
        r"\\input|\\addvalue|addreport(value|figure|see|if|table)|pgfplots|\\bibliography\b", source
    )
    assert source.partition(r"\begin{document}")[0].count("\n") < 60
    assert_looks_the_same(Path("paper.pdf"), compile_in("alone", release=release))


THESIS = {
    "thesis.tex": r"""\documentclass{styles/school}
\usepackage[T1]{fontenc}\usepackage{lmodern}
\usepackage[spanish]{babel}\usepackage[round]{natbib}
\input{flowers/preamble}
\input rivers/preamble
\usepackage{comment,hyperref}
\graphicspath{{photos/}}
\begin{document}
\tableofcontents
\include{chapters/one}
% \include{chapters/private}
\iffalse\input{chapters/private}\fi
\include{chapters/two}
\bibliographystyle{plainnat}
\bibliography{flowers/references,rivers/references,../library}
\end{document}
A private postscript.
""",
    "styles/school.cls": "\\LoadClass{report}\\RequirePackage{graphicx}\n",
    "chapters/private.tex": "A private chapter.",
    "chapters/one.tex": r"""\chapter{\addvalue[flowers]{n} flores}
\input{flowers/text/methods}
Véase \citet{own}: 5\,\% y $\lambda = \addvalue[flowers]{eigenvalue.1}$. % A private remark.
\verb|\input{a} % stays| \url{https://example.org/a%20b}
\begin{figure}\includegraphics{map}\includegraphics{chapters/map.png}\caption{Mapa}\end{figure}
\begin{figure}\centering\input{flowers/figures/plane-1-2}
\caption{\addvalue[flowers]{caption.plane-1-2}}\end{figure}
\begin{comment}
A private doubt.
\end{comment}
\endinput
A private draft.
""",
    "chapters/two.tex": r"""\chapter{Ríos}
\input{rivers/text/results}
\begin{table}\caption{\addvalue[rivers]{caption.eigenvalues}}\label{tab:rivers:eigenvalues}
\input{rivers/tables/eigenvalues}\end{table}
\begin{figure}\centering
\resizebox{.4\linewidth}{!}{\input{rivers/figures/plane-1-2}}
\resizebox{.4\linewidth}{!}{\input{rivers/figures/circle-1-2}}
\caption{Con $p \addvalue[rivers]{wilks.p.relation}$}\end{figure}
""",
    "../library.bib": BOOK,
}


@each_release
def test_a_thesis_with_two_analyses(release, iris, rivers, monkeypatch):
    Path("thesis").mkdir()
    monkeypatch.chdir("thesis")
    write_report(iris, "flowers", name="flowers", language="es")
    write_report(rivers, "rivers", name="rivers", language="es", figures="picture")
    # The installed Spanish babel is too old for the current kernel.
    language = {"thesis.tex": THESIS["thesis.tex"].replace("[spanish]", "[english]")} if release else {}
    write(THESIS | language)
    picture("photos/map.png", "red")
    picture("chapters/map.png", "blue")
    picture("photos/unused.png", "green")
    succeed(*release, "addreport", "bundle", "thesis/thesis.tex", "--out", "thesis/submission.zip", cwd="..")
    ours = {"Fig2.pdf", "Fig3a.pdf", "Fig3b.pdf"}
    assert unpack() == {"thesis.tex", "school.cls", "photos-map.png", "chapters-map.png", *ours}
    source = Path("alone/thesis.tex").read_text()
    assert "A private" not in source and r"\addvalue" not in source
    assert source.count(r"def\addreportsetup") == 1 and r"\addreportsee" not in source
    assert r"Tabla~\ref{tab:rivers:eigenvalues}" in source
    compile_in(".", "thesis", release, passes=1)
    run("bibtex", "thesis")
    paper = compile_in(".", "thesis", release, passes=3)
    assert all(words in pdf_text(paper) for words in ("150flores", "FieldNotes", "%stays", "a%20b"))
    assert_looks_the_same(paper, compile_in("alone", "thesis", release, passes=3))


def test_figures_come_in_the_formats_asked_for_and_the_archive_is_reproducible(iris):
    write_report(iris, figures="picture")
    write({"paper.tex": article(PLANE)})
    command = ["bundle", "paper.tex", "--figure-files", "eps,tiff", "--resolution", "300"]
    assert main(command) == 0
    first = Path("submission.zip").read_bytes()
    assert main(command) == 0 and Path("submission.zip").read_bytes() == first
    assert unpack() == {"paper.tex", "Fig1.pdf", "Fig1.eps", "Fig1.tiff"}
    width = float(re.search(r"Page size: +([\d.]+)", succeed("pdfinfo", "alone/Fig1.pdf"))[1])
    with Image.open("alone/Fig1.tiff") as tiff:
        assert tiff.info["dpi"] == (300, 300) and tiff.mode == "RGB"
        assert tiff.width == pytest.approx(width / 72 * 300, abs=1)
        with Image.open("alone/Fig1.eps") as eps:
            eps.load(scale=4)
            small = [np.array(image.convert("L").resize((30, 30)), int) for image in (tiff, eps)]
    assert small[0].min() < 230 and np.abs(small[0] - small[1]).mean() < 4


@pytest.mark.parametrize("back_end", ["pgfplots", "matplotlib"])
def test_the_images_of_a_figure_go_inside_its_file(back_end):
    write_report(analyse(sample(n=30_000), permutations=0), figures=back_end, sections=["summary"])
    write({"paper.tex": article(PLANE)})
    assert main(["bundle", "paper.tex"]) == 0 and unpack() == {"paper.tex", "Fig1.pdf"}
    assert_looks_the_same(compile_in("."), compile_in("alone"))


@pytest.mark.parametrize("name", ["figures/map", "figures/map.eps"])
def test_an_eps_figure_goes_as_the_conversion_that_the_author_made(name, capsys):
    picture("figures/map.eps", "red")
    write({"paper.tex": article(rf"Map \includegraphics{{{name}}}", r"\usepackage{graphicx}")})
    assert main(["bundle", "paper.tex"]) == 1 and "converts its EPS" in capsys.readouterr().err
    picture("figures/map-eps-converted-to.pdf", "red")
    assert main(["bundle", "paper.tex"]) == 0
    assert unpack() == {"paper.tex", "map.pdf"}
    colours = patches(compile_in("alone"))
    assert (colours[..., 0] - colours[..., 2]).max() > 20


def test_a_list_of_references_that_ends_in_a_comment():
    body = r"\cite{own}\bibliography{own}"
    write({"paper.tex": article(body, "").replace("article", "revtex4-2"), "own.bib": BOOK})
    assert main(["bundle", "paper.tex"]) == 0 and unpack() == {"paper.tex"}
    assert "FieldNotes" in pdf_text(compile_in("alone"))


LIBRARY = """% A private header
@string{press = "Field Press"}
@string{other = "A Private Press"}
@inbook{own, author={A. Writer}, title={Notes}, crossref={whole}, % private, really
  annote={Private doubts}, file={/home/private/a.pdf}, file={twice private}}
@book{whole, title={The Field}, publisher=press, year=2001, keywords={private}}
@book{uncited, title={A private book}, publisher=other, year=2002}
"""


def test_biblatex_gets_its_list_and_the_cited_part_of_its_database(capsys):
    preamble = r"\usepackage[style=authoryear]{biblatex}\addbibresource{sources/own.bib}"
    write({"paper.tex": article(r"\parencite{own}\printbibliography", preamble), "sources/own.bib": LIBRARY})
    assert main(["bundle", "paper.tex"]) == 0 and unpack() == {"paper.tex", "paper.bbl", "own.bib"}
    assert "rivate" not in Path("alone/own.bib").read_text() + Path("alone/paper.bbl").read_text()
    is_old = "format version 3.3" not in Path("alone/paper.bbl").read_text()
    assert ("arXiv cannot read paper.bbl" in capsys.readouterr().out) == is_old
    assert "(Writer2001)" in pdf_text(compile_in("alone"))


@pytest.mark.parametrize("engine", ["xelatex", "lualatex"])
def test_a_font_for_another_script_goes_with_the_paper(engine, capsys):
    write_report(
        analyse(sample().with_columns(pl.col("zone").replace({"zone1": "Байкал"}))), figures="picture"
    )
    write({"paper.tex": article(r"\input{out/tables/barycentres}" + PLANE)})
    assert main(["bundle", "paper.tex", *(["--engine=lualatex"] if engine == "lualatex" else [])]) == 0
    (font,) = unpack() - {"paper.tex", "Fig1.pdf"}
    assert font in Path("alone/paper.tex").read_text() and f'licence of "{font}"' in capsys.readouterr().out
    assert "Байкал" in pdf_text("alone/Fig1.pdf")
    assert_looks_the_same(compile_in(".", engine=engine), compile_in("alone", engine=engine))


def test_the_authors_macros_and_drawings_keep_what_they_need(iris, capsys):
    write_report(iris)
    preamble = r"""\input{out/preamble}
\newcommand\live[1]{\addvalue{#1}}\newcommand\exhibit[1]{\input{out/tables/#1}}
\newcommand\photo[1]{\includegraphics{photos/#1}}"""
    plot = r"\begin{tikzpicture}\begin{axis}\addplot table {series/tide.dat};\end{axis}\end{tikzpicture}"
    body = r"\live{n} flowers \exhibit{eigenvalues} \photo{lake} \ref{nowhere}" + plot
    write({"paper.tex": article(body, preamble), "series/tide.dat": "1 2\n3 4\n"})
    picture("photos/lake.png", "blue")
    assert main(["bundle", "paper.tex"]) == 0
    assert unpack() == {"paper.tex", "lake.png", "tide.dat"}
    said = capsys.readouterr().out
    assert "tide.dat" in said and '"nowhere"' in said
    assert_looks_the_same(compile_in("."), compile_in("alone"))


def test_files_join_the_paper_with_the_spaces_and_paragraphs_that_they_had():
    parts = {"word.tex": "b", "glued.tex": "c%\n", "ends.tex": "d\n\n", "starts.tex": "\ne\r\n"}
    body = "a \\input{word}\nz\\input{glued}z \\input{glued} z \\input{glued}\nz \\bfseries\\input{word} z\n"
    body += "\\input{ends}\nz \\input{starts}z % note\nz%note\nz\n% note\nz \\\\% note\nz 5\\% z"
    write({"paper.tex": article(body, ""), **parts})
    Path("word.tex").write_bytes(b"b")
    assert main(["bundle", "paper.tex"]) == 0 and unpack() == {"paper.tex"}
    laid_out = [succeed("pdftotext", "-layout", compile_in(folder), "-") for folder in (".", "alone")]
    assert laid_out[0] == laid_out[1]


def test_a_paper_in_latin_1_with_chapters_by_import():
    preamble = r"\usepackage[latin1]{inputenc}\usepackage[T1]{fontenc}\usepackage{lmodern,import,graphicx}"
    write({"my paper.tex": article(r"\subimport{part/}{one}", preamble), "part/two.tex": "Deux"})
    Path("part/one.tex").write_bytes("Été \\input{two} \\includegraphics{lake}".encode("latin-1"))
    picture("part/lake.png", "blue")
    assert main(["bundle", "my paper"]) == 0 and unpack() == {"my-paper.tex", "lake.png"}
    assert "ÉtéDeux" in pdf_text(compile_in("alone", "my-paper"))


def test_lists_of_references_go_along_when_the_files_stay_apart():
    """multibib numbers the second list on from the first, unless that is written into the paper."""
    body = r"\cite{a}\citemore{b}\bibliographystyle{plain}\bibliography{own}"
    body += r"\bibliographystylemore{plain}\bibliographymore{own}"
    works = "@misc{a, title={First}}\n@misc{b, title={Second}}\n"
    write({"paper.tex": article(body, r"\usepackage{multibib}\newcites{more}{More}"), "own.bib": works})
    assert main(["paper"]) == 0 and main(["bundle", "paper.tex"]) == 0
    assert unpack() == {"paper.tex", "paper.bbl", "more.bbl"}
    assert "[1][2]" in pdf_text(compile_in("alone"))


def test_a_package_from_the_authors_own_tex_tree_is_carried(monkeypatch):
    write(
        {
            "texmf/tex/latex/lab.sty": r"\newcommand\lab{Our lab}",
            "text/paper.tex": article(r"\lab", r"\usepackage{lab}"),
        }
    )
    monkeypatch.setenv("TEXMFHOME", str(Path("texmf").resolve()))
    assert main(["bundle", "text/paper.tex"]) == 0 and unpack() == {"paper.tex", "lab.sty"}


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        (r"\nonsense", 1, "Undefined control sequence"),
        (r"\cite{a}\bibliographystyle{plain}\bibliography{absent}", 1, "absent.bib"),
        (r"\verbatiminput{data.csv}", 2, "paper.tex, line 1: the paper reads data.csv, which is the data"),
        ("A\n\n\\input{deep/path}\n\nB", 2, 'the paper has "AItisindeep.B1" and the bundle "AItisin'),
        (
            "A\n\\edef\\place{deep}\n\\input{\\place/part}",
            2,
            "paper.tex, line 3: the bundle would not compile",
        ),
    ],
)
def test_a_paper_that_cannot_be_bundled_says_why_and_writes_nothing(body, status, words, capsys):
    sample().write_csv("data.csv")
    write_report(analyse("data.csv"), figures="picture", sections=["summary"])
    preamble = r"\usepackage{verbatim}\input{out/preamble}"
    write(
        {
            "paper.tex": article(body, preamble),
            "deep/path.tex": r"It is in \CurrentFilePath.",
            "deep/part.tex": "Deep",
        }
    )
    before = snapshot(Path())
    assert main(["bundle", "paper.tex"]) == status
    assert words in capsys.readouterr().err and snapshot(Path()) == before


def test_an_archive_that_the_author_added_to_is_not_overwritten(capsys):
    write({"paper.tex": article("Text", "")})
    assert main(["bundle", "paper.tex"]) == 0
    with zipfile.ZipFile("submission.zip", "a") as archive:
        archive.writestr("letter.txt", "Dear editor")
    assert main(["bundle", "paper.tex"]) == 2
    assert "would be overwritten" in capsys.readouterr().err and "letter.txt" in unpack()


def test_two_main_files_share_an_archive(iris):
    write_report(iris, figures="picture")
    picture("map.png", "red")
    write({name: article(PLANE + r"\includegraphics{map}") for name in ("paper.tex", "supplement.tex")})
    bundle([Path("paper.tex"), Path("supplement.tex")], BundleOptions())
    assert unpack() == {
        "paper.tex",
        "Fig1.pdf",
        "map.png",
        "supplement.tex",
        "supplement-Fig1.pdf",
        "own-map.png",
    }
    assert_looks_the_same(compile_in(".", "supplement"), compile_in("alone", "supplement"))


@each_release
def test_tables_of_every_shape_become_plain_and_stay_in_place(release, iris):
    write_report(iris, figures="picture", variable_names={"Petal width (cm)": "A name that has to wrap " * 3})
    table = r"\input{out/tables/%s}"
    body = [
        table % "individuals",
        r"\begin{table}[h]\caption{Panels}%s\end{table}" % (table % "variable-tests"),
        r"\resizebox{4cm}{!}{%s}" % (table % "confusion"),
        r"\begin{itemize}\item A %s\end{itemize}" % (table % "eigenvalues"),
        r"\twocolumn " + table % "individuals",
    ]
    preamble = r"\usepackage[T1]{fontenc}\usepackage{lmodern}\textwidth300pt\input{out/preamble}"
    write({"paper.tex": article("\n".join(body), preamble)})
    succeed(*release, "addreport", "bundle", "paper.tex")
    assert unpack() == {"paper.tex"}
    source = Path("alone/paper.tex").read_text()
    assert (
        not re.search(r"addreport(table|note|lines|otherwise)|ExplSyntax", source) and "{longtable}" in source
    )
    pages = [compile_in(folder, release=release) for folder in (".", "alone")]
    for paper, bundled in zip(*(pdfplumber.open(pdf).pages for pdf in pages), strict=True):
        places = [[(char["x0"], char["top"]) for char in page.chars] for page in (paper, bundled)]
        assert np.abs(np.subtract(*places)).max() < 0.1


def test_numbers_that_babel_would_change_keep_their_guard(iris):
    write_report(iris, figures="picture")
    preamble = r"\usepackage[spanish]{babel}\input{out/preamble}"
    write({"paper.tex": article(r"$\addvalue{eigenvalue.1}$, $p \addvalue{wilks.p.relation}$", preamble)})
    assert main(["bundle", "paper.tex"]) == 0 and unpack() == {"paper.tex"}
    assert r"\addvalue" not in Path("alone/paper.tex").read_text()
    assert "0.970,p<0.001" in pdf_text(compile_in("alone"))


def test_references_print_as_the_macros_print_them(iris):
    write_report(iris, language="fr", figures="picture")
    labels = "".join(
        rf"\refstepcounter{{table}}\label{{{name}}}" for name in ("tab:a", "tab:b", "tab:c", "fig:a")
    )
    body = r"""A\addreportsee{tab:a,tab:b,tab:x,tab:c,fig:a}.
B (p\addreportsee*{fig:a,tab:b})\addreportsee{fig:x}.
\addreportif{tab:x}{Never.}
\addreportif{tab:x,tab:a}{Always\addreportsee{tab:x,tab:a}.}
Last."""
    write({"paper.tex": article(labels + body)})
    assert main(["bundle", "paper.tex"]) == 0 and unpack() == {"paper.tex"}
    assert not re.search("Never|addreportsee|tab:x", Path("alone/paper.tex").read_text())
    laid_out = [succeed("pdftotext", "-layout", compile_in(folder), "-") for folder in (".", "alone")]
    assert laid_out[0] == laid_out[1] and "Tableaux" in laid_out[0]
