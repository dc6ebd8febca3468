"""What a benchmark is. Each module here has a `JOBS` dict: a name -> a function giving a `Job`."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

PAIR = ["user", "item"]


@dataclass(frozen=True)
class Contender:
    """`run` is timed. `digest`, untimed, boils its result down to a small comparable answer."""

    run: Callable[[], Any]
    digest: Callable[[Any], Any] = lambda result: result


@dataclass(frozen=True)
class Job:
    """Times are compared only if `agree(our answer, the peer's answer)` holds."""

    ours: Contender
    peers: dict[str, Contender]
    agree: Callable[[Any, Any], bool] = operator.eq
