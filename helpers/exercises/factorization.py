"""Lesson 5's exercises: a prediction, the factor update, a true RMSE, and folding in."""

from collections.abc import Iterator

import numpy as np

from helpers.exercises._exercise import Exercise
from helpers.recommend.steps import ridge

Pair = tuple[np.ndarray, np.ndarray]

# One prediction


def estimate(mu: float, b_u: float, b_i: float, p: np.ndarray, q: np.ndarray) -> float:
    taste = p @ q
    return mu + b_u + b_i + taste


def _estimate_cases(rng: np.random.Generator) -> Iterator[tuple]:
    for n_factors in [2, 3, 6]:
        mu = rng.uniform(3, 4)
        b_u, b_i = rng.normal(0, 0.3, size=2)
        p, q = rng.normal(0, 0.4, size=(2, n_factors))
        yield mu, b_u, b_i, p, q


def _not_added_up(mu: float, b_u: float, b_i: float, p: np.ndarray, q: np.ndarray) -> np.ndarray:
    return mu + b_u + b_i + p * q


def _taste_alone(mu: float, b_u: float, b_i: float, p: np.ndarray, q: np.ndarray) -> float:
    return estimate(0, 0, 0, p, q)


def _no_mean(mu: float, b_u: float, b_i: float, p: np.ndarray, q: np.ndarray) -> float:
    return estimate(0, b_u, b_i, p, q)


def _no_biases(mu: float, b_u: float, b_i: float, p: np.ndarray, q: np.ndarray) -> float:
    return estimate(mu, 0, 0, p, q)


# The factor update


def update(p: np.ndarray, q: np.ndarray, rating: float, alpha: float, penalty: float) -> Pair:
    error = rating - p @ q
    new_p = p + alpha * (error * q - penalty * p)
    new_q = q + alpha * (error * p - penalty * q)
    return new_p, new_q


def _update_cases(rng: np.random.Generator) -> Iterator[tuple]:
    for n_factors, rating in [(2, 5.0), (3, 1.0), (5, 4.0), (1, 2.0)]:
        p, q = rng.normal(size=(2, n_factors))
        yield p, q, rating, rng.uniform(0.05, 0.2), rng.uniform(0.1, 0.4)


def _uphill(p: np.ndarray, q: np.ndarray, rating: float, alpha: float, penalty: float) -> Pair:
    return update(p, q, rating, -alpha, penalty)


def _error_reversed(
    p: np.ndarray, q: np.ndarray, rating: float, alpha: float, penalty: float
) -> Pair:
    return update(p, q, rating, -alpha, -penalty)


def _from_new_p(p: np.ndarray, q: np.ndarray, rating: float, alpha: float, penalty: float) -> Pair:
    error = rating - p @ q
    p = p + alpha * (error * q - penalty * p)
    q = q + alpha * (error * p - penalty * q)
    return p, q


def _no_penalty(p: np.ndarray, q: np.ndarray, rating: float, alpha: float, penalty: float) -> Pair:
    return update(p, q, rating, alpha, 0)


def _penalty_added(
    p: np.ndarray, q: np.ndarray, rating: float, alpha: float, penalty: float
) -> Pair:
    return update(p, q, rating, alpha, -penalty)


def _penalty_outside(
    p: np.ndarray, q: np.ndarray, rating: float, alpha: float, penalty: float
) -> Pair:
    return update(p, q, rating, alpha, penalty / alpha)


def _no_rate(p: np.ndarray, q: np.ndarray, rating: float, alpha: float, penalty: float) -> Pair:
    return update(p, q, rating, 1, penalty)


def _error_for_each_factor(
    p: np.ndarray, q: np.ndarray, rating: float, alpha: float, penalty: float
) -> Pair:
    errors = rating - p * q
    return p + alpha * (errors * q - penalty * p), q + alpha * (errors * p - penalty * q)


def _along_itself(
    p: np.ndarray, q: np.ndarray, rating: float, alpha: float, penalty: float
) -> Pair:
    error = rating - p @ q
    new_p = p + alpha * (error * p - penalty * p)
    new_q = q + alpha * (error * q - penalty * q)
    return new_p, new_q


# The RMSE that the article's `mse` is not


def known_rmse(R: np.ndarray, predicted: np.ndarray) -> float:
    known = R > 0
    errors = R[known] - predicted[known]
    return np.sqrt(np.mean(errors**2))


def _rmse_cases(rng: np.random.Generator) -> Iterator[tuple]:
    for shape in [(3, 4), (6, 5), (4, 9)]:
        R = rng.integers(1, 6, shape).astype(float)
        R[rng.random(shape) < 0.4] = 0
        yield R, rng.uniform(1, 5, shape)


def _root_of_sum(R: np.ndarray, predicted: np.ndarray) -> float:
    return known_rmse(R, predicted) * np.sqrt(np.count_nonzero(R))


def _gaps_scored(R: np.ndarray, predicted: np.ndarray) -> float:
    return np.sqrt(np.mean((R - predicted) ** 2))


def _gaps_counted(R: np.ndarray, predicted: np.ndarray) -> float:
    return _root_of_sum(R, predicted) / np.sqrt(R.size)


def _divided_last(R: np.ndarray, predicted: np.ndarray) -> float:
    return _root_of_sum(R, predicted) / int(np.count_nonzero(R))


def _no_root(R: np.ndarray, predicted: np.ndarray) -> float:
    return known_rmse(R, predicted) ** 2


# Folding in


def fold_in(Q: np.ndarray, rated: np.ndarray, y: np.ndarray, penalty: float) -> np.ndarray:
    Q_u = Q[rated]
    return ridge(Q_u, y, len(rated) * penalty)


def _fold_in_cases(rng: np.random.Generator) -> Iterator[tuple]:
    for n_films, n_rated, n_factors in [(8, 4, 2), (12, 7, 3), (20, 9, 5)]:
        Q = rng.normal(size=(n_films, n_factors))
        rated = rng.choice(n_films, n_rated, replace=False)
        yield Q, rated, rng.normal(size=n_rated), rng.uniform(0.05, 0.3)


def _penalty_once(Q: np.ndarray, rated: np.ndarray, y: np.ndarray, penalty: float) -> np.ndarray:
    return ridge(Q[rated], y, penalty)


def _every_film(Q: np.ndarray, rated: np.ndarray, y: np.ndarray, penalty: float) -> np.ndarray:
    return ridge(Q[rated], y, len(Q) * penalty)


def _least_squares(Q: np.ndarray, rated: np.ndarray, y: np.ndarray, penalty: float) -> np.ndarray:
    return ridge(Q[rated], y, 0)


def _as_for_svd(Q: np.ndarray, rated: np.ndarray, y: np.ndarray, penalty: float) -> np.ndarray:
    return Q[rated].T @ y


EXERCISES = [
    Exercise(
        answer=estimate,
        hint="`p @ q` multiplies the matching factors and adds them up. Three more terms remain.",
        why="The mean and the biases say what to expect of any such user and any such film. "
        "Only the dot product knows whether this film suits this user.",
        cases=_estimate_cases,
        mistakes={
            "`p * q` multiplies the factors but does not add them up: use `p @ q`.": _not_added_up,
            "That is the dot product alone. Add the mean and both biases.": _taste_alone,
            "You left out the mean rating, `mu`.": _no_mean,
            "You left out the two biases.": _no_biases,
        },
    ),
    Exercise(
        answer=update,
        hint="Work out the error once. Then take each embedding, less `alpha` times its gradient. "
        "Use `p`, and not `new_p`, in the line for `new_q`.",
        why="Subtracting the gradient turns both of its signs round. The error moves each "
        "embedding along the other, and the penalty shrinks it a little towards zero.",
        cases=_update_cases,
        mistakes={
            "You stepped uphill: check the sign. A step goes against the gradient.": _uphill,
            "The error's sign is reversed. It is the rating less the prediction, and a positive "
            "error adds some of `q` to `p`.": _error_reversed,
            "You updated `q` from the new `p`, as the article's code does. "
            "Both gradients belong to the old values.": _from_new_p,
            "You left out the penalty, which shrinks each embedding.": _no_penalty,
            "Your penalty makes the embeddings grow: check its sign.": _penalty_added,
            "The learning rate multiplies the penalty too: check your brackets.": _penalty_outside,
            "You left out the learning rate, `alpha`.": _no_rate,
            "Each embedding moves along the other: the error multiplies `q` in the step for `p`, "
            "and `p` in the step for `q`.": _along_itself,
            "`p * q` is not added up. The prediction is `p @ q`.": _error_for_each_factor,
        },
    ),
    Exercise(
        answer=known_rmse,
        hint="`R > 0` marks the known ratings, and picks them out of either table. "
        "Then read RMSE backwards: error, square, mean, root.",
        why="A mean does not grow with the number of ratings, so the result is in stars, "
        "and can be compared between tables of any size.",
        cases=_rmse_cases,
        mistakes={
            "That is the article's root of a sum. Take the mean before the root.": _root_of_sum,
            "You scored the gaps as ratings of 0. Keep only the known ratings.": _gaps_scored,
            "You divided by the size of the table. Count only the known ratings.": _gaps_counted,
            "You divided after taking the root. Divide first.": _divided_last,
            "That is the mean squared error. Take its root, to get back to stars.": _no_root,
        },
    ),
    Exercise(
        answer=fold_in,
        hint="The features are the rows `Q[rated]`, and the targets are `y`. "
        "How many times is the penalty charged?",
        why="Descent charges the penalty at every rating, so a user with n ratings pays it n "
        "times. With that, `ridge` minimises the very loss that training did.",
        cases=_fold_in_cases,
        mistakes={
            "You charged the penalty once. It is charged for each rating.": _penalty_once,
            "You charged the penalty for every film. Count only the rated ones.": _every_film,
            "That is plain least squares: you left out the penalty.": _least_squares,
            "That is the article's formula, which needs a true SVD. Use `ridge`.": _as_for_svd,
        },
    ),
]
