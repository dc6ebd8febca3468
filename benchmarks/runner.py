"""`python -m benchmarks [WORD...]` runs the jobs whose names hold one of the words, or all."""

import importlib
import multiprocessing
import os
import pkgutil
import platform
import statistics
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any

import psutil

import benchmarks

OURS = "helpers"
MOST_REPEATS, FEWEST_REPEATS, SECONDS_PER_CONTENDER, TOO_SLOW_TO_REPEAT = 15, 3, 2.0, 15.0


@dataclass
class Measurement:
    answer: Any
    first: float
    median: float
    peak_mb: float


def timed(run: Callable[[], Any]) -> tuple[float, Any]:
    started = time.perf_counter()
    result = run()
    return time.perf_counter() - started, result


def watched(run: Callable[[], Any]) -> tuple[float, Any, float]:
    """Seconds, result, and the most that resident memory rose, in MB, polled every 2 ms."""
    process, done = psutil.Process(), threading.Event()
    seen = [process.memory_info().rss]

    def poll() -> None:
        while not done.wait(0.002):
            seen.append(process.memory_info().rss)

    watcher = threading.Thread(target=poll, daemon=True)
    watcher.start()
    seconds, result = timed(run)
    done.set()
    watcher.join()
    return seconds, result, (max(*seen, process.memory_info().rss) - seen[0]) / 1e6


def measure(module: str, name: str, who: str, repeat: bool = True) -> Measurement:
    job = importlib.import_module(module).JOBS[name]()
    contender = job.ours if who == OURS else job.peers[who]
    first, result, peak_mb = watched(contender.run)
    answer = contender.digest(result)
    del result
    times: list[float] = []
    while repeat and first < TOO_SLOW_TO_REPEAT and len(times) < MOST_REPEATS:
        times.append(timed(contender.run)[0])
        if len(times) >= FEWEST_REPEATS and sum(times) > SECONDS_PER_CONTENDER:
            break
    return Measurement(answer, first, statistics.median(times or [first]), peak_mb)


def in_fresh_process(function: Callable[..., Any], *arguments: Any) -> Any:
    """So that no contender inherits another's memory or spinning threads."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def compare(module: str, name: str) -> bool:
    """Print one job's rows, and say whether all the answers agreed."""
    job = importlib.import_module(module).JOBS[name]()
    with tempfile.TemporaryDirectory() as cache:
        os.environ["NUMBA_CACHE_DIR"] = cache
        cold = in_fresh_process(partial(measure, repeat=False), module, name, OURS)
        ours = in_fresh_process(measure, module, name, OURS)
    del os.environ["NUMBA_CACHE_DIR"]
    print_row(name, OURS, ours, f"cold first call {cold.first:.2g} s")
    all_agree = True
    for peer in job.peers:
        theirs = in_fresh_process(measure, module, name, peer)
        agrees = job.agree(ours.answer, theirs.answer)
        print_row(
            "", peer, theirs, f"{theirs.median / ours.median:.1f}×" if agrees else "DISAGREES"
        )
        all_agree &= agrees
    return all_agree


def print_row(job: str, who: str, measured: Measurement, verdict: str) -> None:
    answer = f"{measured.answer:.4f}" if isinstance(measured.answer, float) else measured.answer
    cells = (
        job,
        who,
        f"{measured.median:.3g}",
        f"{measured.peak_mb:.0f}",
        f"{answer!s:.24}",
        verdict,
    )
    print("| " + " | ".join(cells) + " |", flush=True)


def main(words: list[str]) -> int:
    os.environ["TQDM_DISABLE"] = "1"
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}\n")
    print("| Job | Code | Median, s | Peak, MB | Answer | Its time over ours |")
    print("|---|---|--:|--:|---|---|")
    modules = [f"benchmarks.{found.name}" for found in pkgutil.iter_modules(benchmarks.__path__)]
    agreed = [
        compare(module, name)
        for module in modules
        for name in getattr(importlib.import_module(module), "JOBS", {})
        if not words or any(word.lower() in name.lower() for word in words)
    ]
    return 0 if agreed and all(agreed) else 1
