"""Each feature, through the command and through the library, on a small and a large table."""

import shutil
import subprocess
import sys
from pathlib import Path

from harness import COMMAND, WORK, alternate, judged, measure, print_head, print_row, shape, table

SMALL, MIDDLING, LARGE = (45, 9, 3), (30_000, 25, 5), (1_000_000, 44, 10)
# Near the limit on variables, and far from a usual size. It is timed, but not judged.
WIDEST = (4000, 1500, 4)
TEN_VARIANTS = "".join(f'[variants.without-v{j}]\ndrop = ["v{j}"]\n' for j in range(1, 10))
TEN_VARIANTS += '[variants.quadratic]\nrule = "quadratic"'
# A feature, its settings, and its tables.
FEATURES = [
    ("Default", "", [SMALL, MIDDLING]),
    ("pgfplots, to PDF", 'pdf = true\nfigures = "pgfplots"', [SMALL]),
    ("matplotlib, to PDF", 'pdf = true\nfigures = "matplotlib"', [SMALL]),
    ("Word", "docx = true", [SMALL, MIDDLING]),
    ("Clusters of four, found unasked", "", [(120, 9, 3, "clusters.csv"), (*MIDDLING, "clusters.csv")]),
    ("Blocks", 'block = "unit"', [(*SMALL, "blocks.csv"), (*MIDDLING, "blocks.csv")]),
    ("Many groups, to PDF", "pdf = true", [(10_000, 30, 100)]),
    ("Many variables", "", [(5000, 500, 5), WIDEST]),
    ("Forward selection", 'select = "forward"', [SMALL, (300, 500, 4)]),
    ("Ten variants", TEN_VARIANTS, [SMALL, MIDDLING]),
    ("Imputation", 'impute = "median"', [(*SMALL, "gaps.csv"), (*LARGE, "gaps.csv")]),
    ("Adjustment", 'adjust = ["v1"]', [SMALL, MIDDLING]),
    ("Quadratic rule", 'rule = "quadratic"', [SMALL, LARGE]),
    ("Transposed", "transpose = true\ncomponents = 20", [(60, 20_000, 4, "transposed.csv")]),
    ("1,000 bootstrap resamples", "bootstrap = 1000", [SMALL, MIDDLING]),
    ("Cross-validated plane", "cross_validate = true", [MIDDLING]),
    ("Workbook", "", [(100_000, 12, 4, "xlsx")]),
    ("Scores as CSV", 'scores = "out/scores.csv"', [LARGE]),
]
ROUNDS = 3
# For a table of a usual size, and for a million rows.
MOST_SECONDS, MOST_SECONDS_IF_LARGE = 3, 4


def breadth() -> bool:
    print_head("Feature", "Rows × variables, groups", "Command", "Library, imports done")
    settings, met = WORK / "feature.toml", True
    for feature, options, sizes in FEATURES:
        for size in sizes:
            data = table(*size)
            settings.write_text(f'data = "{data.name}"\ngroup = "group"\n{options}\n')
            (command,) = alternate([[COMMAND, "build", "--settings", settings]], ROUNDS)
            timer = [sys.executable, Path(__file__).with_name("time_library.py"), settings]
            library = subprocess.check_output(timer, text=True).strip()
            most = MOST_SECONDS_IF_LARGE if size[:3] == LARGE else MOST_SECONDS
            is_met = size == WIDEST or command.seconds <= most
            met &= is_met
            print_row(feature, shape(*size), judged(command, is_met), library)
    return _paper() and met


def _paper() -> bool:
    """The paper that init writes, with its pgfplots fragments."""
    folder = WORK / "paper"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    measure([COMMAND, "init", table(*SMALL).resolve(), "--group", "group"], folder)
    measure(["make", f"ADDREPORT={COMMAND}"], folder)
    met = True
    for feature, command in (
        (
            "One pass of pdflatex over a paper",
            ["pdflatex", "-no-shell-escape", "-interaction=batchmode", "paper"],
        ),
        ("Its bundle", [COMMAND, "bundle", "paper.tex", "--out", "submission.zip"]),
    ):
        (cost,) = alternate([command], ROUNDS, folder)
        met &= cost.seconds <= MOST_SECONDS
        print_row(feature, shape(*SMALL), judged(cost, cost.seconds <= MOST_SECONDS), "")
    return met
