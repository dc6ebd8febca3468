"""Threads: one for small steps, and several for blocks of work that need not wait."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from helpers.progress import progress

Block = TypeVar("Block")
Result = TypeVar("Result")
MOST_THREADS = 8


@contextmanager
def one_thread() -> Iterator[None]:
    """Threads wait for each other after every step, which on a busy machine is most of the time."""
    with _thread_pools().select(user_api="openmp").limit(limits=1), _ONE_BLAS_THREAD:
        yield


class _OneBlasThread:
    """This limit is the whole process's, so the first caller sets it and the last one lifts it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._callers = 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._callers:
                self._limit = _thread_pools().select(user_api="blas").limit(limits=1)
            self._callers += 1

    def __exit__(self, *_error: object) -> None:
        with self._lock:
            self._callers -= 1
            if not self._callers:
                self._limit.restore_original_limits()


_ONE_BLAS_THREAD = _OneBlasThread()


def in_threads(work: Callable[[Block], Result], blocks: Sequence[Block]) -> Iterator[Result]:
    """`work(block)` for each block, in order. No result depends on the number of threads.

    It takes as many as NumPy may use, so it heeds OMP_NUM_THREADS and joblib's limits. They end
    with the call, which keeps a later fork safe.
    """
    n_threads = min(len(blocks), _allowed_threads())
    if n_threads < 2:
        with one_thread():
            yield from map(work, blocks)
        return
    with one_thread(), ThreadPoolExecutor(n_threads) as pool:
        try:
            yield from pool.map(work, blocks)
        finally:
            pool.shutdown(cancel_futures=True)  # so that the stop button need not wait


def for_each(work: Callable[[Block], object], blocks: Sequence[Block], label: str = "") -> None:
    """`in_threads`, for work that is done in place. With a `label`, slow work shows a bar."""
    done = in_threads(work, blocks)
    for _ in progress(done, label, len(blocks)) if label else done:
        pass


def blocks_of(n: int, size: int) -> list[slice]:
    """Slices that cut `n` places into blocks of this size."""
    return [slice(start, min(start + size, n)) for start in range(0, n, size)]


def _allowed_threads() -> int:
    limits = [pool.num_threads for pool in _thread_pools().lib_controllers]
    return min([*limits, os.cpu_count() or 1, MOST_THREADS])


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()  # slow, since it looks through every loaded library
