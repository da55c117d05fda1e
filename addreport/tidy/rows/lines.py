"""The lines that --drop-rows and --keep-rows name."""

import re
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from ...common.arrays import Ints, Mask
from ...errors import InputError
from ...read.source import Source


class LineSet(Struct, frozen=True):
    flag: str
    ranges: tuple[tuple[int, float], ...]

    @classmethod
    def parse(cls, items: Sequence[str], flag: str) -> "LineSet":
        """Each item is a line, a range such as 30:32, or 30: for all from there on."""
        ranges = []
        for item in items:
            match = re.fullmatch(r"([0-9]+)(:([0-9]*))?", item.strip())
            if not match or int(match[3] or match[1]) < int(match[1]):
                raise InputError(
                    f'{flag}: "{item}" is not a line. Write 7, 30:32, or 30: for all from there on.'
                )
            last = float(match[3] or "inf") if match[2] else int(match[1])
            ranges.append((int(match[1]), last))
        return cls(flag, tuple(ranges))

    def holds(self, lines: Ints) -> Mask:
        held = np.zeros(len(lines), dtype=bool)
        for first, last in self.ranges:
            held |= (lines >= first) & (lines <= last)
        return held

    def refuse_unmatched(self, matched: Ints, source: Source) -> None:
        """In a long table, the line of a single measurement would match no individual."""
        for first, last in self.ranges:
            if not ((matched >= first) & (matched <= last)).any():
                raise InputError(
                    f"{self.flag}: with --long, it leaves out whole individuals, by their first "
                    f"{source.line_word}, and none starts on {source.line_word} {first}. To leave out one "
                    "measurement, empty its cell."
                )

    def refuse_past(self, end: int, source: Source) -> None:
        """A line that is not there was mistyped, or the file has changed since it was named."""
        if past := [line for bounds in self.ranges for line in bounds if end < line < np.inf]:
            word = source.line_word
            raise InputError(
                f"{self.flag} names {word} {past[0]:.0f}, but {source.name} has no individual after "
                f"{word} {end}. Check the number, which changes when the file is edited."
            )


def as_ranges(lines: Sequence[int]) -> list[str]:
    """As LineSet.parse takes them."""
    runs: list[list[int]] = []
    for line in lines:
        if runs and line == runs[-1][-1] + 1:
            runs[-1].append(line)
        else:
            runs.append([line])
    return [f"{run[0]}:{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
