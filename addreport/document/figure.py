"""Figures as specifications, in data coordinates. They are laid out later, for a width."""

from dataclasses import dataclass

from .inline import Text


@dataclass(frozen=True)
class Illustration:
    name: str
    caption: Text
    # What it shows, for a reader who cannot see it.
    description: str
