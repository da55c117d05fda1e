"""The command asks in a terminal, and anywhere else gives a command to paste."""

import io
import json
import os
import shlex
import shutil
from pathlib import Path

import pexpect
import polars as pl
import pytest

from addreport.cli import flags
from addreport.cli.commands import main
from addreport.options import STAGES, declarations
from addreport.options.as_flags import typed_options
from addreport.options.settings import read_settings
from tests.support import COMMAND, EXAMPLES, ROOT, needs, needs_a_terminal, run, sample

ENTER, UP, DOWN, SPACE, INTERRUPT = "\r", "\x1b[A", "\x1b[B", " ", "\x03"
QUICK = ["--sections", "summary", "--permutations", "0"]


def in_a_terminal(*command, script=(), **environment):
    """Each step of the script waits for some words and types some keys. Gives the status and all output."""
    own = {name: value for name, value in os.environ.items() if not name.startswith(("MAKE", "CI", "JPY"))}
    own |= {
        "TERM": "xterm",
        "PROMPT_TOOLKIT_NO_CPR": "1",
        "PATH": f"{COMMAND.parent}{os.pathsep}{own['PATH']}",
    }
    program, *words = command
    child = pexpect.spawn(
        program, words, env=own | environment, encoding="utf-8", timeout=120, dimensions=(30, 200)
    )
    child.logfile_read = shown = io.StringIO()
    try:
        for words, keys in script:
            child.expect_exact(words)
            child.send(keys)
        child.expect(pexpect.EOF)
    finally:
        child.close()
    return child.exitstatus, shown.getvalue()


def command_in(text):
    (line,) = (line.strip() for line in text.splitlines() if line.startswith("  ") and "addreport " in line)
    return line


def stored(name, out="out"):
    return json.loads(Path(out, "results.json").read_text())[name]


@pytest.fixture
def sheet():
    return shutil.copy(ROOT / "tests/sheets/four-kinds-at-once.csv", "data.csv")


@needs_a_terminal
def test_build_asks_goes_on_and_prints_the_equivalent_command(sheet):
    script = [
        ("--drop mass", DOWN * 2 + ENTER),
        ("--missing NA", ENTER),
        ("--known", ENTER),
        ("sqrt2", DOWN + ENTER),
    ]
    status, shown = in_a_terminal("addreport", "build", sheet, *QUICK, script=script)
    command = command_in(shown)
    assert status == 0 and stored("variables") == ["depth", "width"]
    assert command.endswith("--drop mass --missing 999 --unknown unassigned --below-limit sqrt2")
    assert main([*shlex.split(command)[1:], "--out", "again"]) == 0
    assert stored("eigenvalues", "again") == pytest.approx(stored("eigenvalues"))


@pytest.mark.parametrize(
    ("keys", "status", "words"), [(DOWN + ENTER, 2, "left for you"), (INTERRUPT, 130, "interrupted")]
)
@needs_a_terminal
def test_to_leave_the_questions_writes_nothing(sheet, keys, status, words):
    found, shown = in_a_terminal("addreport", "build", sheet, script=[("--drop mass", keys)])
    assert found == status and words in shown and "Traceback" not in shown and not Path("out").exists()


@needs_a_terminal
def test_enter_accepts_the_study():
    shutil.copy(EXAMPLES / "laboratory/SYNTHETIC.xlsx", ".")
    status, shown = in_a_terminal("addreport", "init", "SYNTHETIC.xlsx", script=[("article", ENTER)])
    assert status == 0 and all(words in shown for words in ("Sources", "Crater (", "Rb (ppm)", "replicates"))
    options = read_settings().analysis
    assert len(options.pop("variables")) == 6
    expected = {"sheet": ["Sources"], "group": "Source", "id": "Sample", "cluster": "Sample"}
    assert options == expected | {"below_limit": "half"}


@needs_a_terminal
def test_each_line_of_the_study_can_be_changed():
    frame = sample(n=48).sort("zone")
    frame.with_columns(
        coast=pl.Series(["east", "west"] * 24), tank=pl.format("t{}", pl.int_range(48) // 8)
    ).write_csv("data.csv")
    script = [
        *[("article", DOWN + ENTER), ("x3", DOWN * 3 + ENTER), ("not made", "")],
        *[("article", DOWN + ENTER), ("x3", DOWN + ENTER)],
        *[("coast: east", DOWN * 2 + ENTER), ("Space ticks", SPACE + ENTER)],
        *[("2: x2, x3", DOWN * 4 + ENTER), ("How do the rows", UP + ENTER)],
        *[("Accept", UP + ENTER), ("thesis", DOWN + ENTER), ("Accept", ENTER)],
    ]
    status, shown = in_a_terminal("addreport", "init", "data.csv", script=script)
    assert (
        status == 0
        and "--class elsarticle" in command_in(shown)
        and "elsarticle" in Path("paper.tex").read_text()
    )
    assert read_settings().analysis == {
        "group": "coast",
        "id": "site",
        "variables": ["x2", "x3"],
        "cluster": "tank",
    }


@needs_a_terminal
def test_nothing_waits_under_make_and_the_answers_are_given_as_settings(sheet):
    settings = 'data = "data.csv"\nmissing = ["n.r."]\nsections = ["summary"]\n'
    Path("addreport.toml").write_text(settings)
    Path("Makefile").write_text("all:\n\t@addreport build\n")
    status, shown = in_a_terminal("make")
    assert status == 2 and "4 questions" in shown and "Error 2" in shown
    assert "--missing n.r.,broken,999" in command_in(shown)
    lines = [line.strip() for line in shown.splitlines() if line.startswith("  ") and " = " in line]
    Path("addreport.toml").write_text('data = "data.csv"\nsections = ["summary"]\n' + "\n".join(lines))
    assert main(["build"]) == 0


@needs_a_terminal
def test_nothing_waits_for_piped_data(sheet):
    status, shown = in_a_terminal("sh", "-c", f"cat {sheet} | addreport build -")
    assert status == 2 and command_in(shown).startswith("addreport build - --missing broken,999")


@needs("sh")
def test_the_pasted_command_works_whatever_the_names():
    names = {"x1": 'Mass, "dry"', "x2": "$HOME `id` it's!", "x3": "a\\b (%)", "x4": "-x"}
    frame = sample(n=40, p=6).with_columns(pl.when(pl.int_range(40) < 15).then(pl.col(*names)))
    words = frame["x5"].cast(pl.String).scatter([20, 21], ["lost, it seems", "-?-"])
    frame.with_columns(x5=words).rename(names).write_csv("my $data.csv")
    done = run(COMMAND, "build", "my $data.csv", "--where", "x6 > 0", "--where", "zone != zone3", *QUICK)
    assert done.returncode == 2 and not Path("out").exists()
    pasted = run("sh", "-c", command_in(done.stderr))
    assert pasted.returncode == 0 and stored("n") > 20, pasted.stderr


def test_a_correction_by_hand_is_not_replaced_by_a_worse_answer(capsys):
    frame = sample()
    frame.with_columns(
        frame["x1"].cast(pl.String).scatter(1, "ND"), frame["x2"].cast(pl.String).scatter(2, "<9")
    ).write_csv("data.csv")
    assert main(["build", "data.csv"]) == 2
    said = capsys.readouterr().err
    assert "See to 1 by hand" in said and command_in(said).endswith("build data.csv --below-limit half")


def test_a_setting_can_be_taken_back_and_a_variant_is_answered_in_the_settings(capsys):
    sample().with_columns(pl.col("^x.$") - 20).write_csv("data.csv")
    Path("addreport.toml").write_text('data = "data.csv"\ntransform = "log"\nsections = ["summary"]\n')
    assert main(["build"]) == 2
    assert command_in(capsys.readouterr().err).endswith("build --transform=")
    assert main(["build", "--transform="]) == 0
    Path("addreport.toml").write_text('data = "data.csv"\n[variants."in logs"]\ntransform = "log"\n')
    assert main(["build"]) == 2
    assert capsys.readouterr().err.endswith('  [variants."in logs"]\n  transform = false\n')


def test_options_are_typed_as_they_are_read():
    options = {
        "drop": ["a, b", "c\\d", "-e"],
        "where": ["x = 1,2", "y < 3"],
        "transform": {"c": "sqrt", "a, b (1=M)": "log"},
        "adjust": [],
        "cluster": None,
        "pdf": False,
        "title": 'A "b" $c\\',
    }
    everything = [option for stage in STAGES for option in declarations(stage)]
    assert flags.parse("build", shlex.split(typed_options(options)), everything, "[DATA...]") == options
