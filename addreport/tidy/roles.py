"""Which column is the group, which the label, and which are variables."""

import re
from collections import Counter
from dataclasses import dataclass, field

import polars as pl

from ..common import limits
from ..common.text import clean, match_name, match_names
from ..errors import InputError, listing
from ..options import DataOptions
from ..read.source import Hint, Source
from .columns import Kind, column_kinds
from .spellings import MISSING_TEXT, as_text

_UNIT = (
    "sample|specimen|subject|individual|ind|case|caso|obs|observa\\w+|objeto|muestra|amostra|[eé]chantillon|"
    "individu|indiv[ií]duo|sujeto|sujet|lab|row"
)
_NUMBER = r"id|identifi\w+|number|num|n[uú]m[eé]ro|no|nr|n[°º]|#|code|c[oó]digo"
_IDENTIFIER = re.compile(
    rf"(?i:({_UNIT})\.?([ _-]?({_NUMBER})\.?)?|({_NUMBER})\.?[ _-]?(de |d['’])?({_UNIT})|"
    rf"(?!no$)({_NUMBER})\.?|"
    r".*[ ._-]id|id[ ._-].*|unnamed: 0|index)|No|.*[a-z]I[dD]"
)
# These label rows too, though they repeat.
_REPEATING = re.compile(r"(?i)rep\.?|repl?icate|r[eé]plica|r[eé]p[eé]ti\w+|date|fecha")


@dataclass(frozen=True)
class Roles:
    group: str | None
    label: str | None
    variables: list[str]
    qualitative: frozenset[str]
    kinds: dict[str, Kind]
    # Whether the user or the format named the variables, so that none may be set aside as a counter.
    chosen: bool = True
    weights: str | None = None
    supplementary: list[str] = field(default_factory=list)
    unused_text: list[str] = field(default_factory=list)
    identifiers: list[str] = field(default_factory=list)


def assign_roles(source: Source, options: DataOptions) -> Roles:
    kinds = column_kinds(source, options)
    columns = list(kinds)

    def one(name: str | None, option: str) -> str | None:
        return None if name is None else match_name(name, columns, f"{source.name}, {option}", "column")

    def several(names: tuple[str, ...], option: str) -> list[str]:
        return match_names(names, columns, f"{source.name}, {option}", "column")

    group, label = one(options.group, "--group") or source.group, one(options.id, "--id") or source.label
    weights, dropped = one(options.weights, "--weights"), set(several(options.drop, "--drop"))
    extra = several(options.supplementary_variables, "--supplementary-variables")
    chosen = [name for name in several(options.variables, "--variables") if name not in dropped]
    given = [name for name in (group, weights, *extra, *chosen) if name]
    if twice := [name for name, count in Counter(given).items() if count > 1]:
        raise InputError(f'{source.name}: the options give column "{twice[0]}" two parts. Give it one.')
    taken = {label, *given, *dropped}
    free = [name for name in columns if name not in taken]
    group = group or _find_group(source, free, kinds)
    free = [name for name in free if name != group]
    identifiers = [] if source.group else [name for name in free if _is_identifier(source, name, kinds[name])]
    label = label or find_label(source, free, kinds)
    free = [name for name in free if name != label and name not in identifiers]
    if options.variables or source.group:
        variables = chosen if options.variables else free
        qualitative = frozenset(name for name in chosen if kinds[name] is Kind.TEXT)
        return Roles(group, label, variables, qualitative, kinds, True, weights, extra)
    variables = [name for name in free if kinds[name] is not Kind.TEXT]
    unused = [name for name in free if kinds[name] is Kind.TEXT]
    return Roles(group, label, variables, frozenset(), kinds, False, weights, extra, unused, identifiers)


def find_label(source: Source, free: list[str], kinds: dict[str, Kind]) -> str | None:
    """The short text column that tells most rows apart, or else a column of identifiers."""
    shares = {}
    for name in free:
        if kinds[name] is Kind.TEXT:
            cells = source.head.cells[name].drop_nulls().str.strip_chars()
            cells = cells.filter(~cells.is_in(list(MISSING_TEXT)))
            is_date = cells.str.contains(r"^[0-9]+[-/.][0-9]+[-/.][0-9]+").all()
            is_prose = (cells.str.len_chars() > 60).sum() > len(cells) / 2
            is_complete = len(cells) >= 0.8 * source.head.cells.height
            if is_complete and not (is_date or is_prose):
                shares[name] = round(cells.n_unique() / source.head.cells.height, 1)
    if shares and shares[best := max(shares, key=shares.__getitem__)] > 0.5:
        return best
    return next(
        (
            name
            for name in free
            if _is_identifier(source, name, kinds[name]) and not _REPEATING.fullmatch(name)
        ),
        None,
    )


def _is_identifier(source: Source, name: str, kind: Kind) -> bool:
    """Numbers that are mostly distinct, under a name such as "ID" or, if whole, under no name at all."""
    if name in source.indexed:
        return kind is not Kind.TEXT
    if name in source.unnamed:
        cells = source.head.cells[:, 0]
        return kind is Kind.INTEGER and cells.name == name and cells.n_unique() > 0.9 * len(cells)
    if kind is Kind.INTEGER and _REPEATING.fullmatch(name):
        return True
    # An "Index" or an "Obs" with decimals may be a measurement, but a sample 1.2 is not.
    fits = kind is Kind.INTEGER or (kind is Kind.REAL and not re.fullmatch("(?i)index|ind|obs.*|no", name))
    if not (fits and _IDENTIFIER.fullmatch(name)):
        return False
    return source.head.cells[name].n_unique() > source.head.cells.height / 2


def _find_group(source: Source, free: list[str], kinds: dict[str, Kind]) -> str:
    # The whole file counts: in a sorted one, the first rows are all of one group.
    seen: dict[str, set[str]] = {name: set() for name in free if kinds[name] in (Kind.TEXT, Kind.INTEGER)}
    filled: Counter[str] = Counter()
    rows = 0
    for block in source.blocks(Hint(frozenset(name for name in kinds if kinds[name] is Kind.REAL))):
        rows += block.cells.height
        for name in list(seen):
            counts = as_text(block.cells[name]).alias("cell").drop_nulls().value_counts(name="rows")
            for cell, count in counts.head(5 * limits.GROUPS).rows():
                if (text := clean(cell)) not in MISSING_TEXT:
                    seen[name].add(text.casefold())
                    filled[name] += count
            if len(seen[name]) > limits.GROUPS:
                del seen[name]
    possible = [name for name in seen if 2 <= len(seen[name]) <= filled[name] / 2 and filled[name] > rows / 4]
    texts = [name for name in possible if kinds[name] is Kind.TEXT]
    codes = [name for name in possible if name not in texts and _are_codes(seen[name])]
    likely = texts + [name for name in codes if not any(_follows(source, name, text) for text in texts)]
    if len(likely) == 1:
        return likely[0]
    if candidates := likely or possible:
        raise InputError(f"{source.name}: the groups may be in {listing(candidates)}. Choose with --group.")
    raise InputError(
        f"{source.name}: no column looks like groups. Name one with --group; the columns are {listing(free)}."
    )


def _follows(source: Source, codes: str, text: str) -> bool:
    """Whether the codes only restate the text, or count the rows within each of its values."""
    pairs = source.head.cells[codes, text]
    distinct = pairs.n_unique()
    return distinct > 0.9 * len(pairs) or 1 < distinct == pairs[codes].n_unique() == pairs[text].n_unique()


def _are_codes(values: set[str]) -> bool:
    """0, 1, 2 or 1, 2, 3: how groups are numbered."""
    numbers = sorted(pl.Series(list(values)).cast(pl.Float64, strict=False).drop_nulls())
    return 1 < len(numbers) <= 20 and numbers[0] in (0, 1) and numbers[-1] - numbers[0] == len(numbers) - 1
