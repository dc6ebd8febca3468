"""Lesson 4's exercises: finding a film's column, the vote, and the k nearest."""

from collections.abc import Iterator

import numpy as np

from helpers.exercises._exercise import Exercise

# A film's column


def column_of(film: int, film_ids: list[int]) -> int | None:
    """The position of this film's column, or None if it has no column."""
    if film not in film_ids:
        return None
    return film_ids.index(film)


def _films_and_ids(rng: np.random.Generator) -> Iterator[tuple]:
    film_ids = [1, 2, 4, 5, 8, 9, 12]
    for film in 1, 4, 9, 12, 3, 7:
        yield film, film_ids


def _id_less_one(film: int, film_ids: list[int]) -> int:
    return film - 1


def _id_less_one_if_there(film: int, film_ids: list[int]) -> int | None:
    return film - 1 if film in film_ids else None


def _counted_from_one(film: int, film_ids: list[int]) -> int | None:
    return film_ids.index(film) + 1 if film in film_ids else None


def _next_film_if_missing(film: int, film_ids: list[int]) -> int:
    return int(np.searchsorted(film_ids, film))


def _first_id_only(film: int, film_ids: list[int]) -> int | None:
    return column_of(film, film_ids[:1])


def _minus_one_if_missing(film: int, film_ids: list[int]) -> int:
    return film_ids.index(film) if film in film_ids else -1


def _missing_film_forgotten(film: int, film_ids: list[int]) -> int:
    return film_ids.index(film)


# The vote


def one_vote(row: np.ndarray, weights: np.ndarray) -> float:
    """The weighted average of a user's ratings. In `row`, 0 is "not rated"."""
    is_rated = row > 0
    total = np.sum(weights[is_rated] * row[is_rated])
    return total / np.sum(weights[is_rated])


def _rows_and_weights(rng: np.random.Generator) -> Iterator[tuple]:
    for size in 4, 6, 9, 15:
        row = rng.integers(1, 6, size).astype(float)
        row[: size // 3] = 0
        yield rng.permutation(row), rng.uniform(0.05, 0.95, size)


def _unrated_films_vote(row: np.ndarray, weights: np.ndarray) -> float:
    return np.sum(weights * row) / np.sum(weights)


def _not_divided(row: np.ndarray, weights: np.ndarray) -> float:
    return np.sum(weights * row)


def _divided_by_count(row: np.ndarray, weights: np.ndarray) -> float:
    return np.sum(weights * row) / np.sum(row > 0)


def _unweighted(row: np.ndarray, weights: np.ndarray) -> float:
    return np.mean(row[row > 0])


# The k nearest


def keep_nearest(weights: np.ndarray, k: int) -> np.ndarray:
    """The same weights in the same places, with 0 for all but the k largest."""
    kth_largest = np.sort(weights)[-k]
    return np.where(weights >= kth_largest, weights, 0)


def _weights_and_ks(rng: np.random.Generator) -> Iterator[tuple]:
    for size, k in (5, 2), (8, 3), (6, 1), (12, 7):
        yield rng.uniform(0.05, 0.95, size), k


def _smallest_kept(weights: np.ndarray, k: int) -> np.ndarray:
    return np.where(weights <= np.sort(weights)[k - 1], weights, 0)


def _one_too_few(weights: np.ndarray, k: int) -> np.ndarray:
    return np.where(weights > np.sort(weights)[-k], weights, 0)


def _one_too_many(weights: np.ndarray, k: int) -> np.ndarray:
    return keep_nearest(weights, k + 1)


def _smallest_dropped(weights: np.ndarray, k: int) -> np.ndarray:
    return keep_nearest(weights, len(weights) - k)


def _places_lost(weights: np.ndarray, k: int) -> np.ndarray:
    return np.sort(weights)[-k:]


def _only_marks(weights: np.ndarray, k: int) -> np.ndarray:
    return keep_nearest(weights, k) > 0


EXERCISES = [
    Exercise(
        answer=column_of,
        hint="`film in film_ids` says whether it is there, and `film_ids.index(film)` says where.",
        why="It looks the id up, and never works a position out from it. A missing film gets "
        "`None`, because any number, even -1, would pick some other film's column.",
        cases=_films_and_ids,
        mistakes={
            "`film - 1` works only until the first gap in the ids. Look it up.": _id_less_one,
            "After a gap, a film is not at `film - 1`. Look it up.": _id_less_one_if_there,
            "You counted from 1, and positions count from 0.": _counted_from_one,
            "A missing film gets the next film's column. Return `None`.": _next_film_if_missing,
            "To NumPy, -1 is the last column. Return `None` instead.": _minus_one_if_missing,
            "You give up after the first id. Return `None` after the loop.": _first_id_only,
            "`index` fails on a film with no column. Return `None` for it.": (
                _missing_film_forgotten
            ),
        },
    ),
    Exercise(
        answer=one_vote,
        hint="`row > 0` marks the rated films, and `weights[row > 0]` picks out their weights. "
        "Use only those, above the line and below it.",
        why="The weights of the voters now add up to the bottom of the fraction, so the result "
        "always lies between the user's lowest rating and their highest.",
        cases=_rows_and_weights,
        mistakes={
            "Unrated films still vote: leave their weights out of the bottom.": _unrated_films_vote,
            "That is the top of the fraction. Divide by the voters' weights.": _not_divided,
            "You divided by the number of voters: add up their weights.": _divided_by_count,
            "Every rated film has the same say: use the weights.": _unweighted,
        },
    ),
    Exercise(
        answer=keep_nearest,
        hint="`np.sort(weights)[-k]` is the k-th largest weight. "
        "`np.where(condition, weights, 0)` keeps the weights for which a condition holds.",
        why="A weight's place says which film it belongs to, so nothing may move. "
        "A weight of 0 takes a film out of both the top and the bottom of the vote.",
        cases=_weights_and_ks,
        mistakes={
            "You kept the k smallest. The nearest have the largest similarity.": _smallest_kept,
            "You kept one too few: the k-th largest stays as well.": _one_too_few,
            "You kept one too many: the k-th largest is at position `-k`.": _one_too_many,
            "You dropped the k smallest. Count k from the large end.": _smallest_dropped,
            "Those are the right weights, but each must stay in its place.": _places_lost,
            "You marked the right films. Return their weights, not the marks.": _only_marks,
        },
    ),
]
