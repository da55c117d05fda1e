"""Papers as people write them. An archive has the same pages, and nothing that they do not show."""

import re
from pathlib import Path

import pypdfium2
import pytest
from PIL import Image, PngImagePlugin

from addreport.cli.commands import main
from tests.output.bundling import assert_looks_the_same, compile_in, picture, unpack, write
from tests.support import pdf_text, snapshot


def paper(body, preamble="", document_class="article"):
    return (
        f"\\documentclass{{{document_class}}}\n{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"
    )


def bundled(files):
    """The names in the archive, once it is found to look the same and to hold nothing private."""
    write(files)
    assert main(["bundle", "paper.tex"]) == 0
    names = unpack()
    assert [name for name in names if b"private" in Path("alone", name).read_bytes().lower()] == []
    assert_looks_the_same(compile_in("."), compile_in("alone"))
    return names


BRANCHES = r"""\ifdraft Private one \else Shown. \fi
\ifnum\version>1 private\else Old\fi
\if0
Private {\bfseries
\fi
\ifthenelse{\boolean{draft}}{private}{Short.}
\drafttrue\ifdraft Now shown.\fi
\iffalse\end{document}\fi More.
\end{document}
A private draft."""
REMARKS = r"""Text\todo[author=Private]{A private \emph{doubt}} and \remark{private} more\remark{Text}.
\begin{notes}
\emph{private}
\end{notes}
\remark{\finding} \hide We never said this private thing.\endhide Last."""
VERBATIM = r"""\verb|5% a| and \lstinline{x %in% y} % private
\begin{rcode}
x %>% y {
\end{rcode}
|a % b| \url{http://example.org/a%20b} 5\% \\% private
\lstinputlisting[firstline=2,lastline=2]{code/run.R}"""
PAPERS = {
    "branches": {"paper.tex": paper(BRANCHES, r"\usepackage{ifthen}\newif\ifdraft\def\version{1}")},
    "remarks": {
        "paper.tex": paper(
            REMARKS,
            r"\usepackage[disable]{todonotes}\usepackage{comment}\excludecomment{notes}\newcommand\remark[1]{}"
            r"\newcommand\finding{Private}\newcommand\unused{Private}\long\def\hide#1\endhide{}",
        )
    },
    "verbatim": {
        "paper.tex": paper(
            VERBATIM, r"\usepackage{listings,url}\lstnewenvironment{rcode}{}{}\lstMakeShortInline|"
        ),
        "code/run.R": "setwd('/home/private')\nx <- y %>% f\n# A private note\n",
    },
    "class and package": {
        "paper.tex": paper(
            r"\lab\ \bob{Private} \IfFileExists{notes.tex}{Found}{}", r"\usepackage{tex/lab}", "tex/school"
        ),
        "tex/school.cls": "% Private\n\\LoadClass{article}\n\\endinput\nPrivate\n",
        "tex/lab.sty": "\\newcommand\\lab{Our lab}\\let\\bob\\@gobble\n\\newcommand\\rival{A private lab}\n",
        "notes.tex": "Private",
    },
    "ends of files": {
        "paper.tex": paper("\\input{a}\\input{b}\nA \\input{drawing} B", r"\usepackage{standalone}"),
        "a.tex": "First \\endinput still read\nPrivate\n",
        "b.tex": "Second\n\\ifdefined\\full\\else\\expandafter\\endinput\\fi\nPrivate\n",
        "drawing.tex": paper(r"\rule{1cm}{1cm}", r"\title{Private}", "standalone"),
    },
    "columns of a plot": {
        "paper.tex": paper(
            r"\tikz{\begin{axis}\addplot table[x=depth,y=heat,col sep=comma]{data/lake.csv};\end{axis}}",
            r"\usepackage{pgfplots}",
        ),
        "data/lake.csv": "# Private\nowner,depth,place,heat\nprivate,1,private,2\nprivate,2,private,5\n",
    },
}


@pytest.mark.parametrize("name", PAPERS)
def test_what_the_pages_do_not_show_stays_behind(name):
    assert "paper.tex" in bundled(PAPERS[name])


def test_the_author_is_told_what_was_removed_and_where(capsys):
    body = "Text % private\n\\input{part}"
    assert bundled(
        {"paper.tex": paper(body, r"\newcommand\remark[1]{}"), "part.tex": "\n\\remark{Private}"}
    ) == {"paper.tex"}
    said = capsys.readouterr().out
    assert "comments: paper.tex, line 4" in said and "the text of \\remark: part.tex, line 2" in said
    assert "remark" not in Path("alone/paper.tex").read_text()


def test_links_and_a_licence_stay():
    licensed = (
        "% Copyright A. Publisher. Under the LaTeX Project Public License.\n\n% Private\n\\def\\spare{}\n"
    )
    preamble = r"\usepackage{hyperref,journal}\newcommand\site[2]{\href{#1}{#2}}"
    bundled({"paper.tex": paper(r"\site{https://example.org/data}{Here}", preamble), "journal.sty": licensed})
    assert "example.org/data" in Path("alone/paper.tex").read_text()
    assert Path("alone/journal.sty").read_text() == licensed.replace("% Private\n", "")


def test_each_name_gets_the_picture_that_tex_gave_it():
    for name, colour in {"one": "red", "two": "blue", "part": "green", "year 2/río": "black"}.items():
        picture(f"{name}/p.png", colour)
    picture("mapa (región).png", "orange")
    body = r"""\graphicspath{{one/}}\includegraphics{p} \graphicspath{{two/}}\includegraphics{p}
\def\place{one}\photo{\place} \photo{year 2/río} \includegraphics{mapa (región)}\graphicspath{}
\subfile{part/s}"""
    preamble = r"\usepackage{graphicx,subfiles}\newcommand\photo[1]{\includegraphics{#1/p}}"
    part = (
        "\\documentclass[../paper.tex]{subfiles}\n\\begin{document}\n\\includegraphics{p}\n\\end{document}\n"
    )
    names = bundled({"paper.tex": paper(body, preamble), "part/s.tex": part})
    assert len(names) == 6 and all(re.fullmatch(r"[A-Za-z0-9_+.-]+", name) for name in names)


def test_a_slightly_wrong_picture_is_refused_with_its_line(capsys):
    picture("one/p.png", (200, 200, 200))
    picture("two/p.png", (200, 200, 215))
    body = "Text\n\n\\foreach \\place in {one,two}{\\graphicspath{{\\place/}}\\includegraphics{p}}\\par"
    write({"paper.tex": paper(body, r"\usepackage{graphicx,pgffor}")})
    before = snapshot(Path())
    assert main(["bundle", "paper.tex"]) == 2 and snapshot(Path()) == before
    assert "paper.tex, line 6: page 1 would not look the same" in capsys.readouterr().err


def test_pictures_lose_their_metadata_and_their_other_pages():
    red, blue = (Image.new("RGB", (60, 40), colour) for colour in ("red", "blue"))
    (note := PngImagePlugin.PngInfo()).add_text("Comment", "private")
    (exif := Image.Exif())[0x010E] = "private"
    red.save("a.png", pnginfo=note)
    red.save("b.jpg", exif=exif, comment="private")
    red.save("c.pdf", save_all=True, append_images=[blue], title="private")
    body = r"\includegraphics{a}\includegraphics{b}\includegraphics[page=2]{c}"
    assert bundled({"paper.tex": paper(body, r"\usepackage{graphicx}")}) == {
        "paper.tex",
        "a.png",
        "b.jpg",
        "c.pdf",
    }
    document = pypdfium2.PdfDocument("alone/c.pdf")
    assert [len(list(page.get_objects())) for page in document] == [0, 1]
    assert not document.get_metadata_value("Title")


def test_chapters_that_are_not_included_leave_only_their_numbers():
    chapters = {"a.tex": r"\chapter{One}\label{a}Private", "b.tex": r"\chapter{Two}See \ref{a}."}
    write({"paper.tex": paper(r"\include{a}\include{b}", "", "report"), **chapters})
    compile_in(".")
    assert bundled({"paper.tex": paper(r"\include{a}\include{b}", r"\includeonly{b}", "report")}) == {
        "paper.tex"
    }
    assert pdf_text("alone/paper.pdf") == "Chapter2TwoSee1.2"
