"""Any text prints as typed."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pytest

from addreport import InputError, analyse, write_report
from addreport.common.text import clean
from addreport.document.metrics import text_width
from addreport.render.latex import symbols
from addreport.render.latex.escape import Escaper
from addreport.render.latex.templates import Templates
from tests.support import article, pdf_text, sample, squeezed, typeset

ENGINES = ["pdflatex", "lualatex", "xelatex"]
TRAPS = [
    *(
        r"\input{x}",
        "a_b&c#1",
        "US$ {x}\\",
        "50%~^^5c",
        "[0,5)",
        "*a--b---c",
        "<<a>>,,b",
        "!`?`",
        "\"a\" 'b'",
        "a|b",
    ),
    *(
        "δ¹³C ‰",
        "NO₃⁻ μg/L",
        "≥5 °C ±2",
        "São Ĉā Łódź",
        "Việt Ștefan",
        "Αθήνα ΔΩ",
        "a:b;c!d?",
        "ßÿœ",
        "<<1>> <% x %>",
    ),
]


def labelled(labels, variables=("x1", "x2", "x3"), groups=("a", "b", "c")):
    frame = sample(n=max(9, len(labels)))
    names = [groups[int(zone[-1]) - 1] for zone in frame["zone"]]
    return analyse(frame[:, 1:4].to_numpy(), names, names=variables, id=np.resize(labels, len(names)))


@pytest.mark.parametrize("engine", ENGINES)
def test_the_whole_escape_table_compiles_and_reads_back(engine):
    write_report(labelled(["a"]), figures="picture")
    latin = [
        chr(code)
        for code in (*range(33, 127), *range(0xA1, 0x250), *range(0x386, 0x3CF), *range(0x1E00, 0x1F00))
    ]
    characters = [
        c for c in {*latin, *symbols.SPELLINGS} if symbols.spelling(c) and c.strip() and clean(c) == c
    ]
    escape = Escaper()
    body = "\n\n".join(f"{ord(c)}({escape(c)})" for c in sorted(characters))
    log = typeset(Path(), article(rf"\addreportsetup {body}"), engine)
    assert "Missing character" not in log
    text = pdf_text("host.pdf")
    assert [c for c in characters if squeezed(f"{ord(c)}({c})") not in text] == []


@pytest.mark.parametrize("engine", ENGINES)
def test_traps_print_as_typed_everywhere(engine):
    title = "δ¹³C & 50% {of} #1_a\\b"
    write_report(
        labelled(TRAPS, TRAPS[:3], TRAPS[3:6]), pdf=True, engine=engine, title=title, author="Ñ. ~ Ö"
    )
    text = pdf_text("out/report.pdf")
    assert [label for label in [*TRAPS, title] if squeezed(label) not in text] == []
    info = subprocess.check_output(["pdfinfo", "out/report.pdf"], encoding="utf-8")
    assert title in info and "Ñ. ~ Ö" in info


@pytest.mark.parametrize("seed", range(4))
def test_arbitrary_labels_read_back(seed):
    random = np.random.default_rng(seed)
    alphabet = [chr(code) for code in range(33, 127)] + list("áçñõüłşαβμΩ²₂≥‰°−–  ") + list("-,<`'[*\\") * 3
    labels = [clean("A" + "".join(random.choice(alphabet, 7)))[i % 2 :] + "z" for i in range(36)]
    write_report(
        labelled(labels[6:], labels[:3], labels[3:6]), pdf=True, figures=["pgfplots", "picture"][seed % 2]
    )
    text = pdf_text("out/report.pdf")
    assert [label for label in labels if squeezed(label) not in text] == []


@pytest.mark.parametrize(
    ("engine", "figures"), [(None, "pgfplots"), ("lualatex", "picture"), (None, "matplotlib")]
)
def test_other_scripts_get_an_engine_and_a_font(engine, figures):
    groups = ("Север", "水質 A&B", "שלום")
    write_report(labelled(["Hải", "ა"], groups=groups), pdf=True, engine=engine, figures=figures)
    assert Path("out/report.tex").read_text().startswith(f"% !TeX program = {engine or 'xelatex'}\n")
    text = pdf_text("out/report.pdf")
    assert all(squeezed(word) in text or word[::-1] in text for word in (*groups, "Hải", "ა"))


@pytest.mark.parametrize("engine", ["xelatex", "lualatex"])
def test_a_font_is_loaded_by_its_file_and_failing_that_by_its_family(engine):
    write_report(labelled(["a"]), figures="picture")
    escape = Escaper()
    latex, font = escape("Север"), escape.fonts["Север"]
    assert font.file.name in latex
    for source in (latex.replace(f"{{{font.family}}}", "{None}"), latex.replace(font.file.name, "none.ttf")):
        typeset(Path(), article(source), engine)
        assert "Север" in pdf_text("host.pdf")


def test_the_signs_for_the_sexes_need_no_other_engine():
    write_report(labelled(["a"], groups=("♀", "♂", "juv.")), pdf=True)
    assert Path("out/report.tex").read_text().startswith("% !TeX program = pdflatex")
    assert "Variablejuv.♀♂" in pdf_text("out/report.pdf")


def test_a_character_without_a_font_is_an_error():
    with pytest.raises(InputError, match=r'U\+10FFF0.*"b\U0010fff0".*Install'):
        write_report(labelled(["a", "b\U0010fff0"]))
    with pytest.raises(InputError, match="pdflatex cannot print"):
        write_report(labelled(["Север"]), engine="pdflatex")
    assert not Path("out").exists()


def test_a_name_is_latex_only_where_it_is_marked():
    names = {"x1": {"latex": r"$\delta^{13}$C"}, "x2": r"$\delta$N"}
    for figures in ("picture", "matplotlib"):
        write_report(labelled(["a"]), pdf=True, figures=figures, variable_names=names)
        assert "δ13C" in pdf_text("out/report.pdf") and r"$\delta$N" in pdf_text("out/report.pdf")


def test_measured_widths_are_never_short():
    write_report(labelled(["a"]), figures="picture")
    labels = [*TRAPS, "Culmen Length (mm)", "AVWAY", "illicit", "0123456789", "WMWMW", "fjord f'"]
    measure = r"\setbox0\hbox{%s}\typeout{WIDTH \the\wd0}"
    body = "".join(measure % (face + Escaper()(label)) for face in ("", r"\bfseries ") for label in labels)
    log = typeset(
        Path(),
        article(rf"\begin{{addreportfigure}}\addreportfont{{latin-modern}}{body}\end{{addreportfigure}}"),
    )
    widths = np.array(re.findall(r"WIDTH ([\d.]+)pt", log), float)
    ours = np.array([text_width(label, 7, bold) for bold in (False, True) for label in labels])
    assert (ours > widths - 0.5).all()
    assert ours[len(TRAPS)] < 1.02 * widths[len(TRAPS)]


def test_templates_escape_once_and_refuse_raw_numbers():
    Path("own").mkdir()
    Path("own/a.j2").write_text(
        "<% macro m(x) %>\\b{<< x >>}<% endmacro %><% set y %><< m(v) >><% endset %><< y >>"
    )
    assert Templates("own").render("a", v="5%") == r"\b{5\%}"
    for value in (0.1, None):
        with pytest.raises(InputError, match=r"a\.j2, line 1: cannot print"):
            Templates("own").render("a", v=value)
