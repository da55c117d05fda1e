"""--help: a short first screen, from which every option and every column's key can be reached."""

import re
import sys

import pytest

from addreport import analyse, write_report
from addreport.cli.commands import main
from addreport.options import STAGES, declarations
from tests.support import IRIS, ROOT, run

OPTIONS = [option for stage in STAGES for option in declarations(stage)]


@pytest.fixture
def help_of(capsys):
    def printed(*words):
        assert main(words) == 0
        text = capsys.readouterr().out
        assert max(map(len, text.splitlines())) <= 80
        return text

    return printed


def listed(text):
    return [option.name for option in OPTIONS if re.search(rf"(?m)^  {re.escape(option.usage)}( |$)", text)]


def keys_by_table(text):
    _, *tables = text.split("\n\n")
    return {table.split()[0]: re.findall(r"(?m)^  (\S+)", table) for table in tables}


@pytest.mark.parametrize("words", [["--help"], ["help"], ["build", "--help"], ["init", "data.csv", "-h"]])
def test_the_first_screen_has_a_dozen_options(words, help_of):
    shown = listed(help_of(*words))
    assert len(shown) == 12 and {"group", "pdf", "html", "language"} <= set(shown)


def test_the_topics_of_the_first_screen_hold_each_option_once(help_of):
    topics = re.findall(r"(?m)^  --help (?!columns)([a-z]+) ", help_of("--help"))
    in_topics = [name for topic in topics for name in listed(help_of("--help", topic))]
    assert in_topics == listed(help_of("--help", "all")) == [option.name for option in OPTIONS]


def test_every_command_has_its_own_help(help_of):
    commands = re.findall(r"(?m)^  ([a-z]+) ", help_of("--help"))
    assert {"build", "init", "bundle"} <= set(commands)
    for command in commands:
        assert help_of("--help", command) == help_of(command, "--help")
        assert help_of(command, "-h").startswith(f"usage: addreport {command} ")
    assert "--class" in help_of("init", "--help") and "--group" not in help_of("bundle", "--help")


def test_one_option_is_explained_with_its_default(help_of):
    assert "Default: 999" in help_of("--help", "permutations") == help_of("build", "-h", "--permutations")
    assert "--font" in help_of("--help", "figures") and "--font" not in help_of("--help", "--figures")
    assert help_of("bundle", "--help", "resolution").count("600") == 1


def test_a_misspelt_topic_gets_the_nearest(capsys):
    assert main(["--help", "desing"]) == 2
    assert 'Did you mean "design"?' in capsys.readouterr().err


def test_the_keys_listed_are_those_that_columns_takes(help_of, tmp_path):
    keys, iris = keys_by_table(help_of("--help", "columns")), analyse(IRIS)
    chosen = {
        table: keys[table] for table in ("eigenvalues", "wilks", "individuals", "pairs", "coefficients")
    }
    assert {"mu-share", "interval"} <= set(chosen["eigenvalues"]) and "held" in chosen["individuals"]
    write_report(iris, tmp_path, columns=chosen)
    for table, own in chosen.items():
        assert {name.partition(".")[0] for name in iris.table(table).columns} >= set(own)


def test_keys_are_listed_for_every_table_of_the_manual(help_of):
    page = (ROOT / "docs/tables.md").read_text(encoding="utf-8").partition("\n## ")[0]
    named = set(re.findall(r"`([\w-]+)`", "".join(re.findall(r"(?m)^\| (`.*?) \|", page))))
    assert named - keys_by_table(help_of("--help", "columns")).keys() == {"rows", "robustness"}


@pytest.mark.parametrize("words", [["--help"], ["--help", "all"], ["init", "--help", "columns"]])
def test_help_loads_no_numerical_library(words):
    done = run(sys.executable, "-X", "importtime", "-m", "addreport", *words)
    assert done.returncode == 0 and "msgspec" in done.stderr
    assert not re.search(r"\b(numpy|polars|scipy)\b", done.stderr)
