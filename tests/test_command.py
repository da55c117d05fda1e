import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from addreport import InputError, __version__, analyse, write_report
from addreport.cli.commands import main
from addreport.options.settings import read_settings
from addreport.output.install_advice import PACKAGES
from tests.support import COMMAND, EXAMPLES, IRIS, ROOT, needs_a_terminal, pdf_text, run, sample, snapshot


def test_the_terminal_gets_a_few_lines(capsys):
    assert main(["build", str(EXAMPLES / "penguins/penguins.csv"), "--group", "species"]) == 0
    said = capsys.readouterr()
    assert not said.err and len(said.out.splitlines()) <= 9
    for words in (
        "342 individuals",
        "island and sex hold text",
        "lines 5 and 273",
        "Eigenvalues λ: 0.9",
        "report.tex",
    ):
        assert words in said.out


@pytest.mark.parametrize("name", ["rivers", "iris", "wine", "penguins", "two-groups", "spectra", "factorial"])
def test_examples_build(name):
    assert (
        main(["build", "--settings", str(EXAMPLES / name / "addreport.toml"), "--out", "out", "--pdf"]) == 0
    )
    rate = json.loads(Path("out/results.json").read_text())["hit_rate"]
    assert f"{rate:.1%}" in pdf_text("out/report.pdf")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--components", "2.7"], "components cannot be '2.7'"),
        (["--language", "de"], "en|es|fr|pt"),
        (["--langauge", "es"], 'Did you mean "--language"'),
        (["--lang", "pt"], 'Did you mean "--language"?'),
        (["--zzz"], '"--zzz" is not an option. See addreport build --help.'),
        (["--width", "3"], "252pt"),
        (["--priors", "setosa=1"], 'lacks "versicolor"'),
        (["--colours", "setosa=red"], "colours cannot be"),
        (["--group-names", "setoza=A"], 'Did you mean "setosa"'),
        (["--scores", "a.txt"], ".csv or .parquet"),
        (["--settings", "none.toml"], "none.toml"),
        (["--drop"], "expected one argument"),
    ],
)
def test_a_bad_option_gets_one_line_and_status_2(arguments, words, capsys):
    assert main(["build", str(IRIS), *arguments]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert words in line and not Path("out").exists()


def test_missing_tex_gives_status_1_and_the_command_to_run():
    done = run(COMMAND, "build", IRIS, "--pdf", env={"PATH": ""})
    assert done.returncode == 1 and "apt-get install" in done.stderr


@pytest.mark.parametrize(
    ("preamble", "words"),
    [
        (r"\RequirePackage{absent}\relax", "tlmgr search --global --file /absent.sty"),
        (r"\font\face=absent at 9pt", "tlmgr search --global --file /absent.tfm"),
        (r"\makeatletter\@missingfileerror{tikz}{sty}", "tlmgr install pgf\n"),
    ],
)
def test_a_missing_tex_package_is_named_with_its_command(preamble, words, capsys):
    Path("own").mkdir()
    Path("own/report.tex.j2").write_text(preamble)
    assert main(["build", str(IRIS), "--pdf", "--templates", "own"]) == 1
    assert words in capsys.readouterr().err


@pytest.mark.skipif(not shutil.which("dpkg"), reason="Only Debian can say which of its packages has a file.")
def test_the_debian_packages_that_are_advised_hold_their_files():
    paths = run("kpsewhich", *PACKAGES).stdout.splitlines()
    owners = dict(line.split(": ")[::-1] for line in run("dpkg", "--search", *paths).stdout.splitlines())
    advised = {path: package.debian for path, package in zip(paths, PACKAGES.values(), strict=True)}
    assert owners.items() <= advised.items()


def test_the_version_is_the_same_everywhere(capsys):
    assert main(["--version"]) == 0
    assert capsys.readouterr().out == f"addreport {__version__}\n"
    assert f"\nversion: {__version__}\n" in (ROOT / "CITATION.cff").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "flags",
    [
        ["--priors", "setosa=.2,versicolor=.3, virginica = .5"],
        ["--priors", "setosa=0,2,versicolor=0,3,virginica=0,5"],
        ["--priors", "setosa=2e-1", "--priors", "versicolor=+.3,virginica=.50,"],
    ],
)
def test_pairs_are_read_as_people_type_them(flags):
    assert main(["build", str(IRIS), *flags, "--group-names", "setosa=Small, blue,virginica=Large"]) == 0
    assert_allclose(json.loads(Path("out/results.json").read_text())["priors"], [0.2, 0.3, 0.5])
    assert "Small, blue" in Path("out/tables/barycentres.tex").read_text()


def test_a_notebooks_back_end_does_not_reach_matplotlib():
    notebook = {"MPLBACKEND": "module://matplotlib_inline.backend_inline"}
    done = run(COMMAND, "build", IRIS, "--figures=matplotlib", "--sections=summary", env=notebook)
    assert done.returncode == 0, done.stderr


def test_the_library_reads_a_settings_file():
    Path("study").mkdir()
    shutil.copy(IRIS, "study/iris.csv")
    Path("study/addreport.toml").write_text('data = "iris.csv"\ndrop = ["Sepal width (cm)"]\nlanguage = "fr"')
    settings = read_settings("study/addreport.toml")
    result = analyse(settings.data, **settings.analysis)
    write_report(result, **settings.report)
    assert len(result.variables) == 3 and "Valeurs propres" in Path("study/out/report.tex").read_text()


def test_flags_override_settings_and_unknown_keys_are_refused(capsys):
    shutil.copy(IRIS, "iris.csv")
    settings = 'data = "iris.csv"\ndigits = 5\npdf = true\ngroup_order = ["virginica"]\n'
    settings += 'colours = { setosa = "#123456" }\n'
    Path("addreport.toml").write_text(settings)
    assert main(["build", "--digits", "4", "--no-pdf"]) == 0
    assert "& 0.9699 &" in Path("out/tables/eigenvalues.tex").read_text()
    assert "{123456}" in Path("out/figures/plane-1-2.tex").read_text()
    assert json.loads(Path("out/results.json").read_text())["groups"][0] == "virginica"
    assert "addreport.toml" in Path("out/report.d").read_text()
    Path("addreport.toml").write_text(settings + "titel = 'A'")
    assert main(["build"]) == 2
    assert 'Did you mean "title"' in capsys.readouterr().err
    with pytest.raises(InputError, match='Did you mean "weights"'):
        analyse(IRIS, wieghts="a")


def test_several_files_are_stacked_and_all_are_dependencies():
    frame = sample(n=40)
    Path("data").mkdir()
    frame[:25].drop("zone").write_csv("data/a.csv")
    frame[25:].drop("zone").write_parquet("data/b.parquet")
    frame["site", "zone"].write_csv("data/zones.csv")
    settings = 'data = ["a.csv", "b.parquet"]\njoin = "zones.csv"\ngroup = "zone"\nout = "../stored"'
    Path("data/own.toml").write_text(settings)
    flags = ["data/a.csv", "data/b.parquet", "--join", "data/zones.csv", "--group", "zone", "--independent"]
    assert main(["build", *flags]) == main(["build", "--settings", "data/own.toml", "--independent"]) == 0
    for out in (Path("out"), Path("stored")):
        assert_allclose(
            json.loads((out / "results.json").read_text())["eigenvalues"], analyse(frame).eigenvalues
        )
        assert all(
            f"data/{name}:" in (out / "report.d").read_text() for name in ("a.csv", "b.parquet", "zones.csv")
        )
    assert main(["init", *flags]) == 0
    assert read_settings().data == ["data/a.csv", "data/b.parquet"]


@pytest.mark.parametrize(("name", "flags"), [("Total", ["--transform", "log"]), ("Total", []), ("all", [])])
def test_init_pins_no_total(name, flags):
    frame = sample()
    frame.with_columns((frame["x1"] + frame["x2"] + frame["x3"]).round(2).alias(name)).write_csv("data.csv")
    assert main(["init", "data.csv", *flags]) == 0
    settings = read_settings()
    assert analyse(settings.data, **settings.analysis | {"transform": "log"}).variables == ("x1", "x2", "x3")


def test_the_terminal_gets_only_the_ends_of_a_spectrum(capsys):
    sample(n=20, p=150).write_csv("data.csv")
    assert main(["build", "data.csv", "--sections", "summary"]) == 0
    assert "Variables (150): x1, x2, x3, x4, x5, …, x146, x147, x148, x149, x150." in capsys.readouterr().out


def test_templates_can_be_copied_overridden_and_extended(capsys):
    assert main(["templates", "own"]) == 0
    assert main(["templates", "own"]) == 2
    extension = '<% extends "built-in/report.tex.j2" %>\n'
    extension += "<% block end %>\\tableofcontents Thanks, << WHO >><% endblock %>"
    build = ["build", str(IRIS), "--templates", "own", "--pdf"]
    Path("own/report.tex.j2").write_text(extension.replace("WHO", '"A&B"'))
    assert main(build) == 0
    assert "Thanks,A&B" in pdf_text("out/report.pdf") and "Contents1Data" in pdf_text(
        "out/report.pdf"
    ).replace("Summary", "")
    assert "own/report.tex.j2" in Path("out/report.d").read_text()
    for mistake in ("nobody", "1 +"):
        capsys.readouterr()
        Path("own/report.tex.j2").write_text(extension.replace("WHO", mistake))
        assert main(build) == 2
        assert "own/report.tex.j2, line 2" in capsys.readouterr().err


@needs_a_terminal
def test_progress_shows_on_a_terminal_only():
    import pty
    import termios

    script = (
        "import time; from addreport.common import progress; progress.enable();"
        "[time.sleep(0.1) for _ in progress.track(range(14), 'Reading', 14)]"
    )
    assert run(sys.executable, "-c", script).stderr == ""
    reader, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    subprocess.run([sys.executable, "-c", script], stderr=terminal, check=True)
    os.write(terminal, b"end")
    assert b"Reading" in os.read(reader, 4096)


def assert_still_holds(found, stored, key=""):
    if isinstance(stored, dict):
        for name, value in stored.items():
            assert_still_holds(found[name], value, name)
    elif isinstance(stored, list):
        for ours, theirs in zip(found, stored, strict=True):
            assert_still_holds(ours, theirs, key)
    elif isinstance(stored, float):
        assert_allclose(found, stored, rtol=1e-7, atol=1e-10, err_msg=key)
    else:
        assert found == stored, key


def test_settings_and_results_of_format_1_still_hold():
    stored = ROOT / "tests/stored/format-1"
    assert main(["build", "--settings", str(stored / "addreport.toml"), "--out", "out"]) == 0
    found, expected = (json.loads((folder / "results.json").read_text()) for folder in (Path("out"), stored))
    # numpy does not promise the same random numbers across its versions.
    assert found["chance"].keys() >= expected.pop("chance").keys()
    # The chance rate has a new definition, which the stored confusion table settles.
    confusion = np.array(expected["loo_confusion"])
    expected["chance_rate"] = float(confusion.sum(axis=0) @ confusion.sum(axis=1) / confusion.sum() ** 2)
    assert_still_holds(found, expected)


def test_the_command_writes_what_the_library_does(tmp_path):
    sample(n=400, p=6, r=5).write_csv("data.csv")
    done = run(COMMAND, "build", "data.csv", "--out", "command")
    assert done.returncode == 0, done.stderr
    write_report(analyse("data.csv"), "library")
    by_command, by_library = snapshot(tmp_path / "command"), snapshot(tmp_path / "library")
    assert by_command.keys() == by_library.keys()
    documents = [
        name for name in by_command if name.suffix == ".tex" and name.stem not in ("values", "preamble")
    ]
    assert len(documents) > 30
    assert [name for name in documents if by_command[name] != by_library[name]] == []


def test_a_label_in_the_report_decides_its_engine(tmp_path):
    frame = sample(n=90)
    frame.with_columns(frame["site"].replace("s2", "水")).write_csv("data.csv")
    assert run(COMMAND, "build", "data.csv").returncode == 0
    report = (tmp_path / "out/report.tex").read_text(encoding="utf-8")
    assert "水" in report and report.startswith("% !TeX program = xelatex")


def test_a_font_is_found_without_fontconfig():
    frame = sample(n=90)
    frame.with_columns(frame["site"].replace("s2", "Север")).write_csv("data.csv")
    done = run(COMMAND, "build", "data.csv", "--html", env={"PATH": str(COMMAND.parent)})
    assert done.returncode == 0, done.stderr
    assert "{Север}" in Path("out/report.tex").read_text(encoding="utf-8")


def test_a_label_that_only_the_fragments_hold_leaves_the_reports_engine_alone(tmp_path):
    frame = sample()
    frame.with_columns(frame["site"].replace("s1", "水")).write_csv("data.csv")
    assert run(COMMAND, "build", "data.csv", "--sections", "summary", "--label", "none").returncode == 0
    assert "水" in (tmp_path / "out/tables/individuals.tex").read_text(encoding="utf-8")
    assert (tmp_path / "out/report.tex").read_text(encoding="utf-8").startswith("% !TeX program = pdflatex")


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has a disk that is always full.")
def test_a_full_disk_behind_a_stream_gives_no_traceback():
    done = run("sh", "-c", f"addreport build '{IRIS}' --sections summary > /dev/full")
    (line,) = done.stderr.splitlines()
    assert done.returncode == 0 and "No space left" in line and Path("out/results.json").exists()
    assert run("sh", "-c", "addreport build absent.csv 2> /dev/full").returncode == 2


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no hang-up.")
def test_a_hang_up_leaves_no_scratch_folder(tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    os.mkfifo("data")
    with (
        subprocess.Popen(
            ["sh", "-c", f"exec '{COMMAND}' build - --pdf < data"],
            env=os.environ | {"TMPDIR": str(temporary)},
            preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
        ) as build,
        Path("data").open("wb") as data,
    ):
        # More than a pipe holds, so the run is reading by the time that this returns.
        data.write(b"1,2\n" * 100_000)
        assert list(temporary.glob("addreport-*"))
        build.send_signal(signal.SIGHUP)
    assert build.returncode == 130 and not list(temporary.glob("addreport-*")) and not Path("out").exists()
