"""The form that a name takes inside a sentence, and the italics of a taxon."""

import re

from ..common.text import word_set
from ..document.inline import Emphasis, Text, joined

# People and places that measurements are named after keep their capital.
_PROPER = word_set(
    "Apgar Beck Berger Bray Brillouin Brix Chao Doppler English Fisher French Fulton Gini Hamilton Hill "
    "Hunter Kjeldahl Likert Margalef Mehlich Menhinick Mohs Munsell Olsen Pielou Portuguese Raven Rosenberg "
    "Secchi Shannon Simpson Spanish Stroop Vickers Wechsler Young"
)
# A short word on its own is an abbreviation or a symbol, such as Alk and Ca, unless it is one of these.
_SHORTEST = 5
_SHORT_WORDS = word_set(
    "Age Area Ash Body Clay Date Diet Dose Fat Head Hue Iron Lead Mass Nest Plot Salt Sand Sex Silt Site "
    "Size Soil Tail Tank Time Type Well Wing Year Zinc Zone Ala Ano Año Área Asa Cola Edad Masa Mes Peso "
    "Pico Poço Pozo Sexo Tipo Zona Âge Aile Aire Bec Mois Sexe"
)
_UPRIGHT = re.compile(r"(?i)(spp?|ssp|subsp|var|f|cf|aff|nr|nov)\.|×|x|h[iíy]brid[aeo]?s?|unknown|\W*\d.*")


def in_sentence(name: str) -> str:
    """A capital that only opens the name is lowered, and so are those of a name in title case."""
    words = name.split(" ")

    def is_plain(word: str) -> bool:
        return word.istitle() and word.isalpha() and len(word) > 2 and word not in _PROPER

    first = words[0].rstrip(",:")
    if not is_plain(first) or (len(words) == 1 and len(first) < _SHORTEST and first not in _SHORT_WORDS):
        return name
    is_title = all(word.istitle() or not word.isalpha() for word in words) and len(words) > 1
    return " ".join(
        [words[0].lower(), *(word.lower() if is_title and is_plain(word) else word for word in words[1:])]
    )


def in_italics(name: str) -> Text:
    """Ranks, codes and the word for a hybrid stay upright, as in Pinus sp. 2."""
    runs: list[str | list[str]] = []
    for word in name.split(" "):
        if _UPRIGHT.fullmatch(word):
            runs.append(word)
        elif runs and isinstance(runs[-1], list):
            runs[-1].append(word)
        else:
            runs.append([word])
    return joined(" ", (run if isinstance(run, str) else Emphasis((" ".join(run),)) for run in runs))
