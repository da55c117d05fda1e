"""Synthetic tables, and the time and memory of whole processes."""

import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

COMMAND = Path(sys.executable).with_name("addreport")
MAKE = ["make", f"ADDREPORT={COMMAND}"]
WORK = Path("build/bench")
OUT = WORK / "out"


@dataclass(frozen=True)
class Cost:
    seconds: float
    mebibytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.mebibytes:,.0f} MiB"


def table(rows: int, variables: int, groups: int, kind: str = "csv") -> Path:
    """Made in a process of its own: a child's peak memory starts from its parent's."""
    path = WORK / f"{rows}x{variables}-{groups}.{kind}"
    if not path.exists():
        WORK.mkdir(parents=True, exist_ok=True)
        maker = Path(__file__).with_name("make_table.py")
        subprocess.run([sys.executable, maker, str(rows), str(variables), str(groups), path], check=True)
    return path


def build(data: Path, *options: str) -> list[object]:
    return [COMMAND, "build", data, "--group", "group", "--out", OUT, *options]


def project(data: Path) -> Path:
    """The folder of a paper that init has started on a copy of the data, and make has built."""
    folder = WORK / "paper"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    shutil.copy(data, folder / "data.csv")
    measure([COMMAND, "init", "data.csv", "--group", "group"], folder)
    measure(MAKE, folder)
    return folder


def measure(command: Sequence[object], folder: Path | None = None) -> Cost:
    """Every run starts without OUT, so that none is timed on deleting what another wrote."""
    shutil.rmtree(OUT, ignore_errors=True)
    start = time.perf_counter()
    process = subprocess.Popen([str(word) for word in command], cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"Failed: {' '.join(map(str, command))}")
    return Cost(
        time.perf_counter() - start, usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10))
    )


def alternate(commands: Sequence[Sequence[object]], rounds: int, folder: Path | None = None) -> list[Cost]:
    """Median time and greatest memory of each command, run in turn so that drift hits all alike."""
    return summarised([[measure(command, folder) for command in commands] for _ in range(rounds)])


def summarised(runs: Sequence[Sequence[Cost]]) -> list[Cost]:
    return [
        Cost(statistics.median(cost.seconds for cost in costs), max(cost.mebibytes for cost in costs))
        for costs in zip(*runs, strict=True)
    ]


def shape(rows: int, variables: int, groups: int, *_: str) -> str:
    return f"{rows:,} × {variables:,}, {groups}"


def judged(cell: object, is_met: bool) -> str:
    return f"{cell}" if is_met else f"{cell} (missed)"


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_head(*heads: str) -> None:
    print()
    print_row(*heads)
    print("|" + "---|" * len(heads))
