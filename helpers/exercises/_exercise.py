"""What an exercise is, and how an answer to it is judged."""

import contextlib
import copy
import importlib
import inspect
import io
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, field
from numbers import Number
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

LONGEST_TEXT = 200
RELATIVE_TOLERANCE = 1e-5
ABSOLUTE_TOLERANCE = 1e-8


class Verdict(NamedTuple):
    passed: bool
    message: str


def same(got: Any, expected: Any) -> bool:
    """Whether two results are equal, but for rounding and for the kind of container."""
    if isinstance(expected, Mapping):
        if not isinstance(got, Mapping | pd.Series) or set(got.keys()) != set(expected):
            return False
        return all(same(got[key], value) for key, value in expected.items())
    if isinstance(expected, Set):
        return _is_container(got) and set(got) == expected
    if _is_container(expected):
        if not _is_container(got) or isinstance(got, Set | Mapping):
            return False
        got_parts = _parts(got)
        expected_parts = _parts(expected)
        return len(got_parts) == len(expected_parts) and all(map(same, got_parts, expected_parts))
    if _is_container(got):
        return False
    if isinstance(expected, Number | np.bool_):
        is_number = isinstance(got, Number | np.generic | np.ndarray) and not isinstance(got, str)
        tolerances = RELATIVE_TOLERANCE, ABSOLUTE_TOLERANCE
        return is_number and bool(np.isclose(got, np.array(expected), *tolerances, equal_nan=True))
    return bool(got == expected)


def _is_container(value: Any) -> bool:
    is_single = isinstance(value, str) or getattr(value, "ndim", None) == 0
    return isinstance(value, Iterable) and not is_single


def _parts(value: Any) -> list:
    return list(value.to_numpy() if isinstance(value, pd.DataFrame) else value)


@dataclass(frozen=True)
class Exercise:
    """A function for the reader to write.

    `answer` is the worked answer: the reader's function has its name and arguments. `why` is shown
    under it. `cases` makes the hidden inputs, a tuple of arguments for each trial. `mistakes` maps
    a message to a function that makes that mistake. If several results are right, `accepts` takes
    a result and then the arguments, and says whether it is one of them.
    """

    answer: Callable[..., Any]
    hint: str
    why: str
    cases: Callable[[np.random.Generator], Iterable[tuple]]
    mistakes: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    accepts: Callable[..., bool] | None = None

    @property
    def name(self) -> str:
        return self.answer.__name__

    @property
    def worked_answer(self) -> str:
        return textwrap.dedent(inspect.getsource(self.answer))

    def check(self, attempt: Callable[..., Any]) -> Verdict:
        """Try the reader's function on the hidden inputs.

        An error in it is passed on, unless one of the `mistakes` raises that very error.
        """
        cases = list(self.cases(np.random.default_rng(0)))
        try:
            results = [_call(attempt, arguments) for arguments in cases]
        except Exception as error:
            for message, mistaken in self.mistakes.items():
                if _raises(mistaken, cases, error):
                    return Verdict(False, message)
            raise
        if all(result is None for result in results):
            return Verdict(False, f"`{self.name}` returns nothing. Does it end with `return`?")
        trials = list(zip(results, cases, strict=True))
        wrong = [trial for trial in trials if not self._is_right(*trial)]
        if not wrong:
            return Verdict(True, f"Right: `{self.name}` passed {len(cases)} hidden trials.")
        for message, mistaken in self.mistakes.items():
            if all(_gives(mistaken, arguments, result) for result, arguments in trials):
                return Verdict(False, message)
        tally = f"`{self.name}` passed {len(cases) - len(wrong)} of {len(cases)} hidden trials."
        return Verdict(False, f"{tally} {self._difference(*wrong[0])}")

    def _is_right(self, result: Any, arguments: tuple) -> bool:
        if self.accepts is None:
            return _gives(self.answer, arguments, result)
        try:
            return bool(self.accepts(result, *copy.deepcopy(arguments)))
        except Exception:  # the result is not even of the right kind
            return False

    def _difference(self, result: Any, arguments: tuple) -> str:
        expected = _call(self.answer, arguments)
        both_arrays = isinstance(result, np.ndarray) and isinstance(expected, np.ndarray)
        if both_arrays and result.shape != expected.shape:
            return f"Its result has the shape {result.shape}, where {expected.shape} is wanted."
        if _is_container(result) and not _is_container(expected):
            return "It returns several values, where one is wanted."
        if _is_container(expected) and not _is_container(result):
            return "It returns one value, where several are wanted."
        if isinstance(result, Mapping) and isinstance(expected, np.ndarray | list | tuple):
            return "It returns a dictionary, where a list or an array is wanted."
        is_too_short = isinstance(result, list) and len(result) == 1 < len(expected)
        if is_too_short:
            return "It returns a list of one, where more are wanted. Is `return` inside a loop?"
        return f"In one it returned {_brief(result)}, where {_brief(expected)} would be right."


def find(full_name: str) -> Exercise:
    """The exercise that a cell names, such as "kmeans.assign"."""
    lesson, _, name = full_name.strip().partition(".")
    with contextlib.suppress(ModuleNotFoundError):
        module = importlib.import_module(f"helpers.exercises.{lesson}")
        for exercise in getattr(module, "EXERCISES", []):
            if exercise.name == name:
                return exercise
    raise LookupError(f"There is no exercise {full_name!r}. Undo any change to the first line.")


def _call(function: Callable[..., Any], arguments: tuple) -> Any:
    """Call it on a copy of the arguments, and keep what it prints, which shows them, hidden."""
    with contextlib.redirect_stdout(io.StringIO()), np.errstate(all="ignore"):
        result = function(*copy.deepcopy(arguments))
        return list(result) if isinstance(result, Iterator) else result


def _gives(function: Callable[..., Any], arguments: tuple, result: Any) -> bool:
    try:
        return same(result, _call(function, arguments))
    except Exception:  # a mistake that breaks on this input, or a result of another kind
        return False


def _raises(function: Callable[..., Any], cases: list[tuple], error: Exception) -> bool:
    try:
        for arguments in cases:
            _call(function, arguments)
    except Exception as its_error:
        return repr(its_error) == repr(error)
    return False


def _brief(value: Any) -> str:
    if isinstance(value, str):
        value = f"the text {value!r}"
    with np.printoptions(precision=3, threshold=16, suppress=True, legacy="1.25"):
        text = f"{value:.6g}" if isinstance(value, float) else str(value)
    return textwrap.shorten(text, LONGEST_TEXT, placeholder=" ...")
