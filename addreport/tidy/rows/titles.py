"""The titles of rows that are not individuals, in the four languages."""

import re
from collections.abc import Iterable
from typing import Literal, cast

import polars as pl

from ...common.text import words_of

# Rows that summarise others

# A quantile is given by the share of the values that lie below it.
Statistic = Literal["sum", "mean", "median", "deviation", "least", "greatest", "other"] | float
# These name nothing else.
_SURE = {
    "sum": r"(?:sub|sous)?tota(?:l|ls|les|le|ux|is)",
    "mean": r"means?|averages?|avg|promedios?|moyennes?",
    "median": r"median|m[eé]diane",
    "deviation": r"st(?:an)?d(?:ard)?\.? ?dev[a-z]*|desviaci[oó]n|desvio|[eé]cart",
}
# These are also people, places, sizes, standards, quadrats and doses.
_POSSIBLE = {
    "sum": r"sums?|sumas?|somas?|sommes?",
    "mean": r"m[eé]dias?|moy|overall|x̄",
    "median": r"mediana",
    "deviation": r"s\.?d|std|desv|σ",
    "least": r"m[ií]n|m[ií]nimo|minimum",
    "greatest": r"m[aá]x|m[aá]ximo|maximum",
    "quantile": r"q[123]|[pq] ?(?:0?5|10|25|50|75|9[059])|(?:5|10|25|50|75|9[059]|(?:2|97)[.,]5) ?%|"
    r"(?:[qc]ua[rn]|(?:per)?cen)tile?[0-9]*|(?:1st|3rd) qu",
    "other": r"rsd|varian(?:ce|za)|variância|iqr|(?:standard|std\.?) error|"
    r"err(?:or|o|eur)[ -](?:est[aá]ndar|padrão|type)",
}
# These are too short or too common to mean anything inside a longer name.
_SHORT_TITLE = r"^(?:s\.?e\.?m?|[de]\.?[ept]|%? ?c\.?v|var|n|count|range)\.? ?(?:\(.*\)|%)?$"
# Titles such as Q1 and 50% on more than this share of the rows are the names of quadrats or doses.
_SHARE_QUANTILES = 0.4


def _title(words: Iterable[str]) -> str:
    """For cells in lower case: patterns that ignore case take far longer to compile."""
    return rf"(?:^|[ _:/(%-])(?:{'|'.join(words)})(?:$|[ _.:/(%±-])"


_SURE_TITLE = _title(f"(?P<{statistic}>{words})" for statistic, words in _SURE.items())
_POSSIBLE_TITLE = _title(f"(?P<{statistic}>{words})" for statistic, words in _POSSIBLE.items())
ANY_TITLE = _title([*_SURE.values(), *_POSSIBLE.values()]) + "|" + _SHORT_TITLE


def may_be_titles(cells: pl.Series) -> pl.Series:
    cells = cells.str.to_lowercase().str.strip_chars().fill_null("")
    if not (is_title := cells.str.contains(ANY_TITLE)).any():
        return is_title
    is_name = cells.str.contains(_title([_POSSIBLE["quantile"]])) & ~cells.str.contains(_SURE_TITLE)
    return is_title & ~is_name if is_name.sum() > _SHARE_QUANTILES * len(cells) else is_title


def statistic_named(cell: str) -> Statistic | None:
    """The statistic in a title such as "Total", "A mean" or "SD (n = 12)"."""
    cell = cell.lower()
    if found := re.search(_SURE_TITLE, cell) or re.search(_POSSIBLE_TITLE, cell):
        return _share_below(cell) if found.lastgroup == "quantile" else cast(Statistic, found.lastgroup)
    if not re.match(_SHORT_TITLE, cell):
        return None
    return "deviation" if cell.replace(".", "")[:2] in ("de", "dp", "et") else "other"


def _share_below(title: str) -> float:
    """0.75 for "Q3", "P75", "75%" and "upper quartile"."""
    if not (digits := re.search(r"[0-9]+([.,][0-9]+)?", title)):
        return 0.75 if re.search("upper|third|sup|terce|trois", title) else 0.25
    number = float(digits[0].replace(",", "."))
    return number if number < 1 else number / (4 if number in (1, 2, 3) and "cent" not in title else 100)


def is_surely_a_statistic(cell: str) -> bool:
    """True of "Total" and "A mean (n = 12)", but not of "Max", "Total RNA 3" or "Ways and Means"."""
    found, name = re.search(_SURE_TITLE, cell.lower()), cell.partition("(")[0]
    return bool(found and not re.search("[0-9]", name) and (found.start() == 0 or len(words_of(name)) <= 2))


# Rows that a laboratory or an author adds, for cells in lower case

# These name nothing else.
LIMIT_TITLE = (
    r"^(?:l\.?o\.?[dq]|lloq|mdl|(?:method )?(?:detection|quantif?i[ct]ation|reporting) limits?|"
    r"l[ií]mite?s? (?:of|de) (?:d[eé]tec|[qc]uanti)\w+)\.? ?(?:\(.*\))?$"
)
# The others are also wines, initials and places.
CONTROL_TITLE = (
    rf"{LIMIT_TITLE}|"
    r"(?:^|[ _(-])(?:blanks?|blancos?|brancos?|blancs?|blk|qc|crm|srm|certifi\w+|recovery|recuperaci[oó]n|"
    r"recuperação|p[ -]val(?:ue|or)|val(?:or|eur)[ -]p)(?:$|[ _(0-9)-])|^(?:l\.?[dqc]|d\.?l)\.?$"
)


def is_control(label: str) -> bool:
    return re.search(CONTROL_TITLE, label.strip().lower()) is not None
