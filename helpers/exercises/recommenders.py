"""Lesson 3's exercises: a similarity, a baseline and a bias."""

from collections.abc import Iterator

import numpy as np

from helpers.exercises._exercise import Exercise


def _ratings_with_holes(rng: np.random.Generator, size: int) -> np.ndarray:
    """Whole stars in a random order, a third of which are 0 for "not rated"."""
    stars = rng.integers(1, 6, size).astype(float)
    stars[: size // 3] = 0
    return rng.permutation(stars)


# The cosine similarity


def cosine(a: np.ndarray, b: np.ndarray) -> float:
    """The cosine similarity of two rows of ratings."""
    dot_product = np.sum(a * b)
    length_a = np.sqrt(np.sum(a**2))
    length_b = np.sqrt(np.sum(b**2))
    return dot_product / (length_a * length_b)


def _pairs_of_rows(rng: np.random.Generator) -> Iterator[tuple]:
    for size in 4, 6, 9, 15:
        yield _ratings_with_holes(rng, size), _ratings_with_holes(rng, size)


def _dot_product_alone(a: np.ndarray, b: np.ndarray) -> float:
    return np.sum(a * b)


def _squared_lengths(a: np.ndarray, b: np.ndarray) -> float:
    return np.sum(a * b) / (np.sum(a**2) * np.sum(b**2))


def _lengths_added(a: np.ndarray, b: np.ndarray) -> float:
    return np.sum(a * b) / (np.linalg.norm(a) + np.linalg.norm(b))


def _no_brackets(a: np.ndarray, b: np.ndarray) -> float:
    return np.sum(a * b) / np.linalg.norm(a) * np.linalg.norm(b)


def _lengths_by_len(a: np.ndarray, b: np.ndarray) -> float:
    return np.sum(a * b) / (len(a) * len(b))


def _distance(a: np.ndarray, b: np.ndarray) -> float:
    return 1 - cosine(a, b)


# The score of the mean


def score_the_mean(train: np.ndarray, test: np.ndarray) -> float:
    """The RMSE over the test ratings, if we always predict the mean of the training ratings."""
    mean = train[train > 0].mean()
    misses = test[test > 0] - mean
    return np.sqrt(np.mean(misses**2))


def _training_and_test_matrices(rng: np.random.Generator) -> Iterator[tuple]:
    for shape in (3, 4), (4, 5), (6, 4):
        stars = rng.integers(1, 6, shape).astype(float)
        part = rng.permutation(stars.size).reshape(shape) % 4  # a quarter each, and half unrated
        yield np.where(part == 0, stars, 0), np.where(part == 1, stars, 0)


def _score_of(guess: float, stars: np.ndarray) -> float:
    return np.sqrt(np.mean((stars - guess) ** 2))


def _holes_in_the_mean(train: np.ndarray, test: np.ndarray) -> float:
    return _score_of(train.mean(), test[test > 0])


def _holes_scored(train: np.ndarray, test: np.ndarray) -> float:
    return _score_of(train[train > 0].mean(), test)


def _holes_in_both(train: np.ndarray, test: np.ndarray) -> float:
    return _score_of(train.mean(), test)


def _mean_of_the_test(train: np.ndarray, test: np.ndarray) -> float:
    return score_the_mean(test, test)


def _scored_on_training(train: np.ndarray, test: np.ndarray) -> float:
    return score_the_mean(train, train)


def _the_mean_itself(train: np.ndarray, test: np.ndarray) -> float:
    return train[train > 0].mean()


def _no_root(train: np.ndarray, test: np.ndarray) -> float:
    return score_the_mean(train, test) ** 2


# A film's bias


def film_bias(column: np.ndarray, mean: float, penalty: float) -> float:
    """How far a film is rated above the mean, regularised. In `column`, 0 is "not rated"."""
    stars = column[column > 0]
    surplus = np.sum(stars - mean)
    return surplus / (len(stars) + penalty)


def _columns(rng: np.random.Generator) -> Iterator[tuple]:
    for size, penalty in (3, 5.0), (7, 2.0), (12, 0.5), (30, 10.0):
        yield _ratings_with_holes(rng, size), rng.uniform(3, 4), penalty


def _holes_as_ratings(column: np.ndarray, mean: float, penalty: float) -> float:
    return np.sum(column - mean) / (len(column) + penalty)


def _holes_counted(column: np.ndarray, mean: float, penalty: float) -> float:
    return np.sum(column[column > 0] - mean) / (len(column) + penalty)


def _no_penalty(column: np.ndarray, mean: float, penalty: float) -> float:
    return film_bias(column, mean, 0)


def _mean_left_in(column: np.ndarray, mean: float, penalty: float) -> float:
    return film_bias(column, 0, penalty)


def _mean_taken_last(column: np.ndarray, mean: float, penalty: float) -> float:
    return film_bias(column, 0, penalty) - mean


def _mean_taken_once(column: np.ndarray, mean: float, penalty: float) -> float:
    return (column.sum() - mean) / (np.count_nonzero(column) + penalty)


def _penalty_outside(column: np.ndarray, mean: float, penalty: float) -> float:
    return film_bias(column, mean, 0) + penalty


EXERCISES = [
    Exercise(
        answer=cosine,
        hint="`a * b` multiplies the rows film by film, and `np.sum` adds up. "
        "The length of `a` is the root of the sum of `a**2`.",
        why="The top is large when both people give many stars to the same films. Dividing by "
        "the lengths leaves only the direction: doubling all of a row changes nothing.",
        cases=_pairs_of_rows,
        mistakes={
            "That is the top of the fraction. Divide it by both lengths.": _dot_product_alone,
            "You divided by the squared lengths: take their square roots.": _squared_lengths,
            "You added the two lengths: multiply them.": _lengths_added,
            "You divided by one length and multiplied by the other: add brackets.": _no_brackets,
            "`len` counts the films. An arrow's length is the root of its sum of squares.": (
                _lengths_by_len
            ),
            "That is the cosine distance, which is 1 minus the similarity.": _distance,
        },
    ),
    Exercise(
        answer=score_the_mean,
        hint="`train[train > 0]` picks out the ratings, and leaves the holes behind. Take their "
        "mean, and see how far it is from each rating in `test`.",
        why="A hole is no rating, so it stays out of both the mean and the score. And the mean "
        "comes from the training set: even a baseline may not look at the answers.",
        cases=_training_and_test_matrices,
        mistakes={
            "Your mean counts the holes as ratings of 0. Leave them out.": _holes_in_the_mean,
            "You scored the holes too. Keep only the cells where `test` is not 0.": _holes_scored,
            "A 0 is a hole, not a rating. Leave them out of both matrices.": _holes_in_both,
            "You peeked: take the mean of `train`, not of `test`.": _mean_of_the_test,
            "You scored the training ratings. Score those of `test`.": _scored_on_training,
            "That is the mean itself. Now score it on `test`.": _the_mean_itself,
            "That is the mean squared error: take its root.": _no_root,
        },
    ),
    Exercise(
        answer=film_bias,
        hint="First keep the real ratings, `column[column > 0]`. Subtract the mean from each, "
        "add up, and divide by their number plus the penalty.",
        why="Each imaginary rating equals the mean, so it adds 0 to the top and 1 to the bottom. "
        "Five of them swamp one real rating, and hardly touch five hundred.",
        cases=_columns,
        mistakes={
            "You took the holes for ratings of 0, as the article does.": _holes_as_ratings,
            "The bottom counts the holes too. Count only the real ratings.": _holes_counted,
            "That is the plain average: add the penalty to the count.": _no_penalty,
            "A bias is measured from the mean: subtract it from each rating.": _mean_left_in,
            "Subtract the mean from each rating before you divide, not after.": _mean_taken_last,
            "You subtracted the mean once. Subtract it from each rating.": _mean_taken_once,
            "The penalty belongs in the bottom of the fraction: add brackets.": _penalty_outside,
        },
    ),
]
