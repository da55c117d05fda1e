"""Names of groups that may not mean what they seem to."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import combinations, islice

import numpy as np

from ...common.arrays import Ints
from ...common.questions import Question, by_hand, give, with_answers
from ...common.text import clean, unaccented, word_set, words_of
from ...errors import listing, suggestion
from ...options import DataOptions, PreparingOptions
from ...read.source import Source
from ..cells.categories import BLANK, Categories
from ..cells.missing import MISSING_TEXT
from ..scan import Scan
from ..tidy_table import Wanted

# The share of two names that is alike when a word of five letters or more has lost or gained one.
_ALIKE = 0.85
# A slip stands on this many rows at most, and the right name on this many times more.
_MOST_SLIPS, _COMMONER = 2, 3
# Fewer rows marked NA than this are gaps, however small the groups are.
_SMALLEST_GROUP = 3
# Inside a name and beside a letter, as in T-1 and Q. ilex, but not in 1.5 or CD4-.
_SEPARATOR = re.compile(r"(?<=[^\W\d_])[ ._-]+(?=[^\W_])|(?<=[0-9])[ ._-]+(?=[^\W\d_])")
_UNKNOWN_GROUP = re.compile(
    r"unk|[ns] d|unknowns?|un(assigned|classified|identified|determined|grouped|labell?ed|sourced)|"
    r"not (assigned|classified|identified|determined|known)|missing|indet(ermin\w+)?|"
    r"(desconocid|desconhecid|incognit)[oa]s?|inconnue?s?|"
    r"(sin|sem|sans|no|nao|non) (grupo|groupe|group|dato|(asig|atrib|attrib|clas|identif|determin)\w+)"
)
_DITTO = word_set("\" '' “ ” 〃 ditto idem ídem")


def doubt_categories(
    scan: Scan, options: DataOptions, wanted: Wanted, steps: PreparingOptions
) -> Iterator[Question]:
    source, table = scan.source, scan.table
    if options.group_case is None and source.origin != "array":
        columns = filter(None, [table.groups, *table.categories.values()])
        # One answer serves them all.
        yield from islice((q for column in columns for q in _doubt_case(column, source)), 1)
    if not (groups := table.groups):
        return
    yield from _doubt_misspelt_unknown(groups, options, source)
    for line, label in list(scan.unmatched_labels.items())[:1]:
        seen = f'"{label}" does not match --group-from-label'
        yield Question(source.place(line, groups.column), seen, [by_hand("correct the label or the pattern")])
    if source.origin != "array":
        place, names = source.column_place(groups.column), groups.names()
        counts = np.sum(
            [np.bincount(chunk.groups + 1, minlength=len(names) + 1) for chunk in table.chunks], 0
        )
        sizes = {name: size for name, size in zip(names, counts[1:].tolist(), strict=True) if size}
        questions = [
            *_doubt_names(groups, sizes, options, place),
            *_doubt_misspelt_groups(sizes, options, place),
        ]
        yield from questions
        offered = with_answers({}, (answer for question in questions for answer in question.answers))
        settled = [*options.known, *offered.get("known", ())]
        yield from _doubt_lone_groups(sizes, _lone_groups(scan, sizes, settled, wanted, steps), place)
    if source.origin == "file":
        yield from _doubt_merged_cells(groups, table.chunks[0].groups, table.chunks[0].lines, source)


def _doubt_case(categories: Categories, source: Source) -> Iterator[Question]:
    """A spelling that stands only once is a slip."""
    for seen in categories.spellings:
        yield from doubt_spellings(
            [text for text in seen if seen[text] > 1], source.column_place(categories.column)
        )


def doubt_spellings(spellings: Iterable[str], place: str) -> Iterator[Question]:
    """North and north are one word, but AA and Aa may be two genotypes."""
    distinct = sorted({text.removesuffix(".") for text in spellings})
    if len(distinct) > 1 and len(set(map(str.casefold, distinct))) == 1 and not all(map(_is_word, distinct)):
        answers = [give("they are distinct", group_case="keep"), give("they are one", group_case="merge")]
        yield Question(place, f"{listing(distinct)} differ only in case", answers)


def _is_word(text: str) -> bool:
    usual_case = text in (text.lower(), text.upper(), text.title(), text.capitalize())
    is_genotype = re.fullmatch(r"(([a-z])\2\W?)+", text.lower())
    return usual_case and not is_genotype and re.search(r"[^\W\d_]{3}", text) is not None


def _doubt_names(
    groups: Categories, sizes: Mapping[str, int], options: DataOptions, place: str
) -> Iterator[Question]:
    """A group may be called NA or null, and "unassigned" may be no group."""
    settled = {groups.key(name) for name in (*options.known, *options.unknown, *options.missing)}
    smallest = min(sizes.values(), default=0)
    among_codes = all(re.fullmatch("[A-Z]{2,4}", name) for name in sizes)
    # Gaps are usually few. A null mutant is about as common as the other genotypes.
    as_a_group = max(_SMALLEST_GROUP, smallest)
    least = {"NA": 2 if among_codes else as_a_group, "null": max(2, smallest / 2), "NULL": as_a_group}
    doubtful = {name: groups.blanks[name] for name in least if groups.blanks[name] >= least[name]}
    plain = {name: " ".join(words_of(name)) for name in sizes}
    # A dash is a name beside a plus, but hardly as the only sign among words.
    has_lone_sign = list(plain.values()).count("") == 1 and len(sizes) > 2
    for name, size in sizes.items():
        is_sign = has_lone_sign and not plain[name]
        if is_sign or name.casefold() in _DITTO or _UNKNOWN_GROUP.fullmatch(plain[name]):
            doubtful[name] = size
    for name, size in doubtful.items():
        if groups.key(name) in settled:
            continue
        if name.casefold() in _DITTO:
            answers = [by_hand("write each row's group", unknown=[name]), give("it is one", known=[name])]
            yield Question(place, f"{name} may stand for the group above it", answers)
        else:
            cause = f'"{name}" may be a group, or mark {size} {"row" if size == 1 else "rows"} without one'
            known, unknown = give("it is a group", known=[name]), give("it is no group", unknown=[name])
            yield Question(place, cause, [known, unknown] if name in least else [unknown, known])


def _doubt_misspelt_groups(sizes: Mapping[str, int], options: DataOptions, place: str) -> Iterator[Question]:
    """A name that is written almost as a commoner one is. The rarer it is, the more it may differ."""
    plain = {name: " ".join(words_of(name)) for name in sizes}
    joined = {name: _SEPARATOR.sub("", name).casefold() for name in sizes}
    known = {name.casefold() for name in options.known}
    slips: dict[str, str] = {}
    for rare, usual in combinations(sorted(sizes, key=sizes.__getitem__), 2):
        is_rare = sizes[rare] <= min(_MOST_SLIPS, sizes[usual] / _COMMONER)
        lacks_accents = (
            len(rare) > 3 and rare.isascii() != usual.isascii() and unaccented(rare) == unaccented(usual)
        )
        is_marked = rare.strip("¿?* ") == usual and (is_rare or "?" in rare)
        is_respaced = joined[rare] == joined[usual] and rare.casefold() != usual.casefold()
        has_remark = (
            is_rare and sizes[rare] == 1 and plain[usual] and f" {plain[usual]} " in f" {plain[rare]} "
        )
        is_slip = is_rare and _is_slip(plain[rare], plain[usual])
        if rare.casefold() not in known and any([lacks_accents, is_marked, is_respaced, has_remark, is_slip]):
            slips.setdefault(rare, usual)
    if slips:
        seen = ", and ".join(f'"{rare}" may be a misspelling of "{usual}"' for rare, usual in slips.items())
        yield Question(
            place,
            seen,
            [by_hand("correct it", unknown=list(slips)), give("it is a group of its own", known=list(slips))],
        )


def _doubt_lone_groups(sizes: Mapping[str, int], lone: list[str], place: str) -> Iterator[Question]:
    """A group of one row is usually a sample of unknown group, under a name of its own."""
    others = sum(size > 1 for size in sizes.values())
    # If no group has two rows, the column is not that of the groups, which is said later.
    if not lone or not others:
        return
    if len(lone) == 1:
        seen = f'the group "{lone[0]}" has one row'
        answers = [give("it is a sample to allocate", unknown=lone), give("it is a group", known=lone)]
    else:
        seen = f"the groups {listing(lone)} have one row each"
        answers = [give("they are samples to allocate", unknown=lone), give("they are groups", known=lone)]
    yield Question(place, seen, answers if others > 1 else answers[::-1])


def _lone_groups(
    scan: Scan, sizes: Mapping[str, int], settled: Sequence[str], wanted: Wanted, steps: PreparingOptions
) -> list[str]:
    """Those of one individual that no option has seen to."""
    source, table, groups = scan.source, scan.table, scan.table.groups
    is_counted = scan.roles.counts or scan.roles.has_file_weight
    is_filtered = set(table.group_columns) & set(wanted.consulted)
    if not groups or source.origin != "file" or source.group or is_counted or is_filtered:
        return []
    named = [*settled, *(str(name) for members in steps.pool.values() for name in members)]
    if table.label and steps.exclude and 1 in sizes.values():
        is_excluded = table.labels.str.to_lowercase().is_in([label.lower() for label in steps.exclude])
        named += [groups.names()[code] for code in set(table.group_codes[is_excluded.to_numpy()]) - {BLANK}]
    keys = {groups.key(clean(name)) for name in named}
    return [name for name, size in sizes.items() if size == 1 and groups.key(name) not in keys]


def _is_slip(name: str, other: str) -> bool:
    """Plot 1 and Plot 2, or Treatment A and Treatment B, differ on purpose."""
    are_worded = all(re.fullmatch(r"[a-z]{3,}( [a-z]{3,})*", text) for text in (name, other))
    is_near = abs(len(name) - len(other)) <= 1 and name != other
    return are_worded and is_near and SequenceMatcher(None, name, other).ratio() >= _ALIKE


def _doubt_misspelt_unknown(groups: Categories, options: DataOptions, source: Source) -> Iterator[Question]:
    codes = source.value_labels.get(groups.column, {})
    seen = {groups.key(name) for name in groups.blanks}
    for name in options.unknown:
        if groups.key(codes.get(name, name).strip()) not in seen and name not in MISSING_TEXT:
            remedy = suggestion(name, groups.names()).removesuffix(".")
            yield Question(f"{source.name}, --unknown", f'there is no group "{name}"', [by_hand(remedy)])


def _doubt_merged_cells(groups: Categories, codes: Ints, lines: Ints, source: Source) -> Iterator[Question]:
    """A group written once for each run of rows would leave the others to pass for new samples."""
    named = codes != BLANK
    once_a_run = named.sum() > 1 and named[0] and named.mean() <= 0.5 and not (named[1:] & named[:-1]).any()
    if once_a_run and not any(groups.blanks.keys() - {""}):
        yield Question(
            source.place(lines[1], groups.column),
            "the group is written only on the first row of each run, as with merged cells",
            [by_hand("fill it down"), by_hand("write NA for the rows that have none")],
        )
