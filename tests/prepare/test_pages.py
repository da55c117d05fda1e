"""What the methods, the account of rows and the robustness section print."""

import re
import shutil
from pathlib import Path

import numpy as np
import openpyxl
import polars as pl
import pytest

from addreport import analyse
from addreport.cli.commands import main
from addreport.document.inline import plain
from addreport.options import ReportOptions
from addreport.report.compose import compose
from tests.support import EXAMPLES, pdf_text, run, sample, squeezed

STUDY = sample(n=60, effect=3).with_columns(
    x1=pl.when(pl.col("site").is_in(["s8", "s9"])).then(pl.lit("<14")).otherwise("x1"),
    x2=pl.when(pl.col("site") != "s10").then("x2"),
    plot=pl.Series([f"p{i % 7}" for i in range(60)]),
    depth=pl.Series(np.arange(60) % 10 / 2),
)
RECIPE = {
    "variables": ["x1:x3"],
    "where": "depth >= 0.5",
    "exclude": ["s2", "s3"],
    "below_limit": "half",
    "impute": "median",
    "transform": {"x1": "log10", "x2": "sqrt"},
    "average": "plot",
    "independent": True,
}


def paragraph(document, name):
    found = next(p for paragraphs in document.texts.values() for p in paragraphs if p.name == name)
    words = " ".join(plain(sentence.text, document.notation) for sentence in found.sentences)
    return " ".join(words.split())


def column(table, key):
    return list(next(column for column in table.columns if column.key == key).numbers)


def test_the_methods_state_each_step_with_its_counts():
    kept = STUDY.filter(pl.col("depth") >= 0.5, ~pl.col("site").is_in(["s2", "s3"]))
    units = kept.select("zone", "plot").n_unique()
    document = compose(analyse(STUDY, "zone", **RECIPE).analysis, ReportOptions())
    said = paragraph(document, "methods-preparation")
    for words in (
        "The analysis was restricted to records with depth ≥ 0.5, which excluded six.",
        "Plots s2 and s3 were excluded.",
        "two values of x1 (1.3% of all the measurements) were below their detection limit",
        "replaced by half that limit",
        "One missing value of x2 was replaced by the variable’s median",
        "x1 was transformed to base-10 logarithms. The variable x2 was transformed to square roots.",
        f"Within each zone, records were averaged by plot, giving {units} plots",
        "Of the 60 records, 52",
    ):
        assert words in said
    assert column(document.tables["rows"], "count") == [60, -6, -2, 52, units]


@pytest.mark.parametrize(
    ("language", "noun", "words"),
    [
        ("es", "muestra", ["depth ≥ 0,5", "Se excluyeron las muestras s2 y s3", "dos valores de x1"]),
        (
            "pt",
            "amostra",
            ["As amostras s2 e s3 foram excluídas", "substituídos pela metade", "excluiu seis"],
        ),
        ("fr", "échantillon", ["Les échantillons s2 et s3 ont été exclus.", "deux valeurs inférieures"]),
    ],
)
def test_the_steps_in_other_languages(language, noun, words):
    options = ReportOptions(language=language, individual_noun=(noun,))
    said = paragraph(compose(analyse(STUDY, "zone", **RECIPE).analysis, options), "methods-preparation")
    assert [phrase for phrase in words if phrase not in said] == []


def test_a_run_without_steps_says_nothing_of_them_but_keeps_their_values():
    document = compose(analyse(sample()).analysis, ReportOptions())
    assert not {"rows", "robustness"} & {exhibit.name for exhibit in document.printed}
    assert (document.values["imputed.cells"].value, document.values["rows.file"].value) == (0, 30)


def test_the_robustness_section_follows_the_variants():
    data = sample(n=60, effect=3).with_columns(noise=pl.Series(np.random.default_rng(1).normal(size=60)))
    variants = {"Sin él 12": {"exclude": ["s12"]}, "noise alone": {"variables": ["noise"]}}
    result = analyse(data, "zone", variants=variants)
    document = compose(result.analysis, ReportOptions())
    said, table = paragraph(document, "robustness"), document.tables["robustness"]
    assert "did not hold in the variant “noise alone”" in said
    assert "The main conclusions held in the variant “Sin él 12”" in said
    first, second = result.variants
    assert column(table, "n") == [60, 59, 60]
    assert column(table, "p") == [result.claims.p, first.p, second.p]
    assert column(table, "hits") == [result.validation.hit_rate, first.hit_rate, second.hit_rate]
    assert column(table, "eigenvalue.1") == [item.eigenvalues[0] for item in (result, first, second)]
    assert column(table, "agreement.1") == [None, first.agreement[0], second.agreement[0]]
    assert document.values["variant.Sin-el-12.n"].value == 59
    steady = compose(analyse(data, "zone", variants={"a": {"exclude": ["s12"]}}).analysis, ReportOptions())
    assert "left the conclusions unchanged" in paragraph(steady, "robustness")
    by_coin = analyse(
        data.with_columns(coin=pl.Series(["a", "b"] * 30)), "zone", variants={"c": {"group": "coin"}}
    )
    said = paragraph(compose(by_coin.analysis, ReportOptions()), "robustness")
    assert (
        "The variant “c” compared other zones, so it does not bear on the conclusions" in said
        and "hold" not in said
    )


def test_costly_gaps_are_named_in_the_terminal_and_the_summary(capsys):
    sample(n=60).with_columns(x3=pl.when(pl.int_range(60) < 45).then("x3")).write_csv("gaps.csv")
    assert main(["build", "gaps.csv"]) == 0
    assert re.search('"x3" alone cost 15 rows.*--drop x3.*--impute', capsys.readouterr().out)
    summary = paragraph(compose(analyse("gaps.csv").analysis, ReportOptions()), "summary")
    assert "Missing values in x3 removed 25.0%" in summary


def test_lists_pools_and_log_ratios_in_the_methods():
    options = {
        "where": ["plot != p1,p2", "depth < 4"],
        "pool": {"low": ["zone1", "zone2"]},
        "transform": "clr",
    }
    result = analyse(STUDY, "zone", **RECIPE | options)
    document = compose(result.analysis, ReportOptions())
    said = paragraph(document, "methods-preparation")
    assert "The zones zone1 and zone2 were pooled as low." in said
    assert "The 18 records marked “p1” or “p2” (plot) were excluded." in said
    assert "restricted to records with depth < 4" in said
    assert "three quantitative variables were treated as parts of a composition" in said
    assert "aitchison1986" in [work.key for work in document.works]


def test_the_laboratory_example_goes_from_its_workbook_to_a_paper_by_make():
    folder = Path(
        shutil.copytree(EXAMPLES / "laboratory", "lab", ignore=shutil.ignore_patterns("out", "*.pdf"))
    )
    done = run("make", cwd=folder)
    assert done.returncode == 0, done.stdout + done.stderr
    sheet = openpyxl.load_workbook(folder / "SYNTHETIC.xlsx")["Sources"]
    cells = [cell for row in sheet.iter_rows(4, values_only=True) if row[0] != "CR-07" for cell in row[3:9]]
    assert (cells.count("<10"), cells.count(None)) == (9, 9)
    printed = pdf_text(folder / "paper.pdf")
    for words in (
        "We compare 41 samples from 4 obsidian sources",
        "Sample CR-07 was excluded",
        "nine values of Nb (1.2% of all the measurements) were below their detection limit",
        "Main analysis 41",
        "With CR-07 42",
        "Single readings 123",
        "A6",
    ):
        assert squeezed(words).replace("-", "") in printed.replace("-", "")
    assert "??" not in printed
