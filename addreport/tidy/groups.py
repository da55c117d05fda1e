"""Where the groups are, and which of their names may not mean what they seem to."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import combinations

import numpy as np
import polars as pl

from ..common import limits
from ..common.arrays import Ints
from ..errors import InputError, listing, suggestion
from ..options import DataOptions
from ..read.source import Hint, Source
from . import words
from .categories import BLANK, Categories
from .doubts import Doubt, typed
from .head import Head, HeadColumn, Kind

# Groups are rarely numbered beyond this.
_MOST_CODES = 20
# The share of two names that is alike when a word of five letters or more has lost or gained one.
_ALIKE = 0.85
# Inside a name and beside a letter, as in T-1 and Q. ilex, but not in 1.5 or CD4-.
_SEPARATOR = re.compile(r"(?<=[^\W\d_])[ ._-]+(?=[^\W_])|(?<=[0-9])[ ._-]+(?=[^\W\d_])")


def possible_groups(head: Head, free: Sequence[str]) -> tuple[list[str], bool]:
    """The columns that may hold the groups, and whether that is one column beyond doubt."""
    columns = [head.columns[name] for name in free]
    columns = [
        c for c in columns if c.kind is Kind.TEXT or (c.kind is Kind.WHOLE and c.name in head.examined)
    ]
    columns = [column for column in columns if len(head.counts(column.name)) <= limits.GROUPS]
    likely = [column for column in columns if column.phrase in words.GROUPS and head.repeats(column.name)]
    if not likely:
        columns = _that_divide_rows(head, columns)
        texts = [
            column for column in columns if column.kind is Kind.TEXT or _is_named_as_category(column, head)
        ]
        likely = [column for column in columns if column in texts or _rivals(column, texts, head)]
    return [column.name for column in likely or columns], len(likely) == 1 and head.source.origin != "array"


def _rivals(codes: HeadColumn, texts: list[HeadColumn], head: Head) -> bool:
    """Whether numbers are as likely to be the groups as these columns of names."""
    levels, uses = codes.levels, codes.uses
    is_numbering = len(levels) <= _MOST_CODES and levels[0] in (0, 1) and np.ptp(levels) == len(levels) - 1
    if not texts:
        return bool(is_numbering)
    if any(_restates(head, codes, text) for text in texts):
        return False
    is_sorted = np.count_nonzero(np.diff(codes.numbers)) < len(levels)
    # An operator or a site is the group only for want of any other.
    if all(words.NUMBERED & set(text.words) for text in texts):
        return bool(is_sorted or np.ptp(uses) <= 1)
    return bool(is_numbering and is_sorted) and not words.NUMBERED & set(codes.words)


def _that_divide_rows(head: Head, columns: list[HeadColumn]) -> list[HeadColumn]:
    """The whole file counts: in a sorted one, the first rows are all of one group."""
    if len(columns) == 1 and head.repeats(columns[0].name):
        return columns
    seen = {column.name: head.counts(column.name) for column in columns}
    rows, source = len(head.block.lines), head.source
    reals = frozenset(name for name, column in head.columns.items() if column.kind is Kind.REAL)
    hint = Hint(reals, skip=frozenset(head.columns.keys() - seen), is_preview=True)
    for block in source.rest(hint) if seen else ():
        rows += len(block.lines)
        for name in [name for name in seen if len(seen[name]) <= limits.GROUPS]:
            counts = source.categories(block.cells[name]).str.strip_chars().alias("cell").value_counts()
            seen[name].update(
                {cell: n for cell, n in counts.rows() if cell and cell not in words.MISSING_TEXT}
            )

    def divides(counts: Counter[str]) -> bool:
        distinct = len({cell.casefold() for cell in counts})
        return (
            len(counts) >= 2
            and distinct <= min(limits.GROUPS, counts.total() / 2)
            and counts.total() > rows / 4
        )

    return [column for column in columns if divides(seen[column.name])]


def _is_named_as_category(column: HeadColumn, head: Head) -> bool:
    # Species richness is a measurement.
    starts_so = words.CATEGORIES & set(column.words[:1]) and not words.QUANTITIES & set(column.words)
    is_named = bool(starts_so or words.KIND_OF.fullmatch(column.phrase))
    return is_named or column.has_unit or column.name in head.source.value_labels


def _restates(head: Head, codes: HeadColumn, names: HeadColumn) -> bool:
    pairs = set(zip(head.text(codes.name), head.text(names.name), strict=True))
    return 1 < len(pairs) == len(head.counts(codes.name)) == len(head.counts(names.name))


def group_cells(
    source: Source, cells: pl.DataFrame, columns: Sequence[str], pattern: str | None
) -> pl.Series:
    """Each row's group: one column, a combination of several, or a part of the label."""
    if pattern is not None:
        labels = source.categories(cells[columns[0]]).str.strip_chars()
        try:
            return labels.str.extract(pattern, min(1, re.compile(pattern).groups))
        except (re.error, pl.exceptions.PolarsError):
            raise InputError(
                f'--group-from-label: "{pattern}" is not a regular expression, or looks ahead or behind. '
                'Write one such as "^([A-Z]+)-".'
            ) from None
    if len(columns) == 1:
        return cells[columns[0]]
    parts = pl.DataFrame([source.categories(cells[name]).str.strip_chars().fill_null("") for name in columns])
    each = [pl.nth(k) for k in range(len(columns))]
    # A combination that lacks a part is as unknown as that part.
    lacking = [pl.when(part.is_in(list(words.MISSING_TEXT))).then(part) for part in each]
    return parts.select(pl.coalesce(*lacking, pl.concat_str(each, separator=" / "))).to_series()


def doubt_case(categories: Categories, place: str) -> list[Doubt]:
    """A spelling that stands only once is a slip."""
    for seen in categories.spellings:
        if doubts := list(doubt_spellings([text for text in seen if seen[text] > 1], place)):
            return doubts
    return []


def doubt_spellings(spellings: Iterable[str], place: str) -> Iterator[Doubt]:
    """North and north are one word, but AA and Aa may be two genotypes."""
    distinct = sorted({text.removesuffix(".") for text in spellings})
    if len(distinct) > 1 and len(set(map(str.casefold, distinct))) == 1 and not all(map(_is_word, distinct)):
        remedy = "Give --group-case keep if they are distinct, or --group-case merge if they are one"
        yield Doubt(place, f"{listing(distinct)} differ only in case", remedy)


def _is_word(text: str) -> bool:
    usual_case = text in (text.lower(), text.upper(), text.title(), text.capitalize())
    is_genotype = re.fullmatch(r"(([a-z])\2\W?)+", text.lower())
    return usual_case and not is_genotype and re.search(r"[^\W\d_]{3}", text) is not None


def doubt_names(
    groups: Categories, sizes: Mapping[str, int], options: DataOptions, place: str
) -> Iterator[Doubt]:
    """A group may be called NA or null, and "unassigned" may be no group."""
    settled = {groups.key(name) for name in (*options.known, *options.unknown, *options.missing)}
    smallest = min(sizes.values(), default=0)
    among_codes = all(re.fullmatch("[A-Z]{2,4}", name) for name in sizes)
    # Gaps are usually few. A null mutant is about as common as the other genotypes.
    least = {
        "NA": 2 if among_codes else max(3, smallest),
        "null": max(2, smallest / 2),
        "NULL": max(3, smallest),
    }
    doubtful = {name: groups.blanks[name] for name in least if groups.blanks[name] >= least[name]}
    plain = {name: " ".join(words.words_of(name)) for name in sizes}
    # A dash is a name beside a plus, but hardly as the only sign among words.
    has_lone_sign = list(plain.values()).count("") == 1 and len(sizes) > 2
    for name, size in sizes.items():
        is_sign = has_lone_sign and not plain[name]
        if is_sign or name.casefold() in words.DITTO or words.UNKNOWN_GROUP.fullmatch(plain[name]):
            doubtful[name] = size
    for name, size in doubtful.items():
        if groups.key(name) in settled:
            continue
        if name.casefold() in words.DITTO:
            remedy = f"Write each row's group, or give {typed('--known', [name])} if it is one"
            yield Doubt(place, f"{name} may stand for the group above it", remedy)
        else:
            cause = f'"{name}" may be a group, or mark {size} {"row" if size == 1 else "rows"} without one'
            remedy = (
                f"Give {typed('--known', [name])} if it is a group, or {typed('--unknown', [name])} if not"
            )
            yield Doubt(place, cause, remedy)


def doubt_misspelt_groups(sizes: Mapping[str, int], options: DataOptions, place: str) -> Iterator[Doubt]:
    """A name that is written almost as a commoner one is. The rarer it is, the more it may differ."""
    plain = {name: " ".join(words.words_of(name)) for name in sizes}
    joined = {name: _SEPARATOR.sub("", name).casefold() for name in sizes}
    known = {name.casefold() for name in options.known}
    for rare, usual in combinations(sorted(sizes, key=sizes.__getitem__), 2):
        is_rare = sizes[rare] <= min(2, sizes[usual] / 3)
        lacks_accents = (
            len(rare) > 3
            and rare.isascii() != usual.isascii()
            and words.unaccented(rare) == words.unaccented(usual)
        )
        is_marked = rare.strip("¿?* ") == usual and (is_rare or "?" in rare)
        is_respaced = joined[rare] == joined[usual] and rare.casefold() != usual.casefold()
        has_remark = (
            is_rare and sizes[rare] == 1 and plain[usual] and f" {plain[usual]} " in f" {plain[rare]} "
        )
        is_slip = is_rare and _is_slip(plain[rare], plain[usual])
        if rare.casefold() not in known and any([lacks_accents, is_marked, is_respaced, has_remark, is_slip]):
            remedy = f"Correct it, or give {typed('--known', [rare])} if it is a group of its own"
            yield Doubt(place, f'"{rare}" may be a misspelling of "{usual}"', remedy)


def _is_slip(name: str, other: str) -> bool:
    """Plot 1 and Plot 2, or Treatment A and Treatment B, differ on purpose."""
    are_worded = all(re.fullmatch(r"[a-z]{3,}( [a-z]{3,})*", text) for text in (name, other))
    is_near = abs(len(name) - len(other)) <= 1 and name != other
    return are_worded and is_near and SequenceMatcher(None, name, other).ratio() >= _ALIKE


def doubt_misspelt_unknown(groups: Categories, options: DataOptions, source: Source) -> Iterator[Doubt]:
    codes = source.value_labels.get(groups.column, {})
    seen = {groups.key(name) for name in groups.blanks}
    for name in options.unknown:
        if groups.key(codes.get(name, name).strip()) not in seen and name not in words.MISSING_TEXT:
            remedy = suggestion(name, groups.names()).removesuffix(".")
            yield Doubt(f"{source.name}, --unknown", f'there is no group "{name}"', remedy)


def doubt_merged_cells(groups: Categories, codes: Ints, lines: Ints, source: Source) -> Iterator[Doubt]:
    """A group written once for each run of rows would leave the others to pass for new samples."""
    named = codes != BLANK
    once_a_run = named.sum() > 1 and named[0] and named.mean() <= 0.5 and not (named[1:] & named[:-1]).any()
    if once_a_run and not any(groups.blanks.keys() - {""}):
        yield Doubt(
            source.place(lines[1], groups.column),
            "the group is written only on the first row of each run, as with merged cells",
            "Fill it down, or write NA for the rows that have none",
        )
