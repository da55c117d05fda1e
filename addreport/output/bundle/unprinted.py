"""What a LaTeX source holds that its pages may not show.

An argument, an environment, a branch or a definition is worth a trial if the pages lack its words. That
finds a silenced remark whatever silences it.
"""

from collections import defaultdict
from collections.abc import Container, Iterator
from typing import NamedTuple

from .comments import comment_cuts, ending_cuts, licence_notice
from .cuts import Cut, Printed, letters_of, together
from .outline import Outliner, Part, Vocabulary
from .tokens import Token, Tokens

# So many words in a row are prose, and not a key or a setting.
_PROSE = 3


class History(NamedTuple):
    """The anchors of the cuts that were tried, and of those that held."""

    tried: Container[Token]
    held: Container[Token]


def latex_cuts(tokens: Tokens, printed: Printed, vocabulary: Vocabulary, history: History) -> Iterator[Cut]:
    ending = next((cut for cut in ending_cuts(tokens) if cut.anchors[0] not in history.tried), None)
    if ending:
        yield ending
        tokens = [token for token in tokens if token not in ending.tokens]
    yield from (
        cut for cut in comment_cuts(tokens, vocabulary.is_generated) if cut.anchors[0] not in history.tried
    )
    if licence_notice(tokens):  # It is published, so it has nothing to hide.
        return
    whole = Outliner(tokens, printed, vocabulary).outline()
    # What silenced one remark silences the others, though their words may happen to be printed elsewhere.
    silent = {part.kind for part in whole.with_inner() if part.anchor in history.held}
    by_kind: dict[str, list[Cut]] = defaultdict(list)
    for kind, cut in _outermost(whole, silent, history):
        if kind:
            by_kind[kind].append(cut)
        else:
            yield cut
    yield from map(together, by_kind.values())


def _outermost(outer: Part, silent: Container[str], history: History) -> Iterator[tuple[str, Cut]]:
    """The suspects that have not been tried, each with the kind that it is tried with, if any."""
    for part in outer.parts:
        if part.anchor in history.held and part.shell and part.shell[-1] not in history.tried:
            yield f"empty {part.kind}", Cut("", frozenset(part.shell), part.shell[-1:])
        elif (
            _has_content(part)
            and part.anchor not in history.tried
            and (part.kind in silent or _is_suspect(part))
        ):
            is_likely = part.is_dead or _holds_prose(part)
            cut = Cut(part.what, frozenset(part.content), [part.anchor], is_doubtful=not is_likely)
            yield "" if is_likely else part.kind, cut
        else:
            yield from _outermost(part, silent, history)


def _has_content(part: Part) -> bool:
    return not all(token.is_blank for token in part.content)


def _is_suspect(part: Part) -> bool:
    lacking = sum(len(letters_of("".join(each.lacking))) for each in part.with_inner())
    shown = sum(each.shown for each in part.with_inner())
    return part.is_dead or bool(part.lacking) or lacking > shown or (part.may_be_dead and not shown)


def _holds_prose(part: Part) -> bool:
    lines = (line for each in part.with_inner() for line in each.lacking)
    return any(sum(word.rstrip(".,;:!?").isalpha() for word in line.split()) >= _PROSE for line in lines)
