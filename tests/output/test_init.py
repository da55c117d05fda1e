import json
import re
import shutil
import tomllib
import zipfile
from pathlib import Path

import polars as pl
import pytest

from addreport import analyse
from addreport.cli.commands import main
from addreport.options.settings import read_settings
from tests.support import (
    EXAMPLES,
    IRIS,
    ROOT,
    looks_as_tex_alone_sets_it,
    pdf_text,
    run,
    sample,
    snapshot,
    typeset,
)


def make(*arguments):
    done = run("make", *arguments)
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_project_works_and_overwrites_nothing(capsys):
    shutil.copy(IRIS, "my $data.csv")
    assert main(["init", "my $data.csv", "--language", "fr", "--flip", "1", "--name", "iris"]) == 0
    make()
    assert "0,970" in pdf_text("paper.pdf") and "?" not in pdf_text("paper.pdf")
    assert "etA.B.Forsythe" in pdf_text("paper.pdf")
    assert run("make", "--question").returncode == 0
    Path("addreport.toml").touch()
    assert run("make", "--question").returncode == 1
    make()
    assert run("make", "--question").returncode == 0
    before = snapshot(Path())
    assert main(["init", "my $data.csv"]) == 2
    assert "give it a new --name" in capsys.readouterr().err and snapshot(Path()) == before


@pytest.mark.parametrize(
    ("name", "paper"),
    [("article", "a4"), ("elsarticle", "a4"), ("ieeetran", "letter"), ("apa7", "letter"), ("thesis", "a4")],
)
def test_each_class_gets_fragments_of_its_width_and_a_bundle(name, paper):
    shutil.copy(IRIS, "iris.csv")
    assert main(["init", "iris.csv", "--class", name, "--paper", paper]) == 0
    source = Path("paper.tex")
    measure = r"\typeout{Column: \the\columnwidth, \rmdefault.}\end{document}"
    source.write_text(source.read_text().replace(r"\end{document}", measure))
    make("bundle")
    assert looks_as_tex_alone_sets_it()
    log, settings = Path("paper.log").read_text(errors="replace"), read_settings().report
    width, family = re.search(r"Column: ([\d.]+)pt, (\w+)\.", log).groups()
    assert settings["width"] == f"{int(float(width))}pt"
    assert settings.get("font", "latin-modern") == {"lmr": "latin-modern", "ptm": "times"}[family]
    assert not re.search(r"Shrunk|undefined (references|citations)|too large", log)
    text = pdf_text("paper.pdf")
    assert ("centroid" in text) == (name == "apa7")
    assert re.search(r"Tables?(1|I)", text) and "Castillo" in text and "5.0" in text
    mentioned = re.findall(r"Tables?(?:1\.)?([1-4]|IV|I+)(?:\)|andS|,S)", text)
    assert list(dict.fromkeys(mentioned)) in (["1", "2", "3", "4"], ["I", "II", "III", "IV"])
    with zipfile.ZipFile("submission.zip") as archive:
        assert {"paper.tex", "supplement.tex", "Fig1.pdf"} <= set(archive.namelist())
        preamble, _, body = archive.read("paper.tex").decode().partition(r"\begin{document}")
    assert preamble.count("\n") < 60 and "addreporttable" not in body


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        ((30, 3, 2), ["descriptives", "correlations", "confusion"]),
        ((200, 70, 3), ["eigenvalues", "confusion"]),
    ],
)
def test_the_paper_has_no_table_of_one_row_or_too_long_for_a_float(shape, expected):
    sample(0, *shape).write_csv("data.csv")
    assert main(["init", "data.csv"]) == 0
    assert re.findall(r"out/tables/(\w+)", Path("paper.tex").read_text()) == expected


def test_a_new_project_overwrites_nothing(capsys):
    Path("supplement.tex").write_text("Mine")
    assert main(["init", str(IRIS)]) == 2
    assert "would be overwritten" in capsys.readouterr().err and list(snapshot(Path())) == [
        Path("supplement.tex")
    ]


def test_the_paper_cites_the_supplement_which_has_the_rest():
    table = sample()
    table.write_csv("data.csv")
    table.head(1).drop("zone").with_columns(site=pl.lit("stranger")).write_csv("new.csv")
    assert main(["init", "data.csv", "--supplementary", "new.csv", "--language", "es"]) == 0
    in_paper, left_out = (
        re.findall(r"input\{out/tables/([\w-]+)", Path(name).read_text())
        for name in ("paper.tex", "supplement.tex")
    )
    assert "supplementary" in in_paper and left_out[0] == "wilks" and not set(in_paper) & set(left_out)
    # TeX alone needs nothing more than the fragments.
    assert main(["build"]) == 0
    source = Path("paper.tex").read_text().replace(r"\maketitle", r"\maketitle See \ref{tab:pairs}!")
    typeset(Path(), source, name="paper")
    assert f"SeeS{left_out.index('pairs') + 1}!" in pdf_text("paper.pdf")

    supplement = Path("supplement.tex")
    own = r"\begin{fixedtable}\caption{Mine}\label{tab:mine}Cells\end{fixedtable}"
    supplement.write_text(supplement.read_text().replace(r"\section*{Tablas}", own))
    make()
    paper, text = pdf_text("paper.pdf"), pdf_text("supplement.pdf")
    assert f"SeeS{left_out.index('pairs') + 2}!" in paper and "TablasS2yS3" in paper and "stranger" in paper
    printed = [name for name in left_out if Path(f"out/tables/{name}.tex").exists()]
    assert "Materialsuplementario" in text and f"TablaS{len(printed) + 1}." in text and "Cohen" in text
    assert "Cohen" not in paper and "??" not in paper + text


def test_a_run_that_fails_loses_neither_the_supplements_numbers_nor_the_news_of_the_data(capsys):
    sample().write_csv("data.csv")
    assert main(["init", "data.csv"]) == 0 and main(["paper"]) == 0
    paper, supplement = Path("paper.tex"), Path("supplement.tex")
    sound, own = paper.read_text(), r"\begin{fixedtable}\caption{Mine}\label{tab:mine}Cells\end{fixedtable}"
    supplement.write_text(supplement.read_text().replace(r"\section*{Tables}", own))
    paper.write_text(sound.replace(r"\maketitle", r"\oops"))
    sample(n=33).write_csv("data.csv")
    capsys.readouterr()
    assert main(["paper"]) == 1 and "33 individuals" in capsys.readouterr().out
    paper.write_text(sound.replace(r"\maketitle", r"\maketitle See \ref{tab:mine}!"))
    assert main(["paper"]) == 0 and "SeeS1!" in pdf_text("paper.pdf")


@pytest.mark.parametrize("at_first", [True, False])
def test_the_table_of_new_samples_comes_and_goes_with_them(at_first):
    known = sample()
    with_unknown = known.with_columns(zone=known["zone"].scatter([0, 1], None))
    (with_unknown if at_first else known).write_csv("data.csv")
    assert main(["init", "data.csv"]) == 0
    for table in (with_unknown, known):
        table.write_csv("data.csv")
        make()
        text = pdf_text("paper.pdf") + pdf_text("supplement.pdf")
        assert ("Coordinatesandallocationofthesupplementary" in text) == (table is with_unknown)


def test_a_paper_in_two_columns_has_a_supplement_in_one_whose_tables_may_go():
    table = sample(n=60)
    table.with_columns(x1=table["x1"].scatter(0, 900)).write_csv("data.csv")
    assert main(["init", "data.csv", "--class", "IEEEtran"]) == 0
    assert read_settings().report["widths"]["outliers"] == "420pt"
    sample(n=60).write_csv("data.csv")
    assert main(["build"]) == 0 and not Path("out/tables/outliers.tex").exists()


def test_no_caption_of_the_supplement_ends_a_page():
    sample(n=90).write_csv("data.csv")
    assert main(["init", "data.csv"]) == 0 and main(["build"]) == 0
    preamble = Path("supplement.tex").read_text().partition(r"\begin{document}")[0]
    table = r"\begin{fixedtable}\caption{Stranded}\input{out/tables/individuals}\end{fixedtable}"
    pages = (rf"\clearpage\noindent\rule{{1pt}}{{\dimexpr\textheight-{room}pt}}{table}" for room in (60, 140))
    typeset(Path(), rf"{preamble}\begin{{document}}{''.join(pages)}\end{{document}}")
    assert len(re.findall(r"Stranded[A-Z]", pdf_text("host.pdf"))) == 2


def test_a_talk_has_no_supplement_and_takes_a_second_analysis():
    sample().write_csv("data.csv")
    assert main(["init", "data.csv", "--class", "beamer"]) == 0
    assert main(["init", "--name", "pair", "--variables", "x1,x2"]) == 0
    make()
    assert not list(Path().glob("supplement*")) and "twovariables" in pdf_text("paper.pdf")
    assert looks_as_tex_alone_sets_it()


def test_a_column_added_later_changes_nothing():
    table = sample()
    table.write_csv("data.csv")
    assert main(["init", "data.csv", "--sections", "summary"]) == 0
    assert read_settings().analysis == {"group": "zone", "id": "site", "variables": ["x1", "x2", "x3"]}
    season = pl.Series(["wet", "dry"] * 15)
    table.with_columns(depth=pl.col("x1") ** 2, season=season).write_csv("data.csv")
    assert main(["build"]) == 0
    found = json.loads(Path("out/results.json").read_text())["eigenvalues"]
    assert found == pytest.approx(analyse(table).eigenvalues)


def test_nested_settings_come_through_whole():
    sample(n=60, r=4).write_csv("data.csv")
    given = r"""
        data = "data.csv"
        where = ["zone = zone1,zone2,zone3,zone4"]
        title = { latex = '$\delta$ "quoted"' }
        pool = { "1 y 2" = ["zone1", "zone2"] }
        variable_names = { x1 = "NO₃", x2 = { latex = '$\mu$' } }
        variants."without s1" = { exclude = ["s1"], transform = { x1 = "log" } }
    """
    Path("earlier.toml").write_text(given, encoding="utf-8")
    assert main(["init", "--settings", "earlier.toml"]) == 0
    written = tomllib.loads(Path("addreport.toml").read_text(encoding="utf-8"))
    assert all(written[name] == value for name, value in tomllib.loads(given).items())


def test_an_unknown_class_is_refused(capsys):
    assert main(["init", str(IRIS), "--class", "apa6"]) == 2
    assert 'Did you mean "apa7"' in capsys.readouterr().err and not snapshot(Path())


def test_a_project_made_by_release_0_1_builds_unchanged():
    stored = ROOT / "tests/stored/init-0.1"
    shutil.copytree(stored, ".", dirs_exist_ok=True)
    shutil.copy(EXAMPLES / "penguins/penguins.csv", ".")
    make()
    power = analyse("penguins.csv", "species", drop=["year"]).eigenvalues[0]
    assert f"λ1={power:.3f}".replace(".", ",") in pdf_text("paper.pdf") and "??" not in pdf_text("paper.pdf")
    assert snapshot(stored).items() <= snapshot(Path()).items()
    assert main(["bundle", "paper.tex"]) == 0
