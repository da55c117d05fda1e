"""Times addreport, and prints the Markdown tables of docs/performance.md."""

import argparse
import math
import platform
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from breadth import breadth
from harness import OUT, alternate, build, judged, measure, print_head, print_row, shape, table
from writing_loop import after_a_cell, writing_loop

SMALL, MILLION = (45, 11, 3), (1_000_000, 44, 10)
# Ten times the rows may take so many times as long, in so much memory.
MOST_GROWTH, MOST_MEBIBYTES = 11, 1024


class Comparison(NamedTuple):
    size: tuple[int, int, int]
    job: str
    peer: str
    required: float
    rounds: int
    most_mebibytes: float = math.inf


COMPARISONS = [
    Comparison(SMALL, "tex", "R", 3, 7),
    Comparison(SMALL, "pdf", "R", 3, 7),
    Comparison((2500, 18, 5), "tex", "R", 2.2, 7),
    Comparison((2500, 18, 5), "pdf", "R", 2.2, 7),
    Comparison((200, 1200, 4), "tex", "sklearn_wide.py", 4, 3),
    Comparison(MILLION, "tex", "sklearn_scores.py", 2.2, 5, most_mebibytes=500),
]
# For the jobs that time_in_memory.py times, the table and the ratio required, if any.
IN_MEMORY = [
    ("analyse", (1_000_000, 50, 10), 0),
    ("fit", (150, 4, 3), 1),
    ("fit", (1_000_000, 50, 10), 1),
]
# A shortcut makes the code harder to follow, so it must save this share of a run.
LEAST_SAVED = 0.1
SHORTCUTS = [
    ("collector", "No garbage collection", "to LaTeX"),
    ("cache", "Compiled templates kept between runs", "to LaTeX"),
    ("early-start", "TeX loads its packages during the analysis", "to PDF"),
    ("head-start", "The same for a paper", "`make` after a cell"),
]
SHORTCUT_ROUNDS = 11


def compare(peers: Path | None) -> bool:
    print_head("Rows × variables, groups", "Job", "addreport", "Peer", "Ratio", "Required")
    met = writing_loop(peers)
    for size, job, peer, required, rounds, most_mebibytes in COMPARISONS:
        data = table(*size)
        commands = [build(data, "--pdf" if job == "pdf" else "--no-pdf")]
        measure(commands[0])
        if peers:
            script = [sys.executable, peers / peer, data]
            commands.append(["sh", peers / "r-report", data, job, OUT] if peer == "R" else script)
        own, *others = alternate(commands, rounds)
        ratio = others[0].seconds / own.seconds if others else None
        is_met = (ratio is None or ratio >= required) and own.mebibytes <= most_mebibytes
        met &= is_met
        theirs = (
            (f"{peer if peer == 'R' else 'scikit-learn'}: {others[0]}", f"{ratio:.{1 if is_met else 2}f}x")
            if others
            else ("not run", "")
        )
        title = {"tex": "to LaTeX", "pdf": "to PDF"}[job]
        print_row(shape(*size), title, own, *theirs, judged(f"{required}x", is_met))
    for job, size, required in IN_MEMORY:
        timer = [sys.executable, Path(__file__).with_name("time_in_memory.py"), job, table(*size, "parquet")]
        ours, theirs = map(float, subprocess.check_output(timer, text=True).split())
        times = f"{ours:.2g} s", f"scikit-learn: {theirs:.2g} s", f"{theirs / ours:.1f}x"
        met &= (is_met := theirs / ours >= required)
        print_row(
            shape(*size), f"`{job}`, in memory", *times, judged(f"{required}x" if required else "", is_met)
        )
    return met


def growth() -> bool:
    print_head("44 variables, 10 groups", "1,000,000 rows", "10,000,000 rows", "Growth")
    met = True
    for title, kind, options in (
        ("CSV", "csv", []),
        ("Parquet", "parquet", []),
        ("CSV, filtered and transformed", "csv", ["--where", "v1 > 8", "--transform", "v2=sqrt"]),
    ):
        commands = [build(table(rows, *MILLION[1:], kind), *options) for rows in (10**6, 10**7)]
        small, large = alternate(commands, 1)
        is_met = large.seconds <= MOST_GROWTH * small.seconds and large.mebibytes < MOST_MEBIBYTES
        met &= is_met
        print_row(title, small, large, judged(f"{large.seconds / small.seconds:.1f}x", is_met))
    return met


def shortcuts() -> bool:
    print_head("Shortcut", "Job", "With", "Without", "Saved")
    met, switch = True, Path(__file__).resolve().with_name("time_without.py")
    for name, title, job in SHORTCUTS:
        programs = [[sys.executable, switch, which] for which in ("none", name)]
        if job.startswith("to "):
            words = build(table(*SMALL), "--pdf" if job == "to PDF" else "--no-pdf")[1:]
            on, off = alternate([program + words for program in programs], SHORTCUT_ROUNDS)
        else:
            on, off = after_a_cell(programs, SHORTCUT_ROUNDS)
        saved = 1 - on.seconds / off.seconds
        met &= saved >= LEAST_SAVED
        times = f"{on.seconds:.2f} s", f"{off.seconds:.2f} s", judged(f"{saved:.0%}", saved >= LEAST_SAVED)
        print_row(title, job, *times)
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", type=Path, help="Folder with r-report and the scikit-learn scripts.")
    parser.add_argument(
        "suites", nargs="*", default=["compare"], help="compare, growth, breadth or shortcuts."
    )
    arguments = parser.parse_args()
    suites = {
        "compare": lambda: compare(arguments.peers),
        "growth": growth,
        "breadth": breadth,
        "shortcuts": shortcuts,
    }
    print(f"{platform.system()} {platform.machine()}, Python {platform.python_version()}")
    results = [suites[name]() for name in arguments.suites]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
