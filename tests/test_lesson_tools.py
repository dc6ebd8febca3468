import inspect

import numpy as np
import pytest

from helpers import lesson
from helpers.kmeans import steps


def test_a_value_out_of_range_gets_a_sentence_and_no_traceback():
    lesson.require(True, "Unsaid.")
    with pytest.raises(ValueError) as raised:
        lesson.require(False, "K must be 2 or more.")
    assert raised.value._render_traceback_() == ["K must be 2 or more."]


@pytest.mark.parametrize("k", [2, 8, np.int64(5)])
def test_both_ends_of_a_range_are_allowed_and_no_further(k):
    lesson.require_number("K", k, 2, 8, whole=True)
    with pytest.raises(lesson.OutOfRange):
        lesson.require_number("K", k + 7, 2, 8, whole=True)


@pytest.mark.parametrize("k", [1, 9, 2.5, "4", None, [4], (2, 5), float("nan"), 4j])
def test_anything_else_is_told_the_range(k):
    with pytest.raises(lesson.OutOfRange, match=r"^K must be a whole number from 2 to 8\.$"):
        lesson.require_number("K", k, 2, 8, whole=True)


@pytest.mark.parametrize("rate", [0, True, float("inf"), np.array([0.1, 0.2])])
def test_a_small_limit_is_written_as_it_is_typed(rate):
    with pytest.raises(lesson.OutOfRange, match=r"a number from 0\.00001 to 1\.$"):
        lesson.require_number("RATE", rate, 1e-5, 1)


@pytest.mark.parametrize("ks", [[2, 3], (2, 3), range(2, 4), np.arange(2, 4)])
def test_a_list_may_be_any_sequence_of_numbers(ks):
    lesson.require_numbers("KS", ks, 2, 8, most=2, whole=True)
    with pytest.raises(lesson.OutOfRange, match="of 3 numbers"):
        lesson.require_numbers("KS", ks, 2, 8, most=3, fewest=3)


@pytest.mark.parametrize("ks", [3, "23", [], [2, 9], [2, 3, 4], [2.5], [[2]], {2}, np.array(2)])
def test_anything_else_is_told_what_list_to_give(ks):
    with pytest.raises(lesson.OutOfRange, match="of 1 to 2 whole numbers, each from 2 to 8"):
        lesson.require_numbers("KS", ks, 2, 8, most=2, whole=True)


def test_folded_source_is_all_inside_its_fold(monkeypatch):
    shown = []
    monkeypatch.setattr(lesson, "display", shown.append)
    lesson.show_source(steps.assign, folded="p < q")
    before, after = shown[0].data.split(inspect.getsource(steps.assign))
    assert before.startswith("<details><summary")
    assert ">p &lt; q</summary>" in before
    assert after.endswith("</details>")
