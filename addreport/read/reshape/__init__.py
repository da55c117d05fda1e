"""Tables that do not have a row for each individual."""

from ...errors import InputError
from ...options import DataOptions
from ..source import Source
from .long_table import widen
from .transposed import transpose


def rearrange(source: Source, options: DataOptions) -> Source:
    """The table with a row for each individual, as --transpose or --long ask."""
    if options.transpose and options.long:
        raise InputError("--transpose and --long describe two layouts. Give one of them.")
    if options.transpose:
        return transpose(source)
    if options.long:
        return widen(source, options)
    return source
