"""Which sheets of a workbook, or frames of an R file, are read."""

from collections.abc import Mapping, Sequence
from typing import Literal

from msgspec import Struct

from ..common.questions import Answer, Question, give
from ..common.text import clean, match_names
from ..errors import InputError, listing
from ..options import DataOptions
from ..options.declaring import flag_of

# The option that names the sheets of the table being opened.
SheetOption = Literal["sheet", "supplementary_sheet", "join_sheet"]


class SheetChoice(Struct, frozen=True):
    option: SheetOption
    asked: Sequence[str]
    # The sheets of the same file that hold other tables, by their options.
    taken: Mapping[SheetOption, str]

    @classmethod
    def of(cls, options: DataOptions, option: SheetOption) -> "SheetChoice":
        if option != "sheet":
            name = getattr(options, option)
            return cls(option, [name] if name else [], {})
        taken: dict[SheetOption, str] = {}
        if options.supplementary_sheet and not options.supplementary:
            taken["supplementary_sheet"] = options.supplementary_sheet
        if options.join_sheet and not options.join:
            taken["join_sheet"] = options.join_sheet
        return cls(option, options.sheet or (), taken)

    def candidates(self, sheets: Sequence[str], kind: str) -> list[str]:
        """Those that were asked for, or else all that hold no other table."""
        if self.asked:
            pieces = [piece for name in self.asked for piece in name.split(",")]
            return _matched(pieces if self.option == "sheet" else self.asked, sheets, self.option, kind)
        free = list(sheets)
        for option, name in self.taken.items():
            (taken,) = _matched([name], sheets, option, kind)
            if free == [taken]:
                raise InputError(f'{flag_of(option)}: "{taken}" is the only {kind}. Leave the option out.')
            free = [sheet for sheet in free if sheet != taken]
        return free

    def question(self, name: str, sheets: Sequence[str], kind: str, *, are_pieces: bool) -> Question:
        """sheets has the likeliest first. Pieces of one table are offered as a stack too."""
        if self.option != "sheet":
            answers = [Answer("", {self.option: sheet}) for sheet in sheets]
        else:
            answers = [give(sheet=[sheet]) for sheet in sheets]
            if are_pieces:
                answers.insert(0, give("they are to be stacked", sheet=list(sheets)))
        return Question(name, f"the data may be in any of the {kind}s {listing(sheets)}", answers)


def _matched(wanted: Sequence[str], sheets: Sequence[str], option: SheetOption, kind: str) -> list[str]:
    by_clean_name = {clean(sheet): sheet for sheet in sheets}
    return [by_clean_name[name] for name in match_names(wanted, list(by_clean_name), flag_of(option), kind)]
