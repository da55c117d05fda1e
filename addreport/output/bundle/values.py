"""Writing the live numbers into a flattened paper."""

import re
from typing import NamedTuple

from .source import GROUP, substitute

_ANALYSIS = r"\\addreportanalysis\{(?P<name>[^{}]*)\}"
_DEFINITION = r"\\addreportvalue\{(?P<key>[^{}]*)\}(?P<both>\{.*\})$"
_USE = r"\\add(?P<raw>raw)?value\s*(?:\[(?P<name>[^\]]*)\]\s*)?\{(?P<key>[^{}]*)\}"
_MATHS_EDGE = (
    r"(?P<dollar>\$\$?)|(?P<opens>\\[(\[])|(?P<closes>\\[)\]])"
    r"|\\(?P<edge>begin|end)\{(?:equation|align|alignat|gather|multline|eqnarray|displaymath|math)\*?\}"
    r"|(?P<paragraph>\n[ \t]*\n)"
)
_RELATIONS = {"=~": "= ", "\\textless{}~": "< ", "\\textgreater{}~": "> "}
_NUMBER = re.compile(r"(?P<minus>\\ensuremath\{-\})?(?P<digits>\d*[.,]?\d+)")


class _Value(NamedTuple):
    printed: str
    unrounded: str


def write_in(text: str, *, has_accented_letters: bool) -> str:
    """A use whose key is not written out, as in a macro of the author's, stays as it is."""
    values = _defined(text)
    # Under these languages, babel turns a decimal point in maths into a comma.
    keeps_points = not re.search(r"\b(spanish|galician)\b", text.partition("\\begin{document}")[0])
    in_maths = False

    def change(found: re.Match[str]) -> str:
        nonlocal in_maths
        if found["key"] is None:
            in_maths = not in_maths if found["dollar"] else bool(found["opens"] or found["edge"] == "begin")
            return found[0]
        value = values.get(((found["name"] or "").lower(), found["key"].lower()))
        if value is None:
            return found[0]
        if found["raw"]:
            return value.unrounded
        if in_maths:
            return _in_maths(value.printed, keeps_points)
        return _in_text(value.printed, found, has_accented_letters)

    return substitute(f"{_USE}|{_MATHS_EDGE}", change, text)


def _defined(text: str) -> dict[tuple[str, str], _Value]:
    values, analysis = {}, ""
    for found in re.finditer(f"(?m)^(?:{_ANALYSIS}|{_DEFINITION})", text):
        if found["key"] is None:
            analysis = found["name"].lower()
        elif both := re.fullmatch(r"\{(.*)\}\{([^{}]*)\}", found["both"]):
            values[analysis, found["key"].lower()] = _Value(*both.groups())
    return values


def without_definitions(text: str) -> str:
    """The lists of values, once nothing asks for one."""
    return re.sub(rf"(?m)^(?:{_ANALYSIS}{GROUP}|{_DEFINITION}).*\n", "", text)


def is_asked_for(text: str) -> bool:
    return bool(re.search(r"\\add(raw)?value\b", text))


def _in_maths(printed: str, keeps_points: bool) -> str:
    for spelt, relation in _RELATIONS.items():
        if printed.startswith(spelt):
            return relation + _in_maths(printed.removeprefix(spelt), keeps_points)
    number = _NUMBER.fullmatch(printed)
    if number is None or ("." in printed and not keeps_points):
        return f"\\textnormal{{{printed}}}"
    return ("-" if number["minus"] else "") + number["digits"].replace(",", "{,}")


def _in_text(printed: str, place: re.Match[str], has_accented_letters: bool) -> str:
    # TeX's oldest fonts build é from two glyphs, and lack signs that the value may hold.
    if not has_accented_letters and re.search(r"[^ -~]|\\(?![,%])", printed):
        return f"{{\\addreportsetup {printed}}}"
    follows_command = re.search(r"\\[A-Za-z]+\Z", place.string[max(0, place.start() - 40) : place.start()])
    return f"{{{printed}}}" if follows_command or re.search(r"\\[A-Za-z]+\Z", printed) else printed
