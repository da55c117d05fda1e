"""The numbers that an author can quote by key. The prose quotes them in the same way."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, product
from typing import Any

import numpy as np

from ..analysis.analysis import Analysis
from ..analysis.inference.terms import TERMS
from ..document.inline import Value
from ..document.numbers import COUNT, DF, P_RELATION, PERCENT, Format, Number, P
from ..options import ReportOptions
from ..prepare.rows import clean_labels
from .quantities import BY_KEY, Form

# TeX reads every key on every run, so past these numbers only what the prose quotes has one.
_MOST_PAIRS, MOST_SAMPLES = 200, 200
_DIMENSION = re.compile("AXIS|GROUP|PAIR|VARIABLE|SAMPLE|TERM|LEVEL|COMPONENT")
_RELATION = ".relation"


def formats_of(options: ReportOptions) -> dict[Form, Format]:
    decimals = options.decimals()
    return {
        "tally": COUNT,
        "count": COUNT,
        "fixed": Format("fixed", decimals),
        "bounded": Format("fixed", decimals, bounded=True),
        "small": Format("small", decimals, bounded=True),
        "coefficient": Format("small", decimals),
        "statistic": Format("fixed", options.decimals(2)),
        "percent": PERCENT,
        "df": DF,
        "p": P,
    }


class LiveValues:
    """live["loo.rate"] is a value of the whole analysis, and live["size.GROUP", g] that of a group.

    A PAIR takes two positions. The key of a p may go on with ".relation".
    """

    def __init__(self, analysis: Analysis, options: ReportOptions) -> None:
        self._analysis, self.formats = analysis, formats_of(options)
        self._numbers: dict[str, Any] = {}
        self.names = {
            "AXIS": [str(k + 1) for k in range(len(analysis.geometry.eigenvalues))],
            "GROUP": key_names(analysis.dataset.groups),
            "VARIABLE": key_names(analysis.dataset.names),
            "SAMPLE": key_names(clean_labels(analysis.supplementary.names[:MOST_SAMPLES])),
            "TERM": list(map(str, TERMS)),
            "LEVEL": key_names(analysis.factor.levels if analysis.factor else ()),
            "COMPONENT": [
                str(k + 1) for k in range(len(analysis.principal.vectors.T) if analysis.principal else 0)
            ],
        }

    def numbers(self, key: str) -> Any:
        """The whole of a quantity, or None if it does not apply."""
        if key not in self._numbers:
            numbers = BY_KEY[key].of(self._analysis)
            self._numbers[key] = None if numbers is None else np.asarray(numbers)
        return self._numbers[key]

    def count(self, key: str) -> int:
        return int(self.numbers(key))

    def __getitem__(self, place: str | tuple[Any, ...]) -> Value:
        key, *positions = (place,) if isinstance(place, str) else place
        bare = key.removesuffix(_RELATION)
        form = self.formats[BY_KEY[bare].form] if key == bare else P_RELATION
        if "PAIR" in key:
            key, positions = key.replace("PAIR", "GROUP.GROUP"), sorted(positions)
        number = Number(self.numbers(bare)[tuple(positions)].item(), form)
        return Value(self.spelt(key, *positions), number)

    def __contains__(self, place: str | tuple[Any, ...]) -> bool:
        key, *positions = (place,) if isinstance(place, str) else place
        key = key.removesuffix(_RELATION)
        numbers = self.numbers(key)
        return numbers is not None and not (BY_KEY[key].is_optional and np.isnan(numbers[tuple(positions)]))

    def spelt(self, key: str, *positions: int) -> str:
        """With the names at these positions in place of the words in capitals."""
        remaining = iter(positions)
        return _DIMENSION.sub(lambda word: self.names[word[0]][next(remaining)], key)

    def tallies(self) -> list[Value]:
        return [self[key] for key, quantity in BY_KEY.items() if quantity.form == "tally" and key in self]

    def every(self, axes: Sequence[int], variables: Sequence[int]) -> Iterator[Value]:
        """Keys that name a group, a variable or a sample are given for these axes and variables."""
        groups = range(len(self.names["GROUP"]))
        pairs = list(combinations(groups, 2))
        for key, quantity in BY_KEY.items():
            dimensions = _DIMENSION.findall(key)
            if len(pairs) > _MOST_PAIRS and dimensions in (["PAIR"], ["GROUP", "GROUP"]):
                continue
            shown = {
                "AXIS": axes if len(dimensions) > 1 else range(len(self.names["AXIS"])),
                "VARIABLE": variables,
            }
            ranges = (shown.get(word, range(len(self.names.get(word, ())))) for word in dimensions)
            for positions in pairs if dimensions == ["PAIR"] else product(*ranges):
                if (key, *positions) in self:
                    yield self[key, *positions]
                    if quantity.form == "p" and key.endswith(".p"):
                        yield self[key + _RELATION, *positions]


def key_names(names: Iterable[str]) -> list[str]:
    """Names in ASCII letters, digits and hyphens. One that is then empty or shared goes by its position."""
    bare = (unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode() for name in names)
    keys = [re.sub(r"[^A-Za-z0-9]+", "-", name).strip("-") for name in bare]
    uses = Counter(key.lower() for key in keys)
    return [key if key and uses[key.lower()] == 1 else f"nr.{i}" for i, key in enumerate(keys, 1)]
