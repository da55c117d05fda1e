"""Tables that do not have a row for each individual."""

from ..options import DataOptions
from .source import Source


def rearrange(source: Source, options: DataOptions) -> Source:
    return source
