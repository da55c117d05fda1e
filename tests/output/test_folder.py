import errno
import json
import os
import shutil
import signal
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import polars as pl
import pytest
from numpy.testing import assert_allclose
from PIL import Image
from xxhash import xxh3_128

from addreport import InputError, TexError, analyse, write_report
from addreport.output.folder import MANIFEST, OutputFolder
from addreport.output.staging import stage_in
from tests.support import COMMAND, IRIS, arrays, needs, pdf_text, run, sample, snapshot


@pytest.mark.parametrize(
    "options", [[], ["--figures=matplotlib"], ["--engine=lualatex"], ["--engine=xelatex"]], ids=str
)
def test_the_same_input_gives_the_same_bytes(options):
    for folder, seed in (("a", "1"), ("b", "2")):
        Path(folder).mkdir()
        done = run(
            COMMAND, "build", IRIS, "--pdf", "--steps", *options, cwd=folder, env={"PYTHONHASHSEED": seed}
        )
        assert done.returncode == 0, done.stderr
    first, second = snapshot(Path("a")), snapshot(Path("b"))
    assert [name for name in first if first[name] != second[name]] == []


def test_stale_files_go_and_the_users_stay(rivers, iris):
    write_report(rivers, steps=True, pdf=True)
    Path("out/figures/mine.tex").write_text("mine")
    Path("out/figures/circle-1-3.tex").write_text("edited")
    written = write_report(iris)
    kept = {"figures/mine.tex", "figures/circle-1-3.tex", ".addreport-files.json"}
    assert {Path("out", name) for name in snapshot(Path("out"))} == {
        *written,
        *(Path("out", name) for name in kept),
    }
    assert not Path("out/steps").exists()


@pytest.mark.parametrize("earlier_run", [False, True])
def test_a_users_file_is_never_overwritten(iris, rivers, earlier_run):
    write_report(iris) if earlier_run else Path("out").mkdir()
    Path("out/report.tex").write_text("mine")
    before = snapshot(Path())
    with pytest.raises(InputError, match=r"report\.tex .* would be overwritten"):
        write_report(rivers)
    assert snapshot(Path()) == before


@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
def test_a_full_disk_or_an_interrupt_leaves_the_previous_output(fault):
    def fail(path):
        path.write_text("half")
        raise fault

    OutputFolder(Path("out")).replace({"a": b"old"})
    before = snapshot(Path())
    with pytest.raises(type(fault)):
        OutputFolder(Path("out")).replace({"a": b"new", "more/b": fail})
    assert snapshot(Path()) == before and not Path("out/more").exists()


def test_an_interrupt_while_renaming_waits_for_the_end(monkeypatch):
    rename = os.replace
    monkeypatch.setattr(os, "replace", lambda *paths: (rename(*paths), signal.raise_signal(signal.SIGINT)))
    with pytest.raises(KeyboardInterrupt):
        OutputFolder(Path("out")).replace({"a": b"1", "b": b"2"})
    assert Path("out/a").read_text() + Path("out/b").read_text() == "12"


def test_a_tex_failure_shows_the_first_error_and_changes_nothing(iris):
    write_report(iris)
    before = snapshot(Path("out"))
    with pytest.raises(TexError, match=r"Undefined control sequence\.\nl\.\d+ .*nonsense") as caught:
        write_report(iris, pdf=True, title={"latex": r"\nonsense"})
    assert Path(str(caught.value).rpartition("The log is ")[2]).exists()
    assert snapshot(Path("out")) == before


def test_tex_runs_without_shell_escape(iris):
    check = r"\ifnum\pdfshellescape=0 \else\nonsense\fi Safe"
    assert Path("out/report.pdf") in write_report(iris, pdf=True, title={"latex": check})


@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_scores_hold_every_individual_and_text_stays_text(ending):
    frame = sample().with_columns(site=pl.col("site").replace({"s1": "=1+1", "s2": "-3"}))
    result = analyse(frame, supplementary=frame[:1])
    for _ in range(2):
        write_report(result, scores=f"scores.{ending}")
    scores = getattr(pl, f"read_{ending}")(f"scores.{ending}")
    assert scores["label"][:2].to_list() == ["'=1+1" if ending == "csv" else "=1+1", "-3"]
    assert scores["supplementary"].to_list() == [False] * 30 + [True]
    assert_allclose(scores["axis_1", "axis_2"][:30], result.individual_coordinates)
    assert (scores["allocated_loo"] == scores["group"]).sum() == np.trace(result.validation.loo_confusion)
    assert_allclose(scores["posterior_zone2"][:30], result.predict(frame).posteriors[:, 1])


def test_a_long_export_keeps_every_figure():
    values, groups = arrays(sample(n=100_001))
    result = analyse(values, groups)
    for ending, read in (("csv", pl.read_csv), ("parquet", pl.read_parquet)):
        write_report(result, scores=f"scores.{ending}")
        written = read(f"scores.{ending}").select("axis_1", "axis_2")
        assert_allclose(written, result.individual_coordinates, rtol=1e-12, atol=1e-12)


def test_scores_never_replace_the_data():
    sample().write_csv("data.csv")
    with pytest.raises(InputError, match="would be overwritten"):
        write_report(analyse("data.csv"), scores="data.csv")
    assert not Path("out").exists()


def test_results_are_strict_json_with_null_for_the_undefined():
    frame = sample(n=12, p=4)
    centre = frame[:1].with_columns(frame.select(pl.col("^x.*$").mean()))
    write_report(analyse(pl.concat([frame, centre])))
    results = json.loads(Path("out/results.json").read_text(), parse_constant=pytest.fail)
    assert results["individual_cos2"][-1] == [None, None] and results["box_m_chi2"] is None


@pytest.mark.skipif(os.name == "nt", reason="few accounts on Windows may make a symbolic link")
@pytest.mark.parametrize("role", ["data", "supplementary"])
def test_an_earlier_output_that_is_read_stays_for_good(role):
    table = sample().write_csv().encode()
    OutputFolder(Path("out")).replace({"table.csv": table})
    Path("link.csv").symlink_to("out/table.csv")
    result = analyse("link.csv") if role == "data" else analyse(sample(), supplementary="out/table.csv")
    with pytest.raises(InputError, match="is read by this run"):
        write_report(result, scores="out/table.csv")
    write_report(result)
    OutputFolder(Path("out")).replace({"a": b"another run"})
    assert Path("out/table.csv").read_bytes() == table


def lock_as_windows_does(monkeypatch, is_locked):
    rename = os.replace

    def replace(source, target):
        if is_locked(Path(source), Path(target)):
            raise PermissionError(errno.EACCES, "Access is denied")
        rename(source, target)

    monkeypatch.setattr(os, "replace", replace)


@pytest.mark.parametrize("has_links", [True, False])
@pytest.mark.parametrize("pdf", [{"report.pdf": b"new"}, {}], ids=["replaced", "removed"])
def test_a_locked_file_leaves_the_folder_as_it_was(monkeypatch, pdf, has_links):
    OutputFolder(Path("out")).replace({"a": b"old", "gone/b": b"old", "report.pdf": b"old"})
    before, stamp = snapshot(Path()), Path("out/a").stat().st_mtime_ns
    lock_as_windows_does(monkeypatch, lambda *paths: "report.pdf" in [path.name for path in paths])
    if not has_links:
        monkeypatch.setattr(os, "link", Mock(side_effect=OSError))
    with pytest.raises(InputError, match=r"report\.pdf cannot be replaced.*close it.*Nothing was changed"):
        OutputFolder(Path("out")).replace({"a": b"new", "more/c": b"new", **pdf})
    assert snapshot(Path()) == before and not Path("out/more").exists()
    assert Path("out/a").stat().st_mtime_ns == stamp


def test_a_failed_undoing_is_owned_up_to_and_the_next_run_mends_it(monkeypatch):
    OutputFolder(Path("out")).replace({"a": b"old", "b": b"old"})
    with monkeypatch.context() as patch:
        lock_as_windows_does(patch, lambda source, _: source.name == "b" or source.name.startswith(".old"))
        with pytest.raises(InputError, match="parts of two runs"):
            OutputFolder(Path("out")).replace({"a": b"new", "b": b"new"})
    OutputFolder(Path("out")).replace({"a": b"3", "b": b"4"})
    assert Path("out/a").read_text() + Path("out/b").read_text() == "34"


def test_a_checkout_with_windows_line_ends_builds():
    OutputFolder(Path("out")).replace({"a": b"1\n2\n", "stale": b"3\n"})
    for path in Path("out").iterdir():
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    OutputFolder(Path("out")).replace({"a": b"new\n"})
    assert Path("out/a").read_bytes() == b"new\n" and not Path("out/stale").exists()


def test_a_file_outside_the_folder_can_be_asked_for_again():
    for contents in ({"../scores.csv": b"first"}, {"a": b""}, {"a": b""}):
        OutputFolder(Path("out")).replace(contents)
        assert Path("scores.csv").read_text() == "first"
    OutputFolder(Path("out")).replace({"../scores.csv": b"second"})
    assert Path("scores.csv").read_text() == "second"


def test_the_stage_of_a_killed_run_goes_and_that_of_a_live_one_stays():
    script = (
        "import os, pathlib; from addreport.output.folder import OutputFolder;"
        "OutputFolder(pathlib.Path('out')).replace({'a': b'', 'b': lambda _: os._exit(9)})"
    )
    assert run(sys.executable, "-c", script).returncode == 9
    assert len(list(Path("out").glob(".addreport-*/a"))) == 1
    Path("out/.addreport-notes").mkdir()
    with stage_in(Path("out")) as live:
        OutputFolder(Path("out")).replace({"a": b"1"})
        assert live.stat().st_mode == Path("out").stat().st_mode
        assert {path.name for path in Path("out").iterdir()} == {"a", MANIFEST, live.name, ".addreport-notes"}


@pytest.mark.parametrize("damage", [b"", b"[1]", b"7", b'{"a": 1}', b'{"a": "x"}', b'{"\xff": []}', b"<<<<"])
def test_a_damaged_manifest_is_named_and_nothing_is_lost(damage):
    OutputFolder(Path("out")).replace({"a": b"old"})
    Path("out", MANIFEST).write_bytes(damage)
    with pytest.raises(InputError, match="is damaged"):
        OutputFolder(Path("out")).replace({"a": b"new"})
    for content in (b"old", b"new"):
        OutputFolder(Path("out")).replace({"a": content})
    assert Path("out/a").read_text() == "new"


@pytest.mark.parametrize(
    "options", [{}, {"figures": "picture", "engine": "xelatex"}, {"figures": "matplotlib"}], ids=str
)
@needs("pdftotext")
def test_each_figure_can_be_a_file_of_the_width_asked_for(iris, options):
    write_report(iris, figure_files=["pdf", "png"], resolution=100, width="6in", **options)
    for fragment in Path("out/figures").glob("*.tex"):
        assert fragment.with_suffix(".pdf").exists() and fragment.with_suffix(".png").exists()
    assert "versicolor" in pdf_text("out/figures/plane-1-2.pdf")
    assert "Petal" in pdf_text("out/figures/circle-1-2.pdf")
    with Image.open("out/figures/overview-1-2.png") as image:
        assert 550 < image.width <= 601 and image.info["dpi"] == pytest.approx((100, 100), abs=0.01)


def test_a_large_export_is_known_again_in_a_copy_unless_it_was_edited(monkeypatch):
    monkeypatch.setattr("addreport.output.folder._LARGE", 1000)
    write_report(analyse(sample(1)), "first", scores="first/scores.csv")
    shutil.copytree("first", "out", copy_function=shutil.copy)
    write_report(analyse(sample(2)), scores="out/scores.csv")
    checksums = json.loads(Path("out", MANIFEST).read_text())["scores.csv"]
    assert checksums == [xxh3_128(Path("out/scores.csv").read_bytes()).hexdigest()]
    Path("out/scores.csv").write_text(Path("out/scores.csv").read_text().replace("1", "9"))
    with pytest.raises(InputError, match="was changed after"):
        write_report(analyse(sample(3)), scores="out/scores.csv")


def test_scores_of_many_batches_have_one_header_and_every_row(monkeypatch):
    monkeypatch.setattr("addreport.read.source._BLOCK_CELLS", 1)
    result = analyse(sample(n=4000), permutations=0)
    assert len(result.analysis.dataset.known) > 10
    write_report(result, scores="out/scores.csv")
    assert_allclose(pl.read_csv("out/scores.csv")["axis_1"], result.individual_coordinates[:, 0])


def test_a_second_build_waits_for_the_first():
    first_is_writing, second_is_done = threading.Event(), threading.Event()

    def slowly(path):
        first_is_writing.set()
        second_is_done.wait(0.5)
        path.write_text("first")

    OutputFolder(Path("out")).replace({"a": b"old"})
    first, second = OutputFolder(Path("out")), OutputFolder(Path("out"))
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(first.replace, {"a": b"first", "b": b"first", "slow": slowly})
        first_is_writing.wait()
        second.replace({"a": b"second", "c": b"second"})
        second_is_done.set()
        running.result()
    assert {path.name for path in Path("out").iterdir()} == {"a", "c", MANIFEST}
    OutputFolder(Path("out")).replace({"a": b"third"})
    assert Path("out/a").read_text() == "third"


@pytest.mark.parametrize(
    "options",
    [{"figure_files": ["tiff"], "width": "900pt", "figures": "picture"}, {"docx": True}],
    ids=["tiff", "word"],
)
def test_an_outsized_resolution_is_refused_with_one_that_will_do(rivers, options):
    with pytest.raises(InputError, match=r"--resolution: .* million pixels.* Give \d{4} or less"):
        write_report(rivers, resolution=2400, **options)
    assert not Path("out").exists()


def test_stages_that_start_together_do_not_clear_each_other_away():
    def write(_):
        with stage_in(Path()) as stage:
            (stage / "file").write_text("kept")
            return (stage / "file").read_text()

    with ThreadPoolExecutor(8) as threads:
        assert set(threads.map(write, range(200))) == {"kept"}
    assert not list(Path().iterdir())
