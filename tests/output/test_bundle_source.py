"""The parts of the bundle that need no TeX."""

from pathlib import Path

import pytest

from addreport.output.bundle.cuts import Printed
from addreport.output.bundle.file_names import flat_names
from addreport.output.bundle.tokens import source_of, tokenize
from addreport.output.bundle.values import defined_values, with_values
from addreport.render.latex.templates import BUILT_IN

AWKWARD = (
    "a\u00a0b \\@x\\\n\\verb+%{+ 5\\% %% c % d\\\n\n\n$$#1##\\begin{verbatim}\n%\n\\end{verbatim}\t\udce9\\"
)


def test_tokens_give_their_source_back_and_know_their_lines():
    for source in (AWKWARD, *(path.read_text(encoding="utf-8") for path in BUILT_IN.rglob("*.j2"))):
        assert source_of(tokenize(source, Path())) == source
    comments = [(token.text, token.line) for token in tokenize(AWKWARD, Path()) if token.kind == "comment"]
    assert comments == [("% c ", 2), (" d\\", 2)]


def test_a_line_counts_as_printed_across_a_page_break_and_a_ligature():
    printed = Printed(["The e\x1ecient groups were\r\n7", "Table 2\r\nkept apart by wa\ufffeter depth"])
    assert not any(map(printed.lacks, ["The efficient groups", "groups were kept apart", "by water"]))
    assert printed.lacks("groups kept apart") and printed.lacks("secret")


def test_flat_names_never_collide():
    files = [
        Path(name)
        for name in ("a/x.png", "b/X.png", "a-x.png", "Fig1.pdf", "../c/a/x.png", "y.png", "水.png", "火.png")
    ]
    names = flat_names(files, taken=["fig1.pdf"])
    assert len({name.casefold() for name in [*names.values(), "fig1.pdf"]}) == len(files) + 1
    assert names[Path("y.png")] == "y.png" and names[Path("a-x.png")] == "a-x.png"


@pytest.mark.parametrize(
    ("use", "expected"),
    [
        (r"\addvalue{R} and $r = \addvalue{r}$", r"\ensuremath{-}0,5 and $r = -0{,}5$"),
        (r"\[ \addvalue{share} \] \$ \addvalue{share}", r"\[ \textnormal{5\,\%} \] \$ 5\,\%"),
        (
            r"$\text{\addvalue{r}}$ \ensuremath{\addvalue{r}}",
            r"$\text{\ensuremath{-}0,5}$ \ensuremath{-0{,}5}",
        ),
        (r"\(p \addvalue{p.relation}\)", r"\(p \;\textnormal{\textless{}~0.001}\)"),
        (r"\num{\addrawvalue{r}} \bfseries\addvalue[B]{r}", r"\num{-0.512} \bfseries{two}"),
    ],
)
def test_values_are_written_as_an_author_would_type_them(use, expected):
    defined = r"""\addreportanalysis{}{1}
\addreportvalue{r}{\ensuremath{-}0,5}{-0.512}
\addreportvalue{share}{5\,\%}{0.05}
\addreportvalue{p.relation}{\textless{}~0.001}{0.0002}
\addreportanalysis{b}{2}
\addreportvalue{r}{two}{}
"""
    values = defined_values([tokenize(defined, Path())])
    assert source_of(with_values(tokenize(use, Path()), values, as_maths=True, guarded=False)) == expected
