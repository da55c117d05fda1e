"""Data, TeX and PDF helpers for the tests."""

import os
import re
import shutil
import subprocess
import sysconfig
import tempfile
import unicodedata
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from addreport import analyse
from addreport.output.bundle.comparing import first_difference

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
IRIS = EXAMPLES / "iris/iris.csv"
COMMAND = Path(sysconfig.get_path("scripts"), "addreport")


def needs(*programs):
    """Elsewhere make tools-for-tests installs them, and a test fails without them."""
    missing = [program for program in programs if os.name == "nt" and not shutil.which(program)]
    return pytest.mark.skipif(bool(missing), reason=f"this Windows has no {' or '.join(missing)}")


needs_a_terminal = pytest.mark.skipif(os.name == "nt", reason="Windows has no pseudo-terminal")


def sample(seed=0, n=30, p=3, r=3, effect=1.5):
    """A frame of labels, p rounded measurements and r groups of unequal size."""
    random = np.random.default_rng(seed)
    groups = np.append(np.arange(min(n, 2 * r)) % r, random.integers(r, size=max(0, n - 2 * r)))
    values = effect * random.normal(size=(r, p))[groups] + random.normal(size=(n, p))
    values = (values @ (np.eye(p) + 0.3 * random.normal(size=(p, p)) / p**0.5) + 20).round(2)
    return pl.DataFrame(
        {
            "site": [f"s{i + 1}" for i in range(n)],
            **{f"x{j + 1}": values[:, j] for j in range(p)},
            "zone": [f"zone{g + 1}" for g in groups],
        }
    )


def arrays(frame):
    """The measurements, and the groups as codes."""
    return frame.select(pl.col("^x.*$")).to_numpy(), frame["zone"].str.slice(4).cast(int).to_numpy() - 1


def run(*command, cwd=None, **more):
    """A process in which the addreport under test comes first, and make starts afresh."""
    environment = {key: value for key, value in os.environ.items() if not key.startswith(("MAKE", "MFLAGS"))}
    environment["PATH"] = f"{COMMAND.parent}{os.pathsep}{environment['PATH']}"
    environment |= more.pop("env", {})
    words = [str(word) for word in command]
    return subprocess.run(words, cwd=cwd, env=environment, capture_output=True, text=True, **more)


def typeset(folder, source, engine="pdflatex", name="host"):
    """The log. TeX's errors fail the test, and so does a missing TeX."""
    (folder / f"{name}.tex").write_text(source, encoding="utf-8")
    flags = ["-no-shell-escape", "-interaction=batchmode", "-halt-on-error"]
    done = run(engine, *flags, name, cwd=folder, env={"max_print_line": "1000"})
    log = (folder / f"{name}.log").read_text(errors="replace")
    assert done.returncode == 0, re.findall(r"(?m)^!.*(?:\n.*){0,8}", log)[:1]
    return log


def looks_as_tex_alone_sets_it(engine="pdflatex"):
    """Whether paper.pdf has the pages that a plain pass gives from the same sources and notes."""
    with tempfile.TemporaryDirectory() as folder:
        plain = Path(
            shutil.copytree(".", Path(folder, "plain"), ignore=shutil.ignore_patterns(".addreport*"))
        )
        typeset(plain, Path("paper.tex").read_text(encoding="utf-8"), engine, name="paper")
        return first_difference((plain / "paper.pdf").read_bytes(), Path("paper.pdf").read_bytes()) is None


def article(body, preamble=r"\input{out/preamble}"):
    return rf"\documentclass{{article}}{preamble}\begin{{document}}{body}\end{{document}}"


def squeezed(text):
    return "".join(unicodedata.normalize("NFKC", text).split())


def pdf_text(path, without_page_numbers=False):
    """Without blanks, direction marks or differences of Unicode form."""
    text = subprocess.check_output(["pdftotext", "-raw", path, "-"], encoding="utf-8")
    if without_page_numbers:
        text = re.sub(r"\d+\n\f", "", text)
    return squeezed(re.sub("[\u202a-\u202e]", "", text))


def snapshot(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


# Names that are markup in HTML, XML, Markdown or Quarto.
AWKWARD = [
    "</script><img src=x>",
    "1. *a* _b_ `c` |d|",
    "<s>R&amp;D</s> ]]>",
    '- "q" it\'s -- ... \\e',
    "$x^2$ ~y~ @who [z](u)",
    "{{< meta title >}} :: #",
]


def awkward_study():
    """The names are those of its variables, of its first individuals, and of its groups."""
    frame = sample(4, 24, len(AWKWARD), 3, effect=3)
    frame = frame.with_columns(
        pl.col("site").replace({f"s{i}": name for i, name in enumerate(AWKWARD, 1)}),
        pl.col("zone").replace({f"zone{i}": name for i, name in enumerate(AWKWARD, 1)}),
    )
    return analyse(frame.rename({f"x{j}": name for j, name in enumerate(AWKWARD, 1)}), "zone", id="site")
