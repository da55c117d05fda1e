"""Names as a journal would set them, from what a spreadsheet allows: SO42-, δ18O and bill_length_mm."""

import re

from ..common.text import word_set

_ELEMENTS = (
    "He Li Be Ne Na Mg Al Si Cl Ar Ca Sc Ti Cr Mn Fe Co Ni Cu Zn Ga Ge As Se Br Kr Rb Sr Zr Nb Mo Ru Rh Pd "
    "Ag Cd In Sn Sb Te Xe Cs Ba La Ce Pr Nd Sm Eu Gd Tb Dy Ho Er Tm Yb Lu Hf Ta Re Os Ir Pt Au Hg Tl Pb Bi "
    "Po Rn Ra Th Pa Pu H B C N O F P S K V Y I W U D"
)
_ELEMENT = f"(?:{_ELEMENTS.replace(' ', '|')})"
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SUPERSCRIPTS = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_ISOTOPE = re.compile(rf"(δ|Δ|d|delta|ε)?(\d{{1,3}})({_ELEMENT})(?![a-z\d])")
# The charge may be written 2-, -2, ^2- or --.
_FORMULA = re.compile(
    rf"(p?)((?:{_ELEMENT}(?:[2-9]\d?)?)+)\^?([-−+]{{1,3}}|[1-4][-−+]|[-−+][1-4])?(-[NPSC])?"
)
# A lone element with a number is seldom a molecule: V2 and S3 are columns.
_MOLECULES = {"H2", "N2", "O2", "O3"}
# What ends a name after an underscore, and the unit that it stands for.
_UNITS = {
    **{unit: unit for unit in word_set("m mm cm km nm g mg kg ppm ppb L mL kcal kPa MPa Hz NTU ha s min h")},
    **{"ml": "mL", "um": "µm", "ug": "µg", "pct": "%", "percent": "%", "permil": "‰", "degC": "°C"},
    **{"mm2": "mm²", "cm2": "cm²", "m2": "m²", "km2": "km²", "mm3": "mm³", "cm3": "cm³", "m3": "m³"},
    **{"uS": "µS", "mS": "mS", "meq": "meq", "mmol": "mmol", "umol": "µmol", "t": "t", "l": "L"},
}
# Alone, these could as well mean left, total or minimum. They are units only after one of the others.
_ONLY_PER = {"L", "l", "s", "h", "t", "min"}


def typeset(name: str) -> str:
    """With any unit in brackets at its end."""
    bracketed = re.fullmatch(r"(.+?) ?[(\[]([^()\[\]]+)[)\]]", name)
    if bracketed and not re.fullmatch(r"[IVX]+|\d+", bracketed[2]):
        return f"{_words(_split(bracketed[1]))} ({typeset_unit(bracketed[2])})"
    words = _split(name)
    if len(words) > 2 and " " not in name and words[-2] in _UNITS and words[-1] in _UNITS:
        return f"{_words(words[:-2])} ({_UNITS[words[-2]]}/{_UNITS[words[-1]]})"
    if len(words) > 1 and " " not in name and words[-1] in _UNITS.keys() - _ONLY_PER:
        return f"{_words(words[:-1])} ({_UNITS[words[-1]]})"
    return _words(words)


def _split(name: str) -> list[str]:
    """At spaces and underscores, and where R has put dots or camel case joins whole words."""
    name = re.sub(r"(?<=[^\W\d_]{2})\.(?=[^\W\d_]{2})|(?<=[a-z]{3})(?=[A-Z][a-z]{2})", "_", name)
    name = re.sub(r"(?<=[A-Za-z\d]) (?=[1-4]?[-−+]$)", "^", name)
    words = [word for word in re.split(r"[_ ]+", name) if word]
    return words if " " in name else [*words[:1], *(_lower(word) for word in words[1:])] or [name]


def _lower(word: str) -> str:
    return word.lower() if re.fullmatch(r"[A-Z][a-z]{2,}", word) else word


def _words(words: list[str]) -> str:
    first, *others = ("/".join(map(_chemical, word.split("/"))) for word in words)
    return " ".join(
        [first.capitalize() if first.isalpha() and first.islower() and len(first) > 2 else first, *others]
    )


def _chemical(word: str) -> str:
    if isotope := _ISOTOPE.fullmatch(word):
        return (
            {"d": "δ", "delta": "δ"}.get(isotope[1], isotope[1] or "")
            + isotope[2].translate(_SUPERSCRIPTS)
            + isotope[3]
        )
    if not (formula := _FORMULA.fullmatch(word)):
        return word
    prefix, atoms, charge, suffix = (part or "" for part in formula.groups())
    count = len(re.findall(_ELEMENT, atoms))
    if len(charge) == 1 and "^" not in word and re.search(r"\d\d$" if count > 1 else r"\d$", atoms):
        # In SO42- and Ca2+ the last digit is the charge's, and in NO3- it is not.
        atoms, charge = atoms[:-1], atoms[-1] + charge
    if not (charge or atoms in _MOLECULES or (count > 1 and re.search("[OH](?![a-z])", atoms))):
        return word
    size = re.sub(r"\D", "", charge) or str(len(charge))
    raised = charge and size.replace("1", "") + re.sub(r"\d", "", charge)[0]
    return prefix + atoms.translate(_SUBSCRIPTS) + raised.translate(_SUPERSCRIPTS) + suffix


def typeset_unit(unit: str) -> str:
    unit = _UNITS.get(unit, unit)
    unit = re.sub(r"\bu(?=(?:g|m|S|L|M|mol)\b)", "µ", unit)
    unit = re.sub(
        r"(?<=[a-zA-Z])\^?(-[1-3]|(?<=m)[23]|(?<=\^)[23])\b",
        lambda power: power[1].translate(_SUPERSCRIPTS),
        unit,
    )
    return re.sub(r"[A-Z]\w{2,}", lambda word: _chemical(word[0]), unit)
