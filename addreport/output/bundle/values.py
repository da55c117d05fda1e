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


def write_in(text: str, *, exact: bool) -> str:
    """As an author would type them or, if exact, with the groups and spaces that \\addvalue puts around them.

    A use whose key is not written out, as in a macro of the author's, stays as it is.
    """
    values = _defined(text)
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
        if exact:
            return _exactly(value.printed, found["key"], in_maths)
        return _in_maths(value.printed) if in_maths else _in_text(value.printed, found)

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


def _exactly(printed: str, key: str, in_maths: bool) -> str:
    guarded = f"{{\\addreportsetup {printed}}}"
    if not in_maths:
        return guarded
    return ("\\;" if key.endswith(".relation") else "") + f"\\textnormal{guarded}"


def _in_maths(printed: str) -> str:
    for spelt, relation in _RELATIONS.items():
        if printed.startswith(spelt):
            return relation + _in_maths(printed.removeprefix(spelt))
    number = _NUMBER.fullmatch(printed)
    if number is None:
        return f"\\textnormal{{{printed}}}"
    return ("-" if number["minus"] else "") + number["digits"].replace(",", "{,}")


def _in_text(printed: str, place: re.Match[str]) -> str:
    """In braces if a command's name would run into the value, or into what follows it."""
    before = place.string[place.string.rfind("\n", 0, place.start()) + 1 : place.start()]
    touches_command = any(re.search(r"\\[A-Za-z]+\Z", text) for text in (before, printed))
    return f"{{{printed}}}" if touches_command else printed
