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

MILLION = (1_000_000, 44, 10)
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
    Comparison((36, 13, 4), "tex", "R", 3, 7),
    Comparison((36, 13, 4), "pdf", "R", 3, 7),
    Comparison((2000, 20, 6), "tex", "R", 2.2, 7),
    Comparison((2000, 20, 6), "pdf", "R", 2.2, 7),
    Comparison(MILLION, "tex", "scikit-learn", 2.2, 5, most_mebibytes=500),
]
IN_MEMORY, REQUIRED_IN_MEMORY = (1_000_000, 50, 10), 2
# A shortcut makes the code harder to follow, so it must save this share of a run.
LEAST_SAVED = 0.1
SHORTCUTS = [
    ("collector", "No garbage collection", (36, 13, 4), "--no-pdf"),
    ("cache", "Compiled templates kept between runs", (36, 13, 4), "--no-pdf"),
    ("early-start", "TeX loads its packages during the analysis", (36, 13, 4), "--pdf"),
]


def compare(peers: Path | None) -> bool:
    print_head("Rows × variables, groups", "Job", "addreport", "Peer", "Ratio", "Required")
    met = True
    for size, job, peer, required, rounds, most_mebibytes in COMPARISONS:
        data = table(*size)
        commands = [build(data, "--pdf" if job == "pdf" else "--no-pdf")]
        measure(commands[0])
        if peers:
            script = [sys.executable, peers / "sklearn_scores.py", data]
            commands.append(["sh", peers / "r-report", data, job, OUT] if peer == "R" else script)
        own, *others = alternate(commands, rounds)
        ratio = others[0].seconds / own.seconds if others else None
        is_met = (ratio is None or ratio >= required) and own.mebibytes <= most_mebibytes
        met &= is_met
        theirs = (f"{peer}: {others[0]}", f"{ratio:.1f}x") if others else ("not run", "")
        title = {"tex": "to LaTeX", "pdf": "to PDF"}[job]
        print_row(shape(*size), title, own, *theirs, judged(f"{required}x", is_met))
    timer = [sys.executable, Path(__file__).with_name("time_in_memory.py"), table(*IN_MEMORY, "parquet")]
    ours, theirs = map(float, subprocess.check_output(timer, text=True).split())
    times = f"{ours:.2f} s", f"scikit-learn: {theirs:.2f} s", f"{theirs / ours:.1f}x"
    is_met = theirs / ours >= REQUIRED_IN_MEMORY
    print_row(shape(*IN_MEMORY), "`analyse`, in memory", *times, judged(f"{REQUIRED_IN_MEMORY}x", is_met))
    return met and is_met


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
    met, switch = True, Path(__file__).with_name("time_without.py")
    for name, title, size, job in SHORTCUTS:
        words = build(table(*size), job)[1:]
        on, off = alternate([[sys.executable, switch, which, *words] for which in ("none", name)], 11)
        saved = 1 - on.seconds / off.seconds
        met &= saved >= LEAST_SAVED
        times = f"{on.seconds:.2f} s", f"{off.seconds:.2f} s", judged(f"{saved:.0%}", saved >= LEAST_SAVED)
        print_row(title, f"{shape(*size)}, to {'PDF' if job == '--pdf' else 'LaTeX'}", *times)
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", type=Path, help="Folder with r-report and sklearn_scores.py.")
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
