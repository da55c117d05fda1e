"""What each kind of plot tells the page that arranges it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from ..document.inline import Text
from .canvas import Canvas
from .model import Axis, Entry, Pair


class Plotter(ABC):
    boxed = True
    heading: Text = ()
    # What it adds to the legend.
    entries: Sequence[Entry] = ()
    # The height that its frame takes even where there is less room.
    least_height = 0.0

    @abstractmethod
    def size(self, room: Pair) -> Pair:
        """The width and height that suit its frame, within this room."""

    @abstractmethod
    def axes(self, size: Pair) -> tuple[Axis, Axis]:
        """For a frame of this size."""

    @abstractmethod
    def paint(self, canvas: Canvas) -> None: ...
