import csv
import json
import shutil
import subprocess
import sys
import zipfile
from importlib import metadata
from pathlib import Path

import openpyxl
import polars as pl
import pyreadstat
import pytest
from numpy.testing import assert_allclose

from addreport import InputError, Settings, __version__, read_settings, write_archive
from addreport.cli.commands import main
from addreport.output.deposit import depositing
from addreport.output.deposit.rebuilding import differing_keys
from tests.support import EXAMPLES, IRIS, article, pdf_text, run, sample, snapshot, typeset


def settings(text):
    Path("addreport.toml").write_text(text, encoding="utf-8")


def members(path="archive.zip"):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def numbers(path):
    return json.loads(Path(path).read_bytes())


def as_its_reader(tmp_path_factory, path="archive.zip"):
    """The folder in which the archive was unpacked, and the last command of its README was run."""
    folder = tmp_path_factory.mktemp("reader")
    shutil.unpack_archive(path, folder)
    shutil.rmtree(folder / "results")
    readme = (folder / "README.md").read_text(encoding="utf-8")
    command = [line for line in readme.splitlines() if line.startswith("    ")][-1]
    subprocess.run([sys.executable, "-m", *command.split()], cwd=folder, check=True, capture_output=True)
    return folder


def workbook():
    """Row 3 is hidden and dropped, and row 4 is hidden and analysed."""
    table = sample(n=40).with_columns(
        owner=pl.format("Secret owner {}", pl.int_range(40) // 39),
        consent=pl.when(pl.col("site") == "s9").then(pl.lit("no")).otherwise(pl.lit("yes")),
        site=pl.col("site").replace({"s2": "SecretHidden", "s9": "SecretRefused", "s12": "SecretExcluded"}),
    )
    book = openpyxl.Workbook()
    book.active.title = "Data"
    for row in [table.columns, *table.rows()]:
        book.active.append(row)
    book.active.row_dimensions[3].hidden = book.active.row_dimensions[4].hidden = True
    book.create_sheet("Addresses").append(["Secret street"])
    book.save("study.xlsx")
    settings(
        'data = "study.xlsx"\nsheet = "Data"\ngroup = "zone"\nid = "site"\ndrop = ["owner"]\n'
        'drop_rows = [3]\nwhere = "consent = yes"\nexclude = ["SecretExcluded"]\n'
        '[variable_names]\nowner = "Secret name"\n'
    )


def test_every_file_that_the_settings_read_is_packed_and_rebuilds_the_numbers(tmp_path_factory, monkeypatch):
    table = sample(n=40)
    for folder in ("2020", "2021", "lab", "project/own"):
        Path(folder).mkdir(parents=True)
    table[:20].drop("x3").write_csv("2020/field.csv")
    table[20:].drop("x3").write_csv("2021/field.csv")
    table.select("site", "x3").write_csv("lab/assays.csv")
    sample(5)[:3].drop("zone").write_csv("lab/new.csv")
    monkeypatch.chdir("project")
    Path("own/report.tex.j2").write_text('<% extends "built-in/report.tex.j2" %><# \\input{logo} #>')
    assays = Path("../lab/assays.csv").resolve()
    Path("own/logo.tex").write_text("A logo")
    Path("own/diary.txt").write_text("Private")
    settings(
        f'data = ["../2020/field.csv", "../2021/field.csv"]\njoin = "{assays.as_posix()}"\n'
        'supplementary = "../lab/new.csv"\ngroup = "file"\ntemplates = "own"\nout = "../built"\n'
        'scores = "../scores.csv"\nconvention = "apa"\n'
    )
    assert main(["build"]) == 0
    archive = write_archive()
    files = members()
    assert list(files) == list(archive.files) and not archive.stale
    assert {name for name in files if name.startswith(("data/", "templates/"))} == {
        *("data/2020/field.csv", "data/2021/field.csv", "data/lab/assays.csv", "data/lab/new.csv"),
        *("templates/report.tex.j2", "templates/logo.tex"),
    }
    assert files["data/lab/assays.csv"] == assays.read_bytes()
    assert b".." not in files["addreport.toml"]
    assert not any(Path.cwd().parent.name.encode() in content for content in files.values())
    rebuilt = numbers(as_its_reader(tmp_path_factory) / "out/results.json")
    assert rebuilt == json.loads(files["results/results.json"]) == numbers("../built/results.json")
    assert rebuilt["groups"] == ["2020/field.csv", "2021/field.csv"] and rebuilt["supplementary_n"] == 3
    versions = files["requirements.txt"].decode().splitlines()
    assert versions[0] == f"# addreport=={__version__}" and not any("pytest" in line for line in versions)
    assert all(f"{name}=={metadata.version(name)}" in versions for name in ("numpy", "markupsafe"))


def test_the_dictionary_explains_each_column_of_the_prepared_table():
    shutil.copy(EXAMPLES / "laboratory/SYNTHETIC.xlsx", ".")
    lines = (EXAMPLES / "laboratory/addreport.toml").read_text(encoding="utf-8").splitlines()
    settings("\n".join(line for line in lines if "_noun" not in line))
    assert main(["archive", "--language", "es", "--variable-names", "Rb==Rubidio"]) == 0
    files = members()
    prepared = pl.read_csv(files["results/prepared.csv"])
    rows = {
        row["Columna"]: row for row in csv.DictReader(files["results/dictionary.csv"].decode().splitlines())
    }
    assert list(rows) == prepared.columns and len(prepared) == json.loads(files["results/results.json"])["n"]
    assert (rows["Source"]["Función"], rows["Source"]["Valores"]) == ("Grupo", "Crater; Gorge; Ridge; Shore")
    assert (rows["Rb (ppm)"]["Nombre"], rows["Rb (ppm)"]["Unidad"]) == ("'=Rubidio", "ppm")
    assert rows["Nb (ppm)"]["Preparación"] == (
        "9 valores por debajo del límite de detección sustituidos; "
        "un valor faltante sustituido por la mediana; log₁₀ x; promedio por Sample"
    )


def test_it_lists_what_goes_in_and_warns_of_what_was_not_used(capsys):
    workbook()
    assert main(["archive"]) == 0
    said = capsys.readouterr().out
    assert all(f"\n  {name}\n" in said for name in members())
    unused, used = said.split("may be private:\n")[1].split("--used-only")
    assert unused.splitlines()[:4] == [
        '  study.xlsx (Data): the column "owner"',
        "  study.xlsx (Data): rows 10, 13",
        "  study.xlsx (Data): hidden row 3",
        '  study.xlsx: the sheet "Addresses"',
    ]
    assert "row 4, hidden in the workbook" in used and '"site", which names the individuals' in used


def test_the_used_part_holds_nothing_else_and_gives_the_same_numbers(tmp_path_factory):
    workbook()
    assert main(["build"]) == 0
    assert write_archive(used_only=True).unused == ()
    files = members()
    assert not [name for name, content in files.items() if b"Secret" in content or b"owner" in content]
    table = pl.read_csv(files["data/used.csv"])
    assert table.equals(sample(n=40).filter(~pl.col("site").is_in(["s2", "s9", "s12"])))
    rebuilt, first = (
        numbers(as_its_reader(tmp_path_factory) / "out/results.json"),
        numbers("out/results.json"),
    )
    assert_allclose(rebuilt["individual_coordinates"], first["individual_coordinates"])
    assert rebuilt["labels"] == first["labels"]


def long_table():
    sample().unpivot(index=["site", "zone"]).with_columns(lab=pl.lit("Secret")).write_csv("data.csv")
    return 'data = "data.csv"\nlong = ["variable", "value"]\ngroup = "zone"\nvariables = ["x1", "x3"]'


def decimal_commas():
    table = sample().with_columns(note=pl.lit("Secret ñ"), site=pl.col("site") + "é")
    Path("data.csv").write_bytes(
        f"Secret\n{table.write_csv(separator=';', decimal_comma=True)}".encode("cp1252")
    )
    return 'data = "data.csv"\ngroup = "zone"\nencoding = "cp1252"'


def spss_labels():
    table = sample(n=60).with_columns(pl.col("zone").str.slice(4).cast(float), sex=pl.int_range(60) % 2 + 1.0)
    pyreadstat.write_sav(
        table.with_columns(note=pl.lit("Secret")).to_pandas(),
        "data.sav",
        column_labels={"x1": "Height (cm)"},
        variable_value_labels={
            "zone": {1: "Upper", 2: "Middle", 3: "Lower"},
            "sex": {1: "Male", 2: "Female"},
        },
        variable_measure={"sex": "nominal", "zone": "nominal"},
    )
    return 'data = "data.sav"\ngroup = "zone"\nvariables = ["x1", "x2", "sex"]'


def variants_of_unlabelled_rows():
    sample(n=50, r=4).drop("site").with_columns(pl.col("zone").replace("zone4", "Secret")).write_csv(
        "data.csv"
    )
    return (
        'data = "data.csv"\nwhere = "zone != Secret"\nexclude = ["3", "9"]\n'
        'group_order = ["zone2", "Secret"]\n[group_names]\nSecret = "Hush"\n'
        '[variants]\nback = { exclude = ["3"] }\nfewer = { drop_rows = [11] }\nnarrow = { drop = ["x1"] }'
    )


def formulas_as_labels():
    sample().with_columns(site="=SUM(" + pl.col("site") + ")", note=pl.lit("Secret")).write_csv("data.csv")
    return 'data = "data.csv"\ngroup = "zone"\nid = "site"'


@pytest.mark.parametrize(
    ("study", "file"),
    [
        (long_table, "used.csv"),
        (decimal_commas, "used.csv"),
        (spss_labels, "used.parquet"),
        (variants_of_unlabelled_rows, "used.csv"),
        (formulas_as_labels, "used.parquet"),
    ],
)
def test_the_used_part_of_other_tables(study, file):
    settings(study())
    assert main(["build"]) == 0 and main(["archive", "--used-only"]) == 0
    files, first = members(), numbers("out/results.json")
    assert f"data/{file}" in files and not any(b"Secret" in content for content in files.values())
    rebuilt = json.loads(files["results/results.json"])
    assert all(rebuilt[key] == first[key] for key in ("groups", "variables", "labels", "loo_confusion"))
    assert_allclose(rebuilt["eigenvalues"], first["eigenvalues"])
    assert [own["n"] for own in rebuilt["variants"]] == [own["n"] for own in first["variants"]]


@pytest.mark.parametrize("used_only", [False, True])
def test_what_any_analysis_uses_is_used(used_only):
    sample(n=80).with_columns(sex=pl.Series(["F", "M"] * 39 + ["?", "?"])).write_csv("data.csv")
    shutil.copy(IRIS, "iris.csv")
    settings(
        'data = "data.csv"\ngroup = "zone"\nwhere = "sex = F"\nvariables = ["x1", "x2"]\n'
        'group_order = "zone2"\n'
        '[analyses.males]\nwhere = "sex = M"\nvariables = ["x2", "x3"]\n'
        '[analyses.iris]\ndata = "iris.csv"\ngroup = "Species"\nwhere = false\nvariables = false\n'
    )
    assert main(["build"]) == 0
    archive = write_archive(used_only=used_only)
    assert archive.unused == (() if used_only else ("data.csv: lines 80–81",))
    for folder in ("", "males/", "iris/"):
        packed = json.loads(members()[f"results/{folder}results.json"])
        assert_allclose(packed["correlations"], numbers(f"out/{folder}results.json")["correlations"])
        assert f"results/{folder}dictionary.csv" in archive.files


def test_a_thesis_of_two_analyses_goes_from_init_to_a_bundle_and_an_archive(tmp_path_factory):
    shutil.copy(IRIS, "iris.csv")
    shutil.copy(EXAMPLES / "penguins/penguins.csv", ".")
    assert main(["init", "iris.csv", "--class", "thesis"]) == 0
    assert main(["init", "penguins.csv", "--group", "species", "--name", "birds"]) == 0
    done = run("make", "bundle")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "paper.tex" in members("submission.zip")
    assert all(word in pdf_text("paper.pdf") for word in ("setosa", "Gentoo"))
    assert write_archive().stale == ()
    for name in ("iris.csv", "penguins.csv", "addreport.toml"):
        Path(name).unlink()
    folder = as_its_reader(tmp_path_factory)
    for name, n in (("out/results.json", 150), ("out/birds/results.json", 342)):
        assert (folder / name).read_bytes() == Path(name).read_bytes() and numbers(name)["n"] == n


def test_an_archive_that_gives_other_numbers_is_not_written(monkeypatch):
    shutil.copy(IRIS, "iris.csv")
    settings('data = "iris.csv"')
    rebuild = depositing.rebuild

    def with_a_changed_cell(files, folder):
        return rebuild(files | {"data/iris.csv": files["data/iris.csv"].replace(b"5.1", b"5.2", 1)}, folder)

    monkeypatch.setattr(depositing, "rebuild", with_a_changed_cell)
    before = snapshot(Path())
    with pytest.raises(InputError, match=r'give other values of "means".* Nothing was written'):
        write_archive()
    assert snapshot(Path()) == before


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, names are always Unicode")
def test_a_name_in_another_encoding_is_refused():
    with pytest.raises(InputError, match=r"a\?o\.csv is not in UTF-8.*Rename"):
        write_archive(Settings.of({"data": shutil.copy(IRIS, "a\udcf1o.csv")}))


def test_only_the_last_digits_may_differ():
    one = b'{"a": [1.0, 0.0], "b": {"p": 0.05, "n": 3}, "c": [1]}'
    assert differing_keys(one, one.replace(b"1.0, 0.0", b"1.0000000001, 1e-16")) == []
    other = b'{"a": [1.0, 0.0], "b": {"p": 0.0501, "n": 4}, "c": [1, 1]}'
    assert differing_keys(one, other, ignored=["b.n"]) == ["b.p", "c"]


def test_a_paper_with_older_numbers_is_pointed_out():
    settings(f'data = "{IRIS.as_posix()}"')
    assert main(["build", "--flip", "1"]) == 0
    assert write_archive(read_settings()).stale == (Path("out/results.json"),)


@pytest.mark.parametrize(
    ("language", "words"),
    [("en", "are available at"), ("es", "disponibles en"), ("pt", "disponíveis em"), ("fr", "à l’adresse")],
)
def test_the_statement_is_in_the_language_of_the_report(language, words, capsys):
    assert main(["archive", str(IRIS), "--language", language]) == 0
    statement = members()["availability.txt"].decode().strip()
    assert f"{words} https://doi.org/[DOI]." in statement and statement in capsys.readouterr().out


def test_the_statement_takes_a_doi_and_is_left_alone_once_it_is_changed():
    settings(f'data = "{IRIS.as_posix()}"\nlanguage = "pt"')
    file, first = write_archive().statement_file, Path("archive.zip").read_bytes()
    assert write_archive(doi="https://doi.org/10.5061/a_b#1%").statement_file == file
    typeset(Path(), article(r"\input{availability}", r"\usepackage[T1]{fontenc}\usepackage{lmodern}"))
    assert "disponíveisemhttps://doi.org/10.5061/a_b#1%.Apartir" in pdf_text("host.pdf")
    file.write_bytes(own := file.read_bytes() + b"On request.\n")
    assert write_archive().statement_file is None and file.read_bytes() == own
    assert Path("archive.zip").read_bytes() == first


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "No data"),
        (["-"], "made from files"),
        (["absent.csv"], "absent.csv is not a file"),
        ([IRIS, "--out", "mine.zip"], "would be overwritten"),
        ([IRIS, "--out", "archive.tar"], "must end in .zip"),
        ([IRIS, "--doi", "zenodo"], "It takes 10.1234/NAME"),
        ([IRIS, "--templates", "absent"], "absent is not a folder"),
        ([IRIS, "--settings", "absent.toml"], "absent.toml does not exist"),
    ],
)
def test_bad_input_writes_nothing(arguments, message, capsys):
    Path("mine.zip").write_text("Mine")
    assert main(["archive", *map(str, arguments)]) == 2
    assert message in capsys.readouterr().err and snapshot(Path()) == {Path("mine.zip"): b"Mine"}


def test_the_dictionary_finds_the_groups_beside_a_variable_called_label():
    sample().drop("site").rename({"x1": "label"}).write_csv("data.csv")
    settings('data = "data.csv"\ngroup = "zone"\nvariables = ["label", "x2"]')
    assert main(["archive"]) == 0
    described = pl.read_csv(members()["results/dictionary.csv"])
    assert described.filter(pl.nth(4).is_not_null()).to_series().to_list() == ["zone"]
