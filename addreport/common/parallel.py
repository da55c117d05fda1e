"""Spreading large arrays' work over threads. Results come in order, so they never depend on timing."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import chain, islice
from typing import TypeVar

T = TypeVar("T")
U = TypeVar("U")
# More threads would each hold a batch, and memory bandwidth is the limit by then.
_THREADS = min(4, os.cpu_count() or 1)
# So few items are not worth starting threads for.
_FEW = 2
# How many threads each of the usual builds of BLAS starts with.
BLAS_THREADS = ("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def sharing_cores(batches: int) -> AbstractContextManager[object]:
    """For work on so many batches. If they get threads, BLAS gets none: its own spin even when idle."""
    if batches <= _FEW or all(os.environ.get(name) == "1" for name in BLAS_THREADS):
        return nullcontext()
    from threadpoolctl import threadpool_limits

    limits: AbstractContextManager[object] = threadpool_limits(1)
    return limits


def in_parallel(work: Callable[[T], U], items: Iterable[T]) -> Iterator[U]:
    """Like map, running only a few items ahead of the consumer."""
    items = iter(items)
    first = deque(islice(items, _FEW + 1))
    if len(first) <= _FEW:
        yield from map(work, first)
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    pending: deque[Future[U]] = deque()
    with sharing_cores(len(first)), ThreadPoolExecutor(_THREADS) as pool:
        for item in chain((first.popleft() for _ in range(len(first))), items):
            pending.append(pool.submit(work, item))
            if len(pending) > _THREADS:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
