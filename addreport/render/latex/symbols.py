"""The escape table: LaTeX that prints each character under all three engines, with no extra package."""

import unicodedata
from functools import cache


def _named(pairs: str, form: str) -> dict[str, str]:
    return {pair[0]: form % pair[1:] for pair in pairs.split()}


_TEXT = _named(
    "\\textbackslash ~textasciitilde ^textasciicircum \"textquotedbl 'textquotesingle `textasciigrave "
    "<textless >textgreater |textbar ¡textexclamdown ¿textquestiondown «guillemotleft »guillemotright "
    "‹guilsinglleft ›guilsinglright ‘textquoteleft “textquotedblleft ”textquotedblright „quotedblbase "
    "‚quotesinglbase …textellipsis °textdegree ±textpm ×texttimes ÷textdiv µtextmu "
    "‰textperthousand €texteuro £textsterling ¥textyen ¢textcent §textsection ¶textparagraph "
    "©textcopyright ®textregistered ™texttrademark ·textperiodcentered •textbullet †textdagger "
    "‡textdaggerdbl ªtextordfeminine ºtextordmasculine ¼textonequarter ½textonehalf ¾textthreequarters "
    "¬textlnot ¦textbrokenbar ¤textcurrency ´textasciiacute ¨textasciidieresis ¯textasciimacron "
    "№textnumero ℃textcelsius ₡textcolonmonetary ßss œoe ŒOE łl ŁL ıi đdj ŋng ŊNG",
    "\\%s{}",
)
_MATHS = _named(
    "αalpha βbeta γgamma δdelta εvarepsilon ϵepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa λlambda μmu "
    "νnu ξxi πpi ρrho σsigma ςvarsigma τtau υupsilon φvarphi ϕphi χchi ψpsi ωomega ΓGamma ΔDelta ∆Delta "
    "ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega ≥geq ≤leq ≠neq ≈approx ≡equiv ∼sim ≃simeq "
    "≪ll ≫gg ∝propto ∞infty ∂partial ∇nabla √surd ∓mp ⋅cdot ∗ast ∈in ∩cap ∪cup ⊂subset →rightarrow "
    "←leftarrow ↔leftrightarrow ↑uparrow ↓downarrow ⇒Rightarrow ⇌rightleftharpoons ℓell ⊥perp ∑Sigma",
    "\\%s",
)
_OTHERS = {
    **{char: "\\" + char for char in "#$%&_{}"},
    "’": "'",
    "‐": "-",
    "‑": "\\mbox{-}",
    "−": "\\ensuremath{-}",
    "′": "\\ensuremath{{}^\\prime}",
    "″": "\\ensuremath{{}^{\\prime\\prime}}",
    "ÿ": '\\"y',
    "Đ": "\\DJ{}",
    "–": "--",
    "—": "---",
    "♀": "\\addreportfemale{}",
    "♂": "\\addreportmale{}",
    "\u00a0": "~",
    "\u202f": "\\,",
}
_LOOKALIKES = {
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX", strict=True)),
    "ο": "\\ensuremath{o}",
}
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c", "`'^~=u.\"rHv", strict=True)
)
_BELOW = {"\u0323": "d", "\u0326": "textcommabelow", "\u0327": "c", "\u0328": "k", "\u0331": "b"}
_MATHS_ACCENTS = {"\u0301": "acute", "\u0304": "bar", "\u0308": "ddot"}
# Glyphs that a PDF reader would copy as another character, unless told.
_MISREAD = "ΑΒΕΖΗΙΚΜΝΟΡΤΧοΔĐ‐‑′″ℓ∑≠⇌⋅≃≪≫∝∼∇√∓⇒↔∂ϵϑςϕφ♀♂"

SPELLINGS = {
    **_TEXT,
    **{char: f"\\ensuremath{{{command}}}" for char, command in _MATHS.items()},
    **_OTHERS,
    **_LOOKALIKES,
}
# Within a formula.
MATHS_SPELLINGS = {
    **_MATHS,
    **_named("±pm ×times ·cdot …ldots µmu %% ## && {{ }}", "\\%s"),
    **{char: char for char in "0123456789 ()[]+=<>/|.,;:!*'"},
    "−": "-",
    "-": "-",
    "′": "'",
    "\u00a0": " ",
    "\u202f": "\\,",
}
MATHS_FUNCTIONS = ("cos", "ln", "log", "max", "min", "exp", "det")
MATHS_FUNCTION, MATHS_WORD, MATHS_TEXT = "\\%s", "\\mathit{%s}", "\\textnormal{%s}"
MATHS_RAISED, MATHS_LOWERED, MATHS_COMMA = "^", "_", "{,}"
RAISED, LOWERED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿ", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎"
SUPERSCRIPT, SUBSCRIPT = "\\textsuperscript{%s}", "\\textsubscript{%s}"
LIGATURE_BREAK = "\\kern0pt{}"
ALLOW_BREAK = "\\allowbreak{}"
IN_FONT, IN_FONT_RIGHT_TO_LEFT = "\\addreportscript{%s}{%s}{%s}", "\\addreportscriptrtl{%s}{%s}{%s}"
FORMULA, GROUP, EMPHASIS, BOLD = "$%s$", "{%s}", "\\emph{%s}", "\\textbf{%s}"
REF, CITE, CITE_IN_BRACKETS = "\\ref{%s}", " \\cite{%s}", "~\\citep{%s}"
CITE_YEAR = "~\\citenamed{%s}"
VALUE, NAMED_VALUE = "\\addvalue{%s}", "\\addvalue[%s]{%s}"
SEE, SEE_JOINED = "\\addreportsee{%s}", "\\addreportsee*{%s}"
SPAN, LAST_SPAN = "\\multicolumn{%d}{c}{%s}", "\\multicolumn{%d}{c@{}}{%s}"
# In a column of type N, which knows a minus sign and a thousands mark in braces.
IN_NUMBER_COLUMN = {"−": "-", ",": "{,}", ".": "{.}", "\u00a0": "{\\,}", "\u202f": "{\\,}"}
IN_PDF_STRING = "\\unichar{%d}"
_COPIED_AS = "\\addreportchar{%s}{%s}"


@cache
def spelling(cluster: str) -> str | None:
    """LaTeX for a character with any accents that follow it, or None if it needs another font."""
    if cluster in SPELLINGS:
        latex: str | None = SPELLINGS[cluster]
        if cluster not in _MISREAD:
            return latex
    elif len(cluster) == 1 and (cluster.isascii() or "À" <= cluster <= "þ"):
        return cluster
    else:
        latex = accented(unicodedata.normalize("NFD", cluster))
    return latex and _COPIED_AS % (cluster.encode("utf-16-be").hex().upper(), latex)


def accented(letters: str) -> str | None:
    base, marks = letters[0], letters[1:]
    if not marks or not base.isalpha():
        return None
    # Latin Modern has these two only as part of whole letters.
    if {"\u0327", "\u0328"} & set(marks) and unicodedata.normalize("NFC", letters)[-1] > "ž":
        return None
    if base.isascii() and all(mark in _ACCENTS or mark in _BELOW for mark in marks):
        above = [mark for mark in marks if mark in _ACCENTS]
        latex = f"\\{base}" if base in "ij" and above else base
        for mark in [*above, *(mark for mark in marks if mark in _BELOW)]:
            latex = f"\\{_ACCENTS.get(mark) or _BELOW[mark]}{{{latex}}}"
        return latex
    if "Α" <= base <= "ω" and base in SPELLINGS and all(mark in _MATHS_ACCENTS for mark in marks):
        latex = f"\\mathrm{{{SPELLINGS[base]}}}" if base.isupper() else SPELLINGS[base]
        for mark in marks:
            latex = f"\\{_MATHS_ACCENTS[mark]}{{{latex}}}"
        return f"\\ensuremath{{{latex}}}"
    return None
