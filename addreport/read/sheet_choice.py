"""Which sheets of a workbook, or frames of an R file, are read."""

from collections.abc import Sequence

from ..common.text import match_name
from ..errors import InputError
from ..options import DataOptions


def sheet_option(options: DataOptions) -> str:
    """The option that the sheet being opened came from."""
    return "--supplementary-sheet" if options.sheet == options.supplementary_sheet else "--sheet"


def candidate_sheets(sheets: Sequence[str], options: DataOptions, kind: str) -> list[str]:
    """The one that was asked for, or else all but that of the new samples."""
    if options.sheet:
        return [match_name(options.sheet, sheets, sheet_option(options), kind)]
    if options.supplementary_sheet and not options.supplementary:
        held_out = match_name(options.supplementary_sheet, sheets, "--supplementary-sheet", kind)
        if len(sheets) == 1:
            raise InputError(f'--supplementary-sheet: "{held_out}" is the only {kind}. Leave the option out.')
        return [sheet for sheet in sheets if sheet != held_out]
    return list(sheets)
