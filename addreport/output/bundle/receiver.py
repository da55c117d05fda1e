"""Compiling a draft as its receiver would, in an empty folder, and judging what comes out."""

import re
import shutil
from collections.abc import Mapping
from itertools import accumulate
from pathlib import Path

from msgspec import Struct

from ...errors import InputError, TexError, listing
from ..engine import read_log, write_files
from .comparing import Difference, first_difference, source_line
from .draft import Draft
from .file_names import FONT_ENDINGS
from .original import Original, own_files
from .tokens import source_of


class Proof(Struct, frozen=True):
    """What compiling a draft gave."""

    pdf: bytes
    notes: Mapping[str, bytes]
    # The names of those of its files that it needs.
    needs: frozenset[str]
    # From which the list of references in the notes was made.
    databases: Mapping[str, str]


class Receiver:
    """Each method raises InputError, with the cause and its line, if the draft will not do."""

    def __init__(self, original: Original, scratch: Path) -> None:
        self._original, self._folder = original, scratch / "receiver"
        self._paper = original.compiled.pdf.read_bytes()

    def compile(self, draft: Draft, earlier: Proof) -> Proof:
        """Starting from the notes of an earlier proof saves passes."""
        databases = {name: source_of(tokens) for name, tokens in draft.databases.items()}
        return self._compile(draft, draft.files, earlier.notes, databases, databases != earlier.databases)

    def compile_afresh(self, draft: Draft, files: Mapping[str, bytes]) -> Proof:
        """The files of the archive, by TeX alone."""
        return self._compile(draft, files, {}, {}, bibliography=False)

    def _compile(
        self,
        draft: Draft,
        files: Mapping[str, bytes],
        notes: Mapping[str, bytes],
        databases: Mapping[str, str],
        bibliography: bool,
    ) -> Proof:
        shutil.rmtree(self._folder, ignore_errors=True)
        main, output = self._folder / "unpacked" / draft.main, self._folder / "compiled"
        write_files(main.parent, files)
        write_files(output, notes)
        try:
            compiled = self._original.compiler.fully(main, output, bibliography=bibliography)
        except TexError as error:
            raise _refusal(error, draft, output / f"{main.stem}.log") from None
        read = own_files(main, compiled.files_read)
        if outside := [
            file for file in read if (main.parent / file).resolve().parent != main.parent.resolve()
        ]:
            place = place_of(outside[0].stem, draft)
            raise InputError(
                f"{place}the bundle would still read {listing(list(map(str, outside)))}. "
                "Put such files in the paper's folder."
            )
        # TeX records no font, and takes the list of references from the notes while it has them.
        unrecorded = (name for name in files if name.lower().endswith((*FONT_ENDINGS, ".bbl")))
        return Proof(
            compiled.pdf.read_bytes(),
            compiled.notes,
            frozenset([*(file.name for file in read), *unrecorded]),
            databases,
        )

    def compare(self, proof: Proof) -> None:
        difference = first_difference(self._paper, proof.pdf)
        if difference is None:
            return
        place = self._place_of_difference(difference)
        raise InputError(
            f"{place}page {difference.page} would not look the same in the bundle: {difference.what}. "
            "If a file is named there by a macro or a search path, write its whole path out."
        )

    def _place_of_difference(self, difference: Difference) -> str:
        """Empty if the line is of a file that TeX wrote, such as the contents."""
        folder = self._original.folder
        file, line = source_line(self._original.compiled.pdf, difference) or (Path(), 0)
        own = (own for own in self._original.sources if (folder / own).resolve() == (folder / file).resolve())
        return next((f"{name}, line {line}: " for name in own), "")


def _refusal(error: TexError, draft: Draft, log: Path) -> InputError:
    """TeX's error in a draft, with the place in the author's files from which its line came."""
    cause = str(error).partition("\n")[0].partition("failed: ")[2].rstrip(".")
    place = _place_of_error(read_log(log), draft) if log.exists() else ""
    return InputError(
        f"{place}the bundle would not compile in a folder of its own: {cause}. "
        "If a file is named there by a macro, write its name out."
    )


def _place_of_error(log: str, draft: Draft) -> str:
    """The log gives a line's number and the end of what TeX had read of it, but not its file."""
    error = re.search(r"(?m)^l\.(\d+) (?:\.\.\.)?(.*)", log)
    if error is None:
        return ""
    number, read = int(error[1]), error[2].strip()
    for tokens in draft.sources.values():
        lines = source_of(tokens).split("\n")
        if number <= len(lines) and read in lines[number - 1]:
            ends = accumulate(token.text.count("\n") for token in tokens)
            later = (token for token, count in zip(tokens, ends, strict=True) if count >= number - 1)
            return next((f"{token.file}, line {token.line}: " for token in later if not token.is_blank), "")
    return ""


def place_of(word: str, draft: Draft) -> str:
    tokens = (token for tokens in draft.sources.values() for token in tokens)
    found = next((token for token in tokens if token.kind == "word" and word in token.text), None)
    return f"{found.file}, line {found.line}: " if found else ""
