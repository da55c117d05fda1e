"""Each feature, through the command and through the library, on a small and a large table."""

import subprocess
import sys
from pathlib import Path

from harness import COMMAND, WORK, alternate, print_head, print_row, project, shape, table

SMALL, MIDDLING, LARGE = (45, 9, 3), (30_000, 25, 5), (1_000_000, 44, 10)
TEN_VARIANTS = "".join(f'[variants.without-v{j}]\ndrop = ["v{j}"]\n' for j in range(1, 10))
TEN_VARIANTS += '[variants.quadratic]\nrule = "quadratic"'
FIVE_ANALYSES = "".join(f'[analyses.part{j}]\ndrop = ["v{j}"]\n' for j in range(1, 5))
# A feature, its settings, in which DATA is the table's name, and its tables.
FEATURES = [
    ("Default", "", [SMALL, MIDDLING]),
    ("pgfplots, to PDF", 'pdf = true\nfigures = "pgfplots"', [SMALL]),
    ("matplotlib, to PDF", 'pdf = true\nfigures = "matplotlib"', [SMALL]),
    ("Word", "docx = true", [SMALL, MIDDLING]),
    ("HTML", "html = true", [SMALL, MIDDLING]),
    ("Markdown", "markdown = true", [SMALL]),
    ("Shrinkage", 'shrink = "auto"', [(200, 20_000, 4)]),
    ("Second factor", 'factor = "sex"', [(48, 9, 3, "factor.csv"), (*LARGE, "factor.csv")]),
    (
        "Twenty unused columns",
        "",
        [(*SMALL, "unused.csv"), (*MIDDLING, "unused.csv"), (*LARGE, "unused.csv")],
    ),
    ("Join", 'join = "DATA-groups.csv"', [(*SMALL, "joined.csv"), (*LARGE, "joined.csv")]),
    ("Five analyses", FIVE_ANALYSES, [SMALL, MIDDLING]),
    ("Clusters of four, found unasked", "", [(120, 9, 3, "clusters.csv"), (*MIDDLING, "clusters.csv")]),
    ("Blocks", 'block = "unit"', [(*SMALL, "blocks.csv"), (*MIDDLING, "blocks.csv")]),
    ("Many groups, to PDF", "pdf = true", [(10_000, 30, 100)]),
    ("Many variables", "", [(5000, 500, 5), (4000, 1500, 4)]),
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
SUBMITTING = [
    ("Bundle", ["bundle", "paper.tex", "--out", "submission.zip"]),
    ("Archive", ["archive", "--out", "archive.zip"]),
]


def breadth(words: str = "") -> bool:
    """Only the features with these words in their name. No limit is set on any."""
    print_head("Feature", "Rows × variables, groups", "Command", "Library, imports done")
    settings = WORK / "feature.toml"
    for feature, options, sizes in FEATURES:
        for size in sizes if words in feature else ():
            data = table(*size)
            settings.write_text(
                f'data = "{data.name}"\ngroup = "group"\n{options.replace("DATA", data.name)}\n'
            )
            (command,) = alternate([[COMMAND, "build", "--settings", settings]], 1)
            timer = [sys.executable, Path(__file__).with_name("time_library.py"), settings]
            print_row(feature, shape(*size), command, subprocess.check_output(timer, text=True).strip())
    for feature, command in SUBMITTING:
        for size in (SMALL, MIDDLING) if words in feature else ():
            (cost,) = alternate([[COMMAND, *command]], 1, project(table(*size)))
            print_row(feature, shape(*size), cost, "")
    return True


if __name__ == "__main__":
    breadth(*sys.argv[1:])
