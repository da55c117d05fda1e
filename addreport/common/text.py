"""Users' text: its one clean form, and how names are ordered and matched."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from ..errors import InputError, suggestion

_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff\ufe0e\ufe0f]")
_BLANK = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_SURROGATE = re.compile("[\ud800-\udfff]")
# "Mass (g)" and "Mass [g]", but not "Fe(III)" or a second "Mass (2)".
_NAME_AND_UNIT = re.compile(r"(.+?) (?:\((?![0-9]+\)|[IVX]+\))((?:[^()]|\([^()]*\))+)\)|\[([^\[\]]+)\])")


def clean(text: str) -> str:
    """Composed characters and single spaces, without what nobody can see."""
    if text.isascii() and text.isprintable() and "  " not in text:
        return text.strip()
    visible = _SURROGATE.sub("?", _INVISIBLE.sub("", text))
    return unicodedata.normalize("NFC", _BLANK.sub(" ", visible)).strip()


def name_and_unit(name: str) -> tuple[str, str]:
    split = _NAME_AND_UNIT.fullmatch(name)
    return (split[1], split[2] or split[3]) if split else (name, "")


def with_unit(name: str, unit: str) -> str:
    """The unit takes the place of no other brackets."""
    return name if unit in ("", name_and_unit(name)[1]) else f"{name} ({unit})"


def _by_folded_name(known: Iterable[str]) -> dict[str, list[str]]:
    """What each spelling may mean. A name without its unit counts only where no name is spelt so."""
    whole: dict[str, list[str]] = {}
    bare: dict[str, list[str]] = {}
    for name in dict.fromkeys(known):
        whole.setdefault(_folded(name), []).append(name)
        if name.endswith((")", "]")):
            bare.setdefault(_folded(name_and_unit(name)[0]), []).append(name)
    return bare | whole


def _folded(name: str) -> str:
    return name.casefold().replace(", ", ",")


def natural_order(name: str) -> tuple[object, ...]:
    """A sort key that puts -1 before 0.5, zone2 before zone10, and É beside E."""
    if re.fullmatch(r"-?[0-9]+([.,][0-9]+)?", name):
        return (0, float(name.replace(",", ".")), name)
    pieces = re.split(r"([0-9]+)", unaccented(name))
    return (1, [int(piece) if i % 2 else piece for i, piece in enumerate(pieces)], name)


def match_names(wanted: Iterable[str], known: Sequence[str], option: str, kind: str) -> list[str]:
    """The known names that an option means, whatever their case, and with or without their units."""
    pieces = [clean(name) for name in wanted]
    if not pieces:
        return []
    exact, folded = set(known), _by_folded_name(known)
    found: list[str] = []
    while pieces:
        # A name that holds commas arrives cut into pieces.
        for count in range(1, min(len(pieces), 5) + 1):
            name = ",".join(pieces[:count])
            if matches := [name] if name in exact else folded.get(_folded(name)):
                break
        else:
            raise InputError(f'{option}: there is no {kind} "{pieces[0]}". {suggestion(pieces[0], known)}')
        if len(matches) > 1:
            raise InputError(
                f'{option}: "{name}" may be "{matches[0]}" or "{matches[1]}". Spell it as the file does.'
            )
        found.append(matches[0])
        del pieces[:count]
    return list(dict.fromkeys(found))


def match_name(wanted: str, known: Sequence[str], option: str, kind: str) -> str:
    return match_names([wanted], known, option, kind)[0]


def names_meant(wanted: Iterable[str], known: Sequence[str]) -> set[str]:
    """As match_names, where an option may also name what these lack."""
    exact, folded = set(known), _by_folded_name(known)
    matches = ([name] if name in exact else folded.get(_folded(name), []) for name in map(clean, wanted))
    return {name for some in matches for name in some}


def match_columns(wanted: Iterable[str], columns: Sequence[str], option: str) -> list[str]:
    """As match_names, with A:D for a range in file order. A column really called that wins."""
    names: list[str] = []
    for name in map(clean, wanted):
        names += _range(name, columns, option) if ":" in name else [name]
    return match_names(names, columns, option, "column")


def _range(name: str, columns: Sequence[str], option: str) -> Sequence[str]:
    folded = _by_folded_name(columns)
    if name.casefold() in folded:
        return [name]
    # The ends may hold colons too, as the fatty acids C16:0 and C18:1 do.
    cuts = [(name[:i].strip(), name[i + 1 :].strip()) for i, sign in enumerate(name) if sign == ":"]
    ends = max(cuts, key=lambda cut: sum(end.casefold() in folded for end in cut))
    if not any(end.casefold() in folded for end in ends):
        return [name]
    first, last = sorted(columns.index(match_name(end, columns, option, "column")) for end in ends)
    return columns[first : last + 1]


def words_of(name: str) -> list[str]:
    """The words of a name, in lower case and without accents: "NºMuestra_2" has no, muestra and 2."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.sub(r"\b[Nn]\.?[º°]|#", " no ", name))
    return re.findall(r"[^\W_]+", unaccented(spaced))


def unaccented(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text.casefold()))


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())
