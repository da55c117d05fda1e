"""Finding the simplest and the smallest draft that still gives the paper's pages."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ...common import progress
from ...errors import InputError
from ..pdf import page_texts
from .bibliography import field_cuts
from .cuts import Cut, Printed, Removal
from .draft import Draft, Drafter, Simplification
from .flatten import space_cuts
from .original import Original
from .outline import Vocabulary
from .own_macros import OwnMacros
from .receiver import Proof, Receiver
from .text_files import text_file_cuts
from .tokens import Token, source_of
from .unprinted import History, latex_cuts


class Simplest(NamedTuple):
    draft: Draft
    proof: Proof
    # What would have changed the pages.
    forgone: Sequence[Simplification]


def simplest(drafter: Drafter, receiver: Receiver) -> Simplest:
    """Forgoes one simplification after another until the pages hold, and then takes back what it can."""
    start = Proof(b"", drafter.notes, frozenset(), {})
    outcomes: dict[tuple[tuple[str, bytes], ...], Proof | InputError] = {}

    def outcome(forgone: Sequence[Simplification]) -> Simplest | InputError:
        try:
            draft = drafter.draft(set(Simplification) - set(forgone))
        except InputError as refusal:
            return refusal
        # Many a simplification changes nothing in a given paper.
        if (files := tuple(draft.files.items())) not in outcomes:
            try:
                receiver.compare(proof := receiver.compile(draft, start))
                outcomes[files] = proof
            except InputError as refusal:
                outcomes[files] = refusal
        found = outcomes[files]
        return found if isinstance(found, InputError) else Simplest(draft.only(found.needs), found, forgone)

    ladder = list(Simplification)
    for count in range(len(ladder) + 1):
        best = outcome(ladder[:count])
        if isinstance(best, Simplest):
            for step in reversed(ladder[: max(0, count - 1)]):
                simpler = outcome([other for other in best.forgone if other != step])
                best = simpler if isinstance(simpler, Simplest) else best
            return best
    # With its files apart a paper can fail in more ways, so the cause is that of the plainest single source.
    refusal = outcome(ladder[:-1])
    assert isinstance(refusal, InputError)
    raise refusal


class Trimmer:
    """A cut holds if TeX then writes the very same PDF, so links, bookmarks and metadata are safe too."""

    def __init__(self, original: Original, receiver: Receiver, start: Simplest) -> None:
        self._original, self._receiver = original, receiver
        self.draft, self.proof = start.draft, start.proof
        self.removals: list[Removal] = []
        # Likely cuts that were tried as one, and failed. Some of their places may hide text.
        self.undecided: list[Removal] = []
        self._printed = Printed(page_texts(original.compiled.pdf))
        self._own_macros = OwnMacros(self.draft.sources.values(), original.is_definitions)
        self._tried: set[Token] = set()
        self._held: set[Token] = set()

    def trim(self) -> None:
        """Until all that is suspect is gone, or shown to be needed. One cut may expose another."""
        while cuts := list(self._cuts()):
            self._tried.update(anchor for cut in cuts for anchor in cut.anchors)
            likely = [cut for cut in cuts if not cut.is_doubtful]
            batches = [likely, *([cut] for cut in cuts if cut.is_doubtful)]
            for batch in progress.track(batches, "Trying what can go", len(batches)):
                self._make_those_that_hold(batch)

    def _cuts(self) -> Iterator[Cut]:
        draft, tried, sources = self.draft, self._tried, list(self.draft.sources.values())
        yield from self._own_macros.cuts(sources, tried)
        vocabulary = Vocabulary(sources, self._is_generated)
        for tokens in sources:
            yield from latex_cuts(tokens, self._printed, vocabulary, History(tried, self._held))
        for tokens in draft.databases.values():
            yield from field_cuts(tokens, self._printed, tried)
        words = {word for tokens in sources for word in re.findall(r"\w+", source_of(tokens))}
        for tokens in draft.text_files.values():
            yield from text_file_cuts(tokens, self._printed, words, tried)
        yield from space_cuts(sources, draft.spaces, tried)

    def _is_generated(self, file: Path) -> bool:
        return file.suffix in (".bbl", ".aux") or self._original.is_definitions(file)

    def _make_those_that_hold(self, cuts: Sequence[Cut], *, one_fails: bool = False) -> bool:
        """By halving. Returns whether all did."""
        if not cuts or (not one_fails and self._holds(cuts)):
            return True
        if len(cuts) > 1:
            half = len(cuts) // 2
            all_held = self._make_those_that_hold(cuts[:half])
            self._make_those_that_hold(cuts[half:], one_fails=all_held)
        elif len(cuts[0].anchors) > 1 and not cuts[0].is_doubtful:
            self.undecided += cuts[0].removals
        return False

    def _holds(self, cuts: Sequence[Cut]) -> bool:
        draft = self.draft.without({token for cut in cuts for token in cut.tokens})
        try:
            proof = self._receiver.compile(draft, self.proof)
            if proof.pdf != self.proof.pdf:
                if self._is_reproducible:
                    return False
                self._receiver.compare(proof)
        except InputError:
            return False
        self.draft, self.proof = draft.only(proof.needs), proof
        self._held.update(anchor for cut in cuts for anchor in cut.anchors)
        self.removals += [removal for cut in cuts for removal in cut.removals]
        return True

    @cached_property
    def _is_reproducible(self) -> bool:
        """A package may write a random identifier into the PDF, and then only its looks can be compared."""
        return self._receiver.compile(self.draft, self.proof).pdf == self.proof.pdf
