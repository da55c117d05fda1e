"""make after an edit, in a project from init, beside the R pipeline to PDF."""

import re
from itertools import count
from pathlib import Path

from harness import MAKE, OUT, Cost, judged, measure, print_row, project, shape, summarised, table

SIZE, ROUNDS = (45, 11, 3), 7


def edit_sentence(folder: Path, round_: int) -> None:
    paper = folder / "paper.tex"
    results = r"\input{out/text/results}"
    paper.write_text(paper.read_text().replace(results, f"{results} We counted {round_}."))


def edit_cell(folder: Path, round_: int) -> None:
    """The first cell of the first row."""
    data = folder / "data.csv"
    data.write_text(re.sub(r"\n[^,]+", f"\n{9 + round_ / 5:.4f}", data.read_text(), count=1))


EDITS = [("`make` after a sentence", edit_sentence, 4), ("`make` after a cell", edit_cell, 1.5)]


def writing_loop(peers: Path | None) -> bool:
    """Prints further rows of the comparison."""
    data, met = table(*SIZE), True
    for job, edit, required in EDITS:
        folder, runs = project(data), []
        for round_ in range(ROUNDS):
            edit(folder, round_)
            before = (folder / "paper.pdf").read_bytes()
            runs.append([measure(MAKE, folder)])
            assert (folder / "paper.pdf").read_bytes() != before
            if peers:
                runs[-1].append(measure(["sh", peers / "r-report", data, "pdf", OUT]))
        own, *others = summarised(runs)
        ratio = others[0].seconds / own.seconds if others else None
        met &= (is_met := ratio is None or ratio >= required)
        theirs = (f"R: {others[0]}", f"{ratio:.1f}x") if others else ("not run", "")
        print_row(shape(*SIZE), job, own, *theirs, judged(f"{required}x", is_met))
    return met


def after_a_cell(programs: list[list[object]], rounds: int) -> list[Cost]:
    """Each stands for the command addreport in turn, and finds a cell changed."""
    folder, edits = project(table(*SIZE)), count()

    def updating(program: list[object]) -> Cost:
        edit_cell(folder, next(edits))
        return measure([*program, "paper"], folder)

    return summarised([list(map(updating, programs)) for _ in range(rounds)])
