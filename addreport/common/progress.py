"""A progress bar for runs of the command that last over a second on a terminal."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
_visible_from: ContextVar[float | None] = ContextVar("visible_from", default=None)


def enable() -> None:
    _visible_from.set(time.monotonic() + 1 if sys.stderr.isatty() else None)


def track(items: Iterable[T], task: str, total: int, size: Callable[[T], int] = lambda _: 1) -> Iterator[T]:
    start = _visible_from.get()
    if start is None:
        yield from items
        return
    from tqdm import tqdm

    layout = "{desc} {percentage:3.0f}% |{bar}| {remaining} left"
    delay = max(0.05, start - time.monotonic())
    with tqdm(desc=task, total=total, delay=delay, leave=False, bar_format=layout) as bar:
        for item in items:
            yield item
            bar.update(min(size(item), total - bar.n))
