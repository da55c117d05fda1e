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
from .tokens import Token, Tokens, source_of

# So many words in a row are prose, and not a key or a setting.
_PROSE = 3
# More suspects of one kind stand or fall together, or a font that no reader can decode would cost a trial
# for every line of the paper.
_MOST_APART = 8


class History(NamedTuple):
    """The anchors of the cuts that were tried, and of those that held."""

    tried: Container[Token]
    held: Container[Token]


def latex_cuts(tokens: Tokens, printed: Printed, vocabulary: Vocabulary, history: History) -> Iterator[Cut]:
    ending = next((cut for cut in ending_cuts(tokens) if cut.anchors[0] not in history.tried), None)
    if ending:
        yield ending
        tokens = [token for token in tokens if token not in ending.tokens]
    comments = list(comment_cuts(tokens, vocabulary.is_generated, history.tried))
    yield from (cut for cut in comments if not vocabulary.is_generated(cut.anchors[0].file))
    if generated := [cut for cut in comments if vocabulary.is_generated(cut.anchors[0].file)]:
        yield together(generated)
    if licence_notice(tokens):  # It is published, so it has nothing to hide.
        return
    whole = Outliner(tokens, printed, vocabulary).outline()
    # What silenced one remark silences the others, though their words may happen to be printed elsewhere.
    silent = {part.kind for part in whole.with_inner() if part.anchor in history.held}
    alike: dict[tuple[str, bool], list[Cut]] = defaultdict(list)
    for kind, cut in _outermost(whole, silent, history):
        alike[kind, cut.is_doubtful].append(cut)
    for cuts in alike.values():
        yield from cuts if len(cuts) <= _MOST_APART and not cuts[0].is_doubtful else [together(cuts)]


def _outermost(outer: Part, silent: Container[str], history: History) -> Iterator[tuple[str, Cut]]:
    """The suspects that have not been tried, each with its kind."""
    # Whatever hides these has no form that is known here, as when a macro reads up to a mark of its own.
    for line in outer.lacking:
        if line[0] not in history.tried and (_is_prose(line) or not outer.what):
            yield "text", Cut("text that is not printed", frozenset(line), line[:1], not _is_prose(line))
    for part in outer.parts:
        if part.anchor in history.held and part.shell and part.shell[-1] not in history.tried:
            yield f"empty {part.kind}", Cut("", frozenset(part.shell), part.shell[-1:])
        elif (
            _has_content(part)
            and part.anchor not in history.tried
            and (part.kind in silent or _is_suspect(part))
        ):
            is_likely = part.is_dead or any(
                _is_prose(line) for each in part.with_inner() for line in each.lacking
            )
            yield part.kind, Cut(part.what, frozenset(part.content), [part.anchor], not is_likely)
        else:
            yield from _outermost(part, silent, history)


def _has_content(part: Part) -> bool:
    return not all(token.is_blank for token in part.content)


def _is_suspect(part: Part) -> bool:
    lacking = sum(len(letters_of(source_of(line))) for each in part.with_inner() for line in each.lacking)
    shown = sum(each.shown for each in part.with_inner())
    return part.is_dead or bool(part.lacking) or lacking > shown or (part.may_be_dead and not shown)


def _is_prose(line: Tokens) -> bool:
    return sum(word.rstrip(".,;:!?").isalpha() for word in source_of(line).split()) >= _PROSE
