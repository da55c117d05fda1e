"""What a notebook and an editor see."""

import inspect
import pydoc
import shutil
import sys
from pathlib import Path

import polars as pl
import pytest
from numpy.testing import assert_allclose

import addreport
from addreport import InputError, analyse, write_report
from tests.support import run, sample


def test_a_table_is_a_frame_of_unrounded_numbers_with_its_row_names(iris):
    frame = iris.table("correlations", variable_names={"Petal width (cm)": "Width"})
    rows = [iris.variables.index(name) for name in frame["variable"]]
    assert_allclose(frame.select("correlation.1", "correlation.2"), iris.correlations[rows], rtol=1e-15)
    confusion = iris.table("confusion")
    assert (
        confusion["allocated.virginica"].to_list() == [0, 2, 49, 51] and confusion["total"].dtype == pl.Int64
    )
    assert iris.table("descriptives").row(1, named=True)["mean.setosa"] == pytest.approx(5.006)
    with pytest.raises(InputError, match='Did you mean "eigenvalues"'):
        iris.table("eigenvalue")


@pytest.mark.parametrize("path", ["tables/eigenvalues", "figures/plane-1-2", "text/summary"])
def test_latex_gives_the_fragment_that_is_written(iris, path):
    write_report(iris, language="pt")
    assert iris.latex(Path(path).name, language="pt") == Path(f"out/{path}.tex").read_text(encoding="utf-8")


def test_apa_scales_within_groups_unless_the_user_chose(iris):
    def first_centroid(result):
        return result.table("barycentres", convention="apa")["coordinate.1"][0]

    assert first_centroid(iris) == pytest.approx(-7.608, abs=1e-3)
    assert (
        first_centroid(analyse(iris.analysis.dataset.files[0], scaling="total"))
        == iris.barycentre_coordinates[0, 0]
    )


def test_help_shows_the_keywords_and_every_public_name_is_documented():
    assert inspect.signature(analyse).parameters["priors"].default == "proportional"
    assert "Prior probabilities" in pydoc.render_doc(analyse)
    assert "language" in inspect.signature(write_report).parameters
    assert set(addreport.__all__) <= set(dir(addreport))
    assert all(getattr(addreport, name).__doc__ for name in addreport.__all__)
    members = inspect.getmembers(addreport.Result, lambda m: inspect.isfunction(m) or isinstance(m, property))
    assert [name for name, member in members if name[0] != "_" and not member.__doc__] == []


def test_a_type_checker_knows_the_keywords():
    Path("script.py").write_text(
        "import addreport\n"
        'result = addreport.analyse("a.csv", variables=["x"], priors="equal")\n'
        'addreport.write_report(result, language="de")\n'
        'addreport.analyse("a.csv", wieghts="w")\n'
    )
    flags = ["--follow-imports=silent", "--ignore-missing-imports", "--no-site-packages"]
    shutil.copytree(Path(addreport.__file__).parent, "addreport")
    done = run(sys.executable, "-m", "mypy", *flags, "script.py")
    assert [line.split(":")[1] for line in done.stdout.splitlines() if ": error" in line] == ["3", "4"]


def test_a_notebook_shows_tables_and_a_figure_and_no_latex():
    view = analyse(sample().with_columns(zone="<s>" + pl.col("zone")))._repr_html_()
    assert view.count("<table>") == 3 and "image/svg+xml" in view
    assert "&lt;s&gt;zone1" in view and "<s>" not in view
    assert "<i>λ</i>" in view and not set("\\$") & set(view)


def test_an_option_of_the_pages_is_sent_on_to_write_report():
    with pytest.raises(InputError, match=r'"language" concerns the pages\. Give it to write_report'):
        analyse([[1.0], [2.0], [4.0], [6.0]], [0, 0, 1, 1], language="fr")


def test_a_notebook_shows_a_wide_table_without_what_its_report_lacks():
    view = analyse(sample(n=18, p=40), "zone")._repr_html_()
    assert "image/svg+xml" in view and "<table>" in view and "<i>λ</i>" not in view


def test_the_prepared_table_has_the_labels_that_gave_the_groups():
    data = sample().select(pl.format("{}-{}", "zone", "site").alias("id"), "x1", "x2")
    write_report(analyse(data, id="id", group_from_label="^(.*)-"), prepared="prepared.csv")
    prepared = pl.read_csv("prepared.csv")
    assert prepared["id"].equals(data["id"]) and prepared["id_group"].to_list() == sample()["zone"].to_list()


def test_two_exports_cannot_share_a_file(iris):
    with pytest.raises(InputError, match=r"--prepared: x\.csv is written for another option too"):
        write_report(iris, scores="x.csv", prepared="x.csv")
    assert not list(Path().iterdir())


@pytest.mark.parametrize("written", [".2", "0,2"])
def test_an_intensity_may_be_written_as_people_do(written):
    assert analyse(sample(), shrink=written).shrinkage == 0.2
