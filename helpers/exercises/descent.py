"""The exercises of lesson 2, on gradient descent."""

from collections.abc import Iterator

import numpy as np
from scipy.special import expit

from helpers.exercises._exercise import Exercise

# Rows and columns. None is square, so that a missing transpose cannot pass unnoticed.
SHAPES = [(5, 2), (7, 3), (6, 4)]


def step(theta: np.ndarray, X: np.ndarray, y: np.ndarray, rate: float) -> np.ndarray:
    """The weights after one step downhill."""
    errors = X @ theta - y
    gradient = X.T @ errors
    return theta - rate * gradient


def _step_cases(rng: np.random.Generator) -> Iterator[tuple]:
    for n_rows, n_columns in SHAPES:
        theta = rng.normal(size=n_columns)
        X = rng.normal(size=(n_rows, n_columns))
        y = rng.normal(size=n_rows)
        yield theta, X, y, rng.uniform(0.01, 0.1)


def _uphill(theta: np.ndarray, X: np.ndarray, y: np.ndarray, rate: float) -> np.ndarray:
    return step(theta, X, y, -rate)


def _without_rate(theta: np.ndarray, X: np.ndarray, y: np.ndarray, rate: float) -> np.ndarray:
    return step(theta, X, y, 1)


def _mean_gradient(theta: np.ndarray, X: np.ndarray, y: np.ndarray, rate: float) -> np.ndarray:
    return step(theta, X, y, rate / len(y))


def _doubled(theta: np.ndarray, X: np.ndarray, y: np.ndarray, rate: float) -> np.ndarray:
    return step(theta, X, y, 2 * rate)


def _without_inputs(theta: np.ndarray, X: np.ndarray, y: np.ndarray, rate: float) -> np.ndarray:
    errors = X @ theta - y
    return theta - rate * errors.sum()


def _gradient_only(theta: np.ndarray, X: np.ndarray, y: np.ndarray, rate: float) -> np.ndarray:
    return theta - step(theta, X, y, 1)


def _one_at_a_time(theta: np.ndarray, X: np.ndarray, y: np.ndarray, rate: float) -> np.ndarray:
    for j in range(len(theta)):
        theta[j] = step(theta, X, y, rate)[j]
    return theta


def _row_by_row(theta: np.ndarray, X: np.ndarray, y: np.ndarray, rate: float) -> np.ndarray:
    for i in range(len(y)):
        theta = step(theta, X[[i]], y[[i]], rate)
    return theta


def mended_error1(theta0: float, theta1: float, theta2: float, x: list, y: list) -> float:
    """Half the sum of the squared errors of all the rows."""
    error1 = 0.0
    for lp in range(len(x)):
        prediction = theta0 + theta1 * x[lp][1] + theta2 * x[lp][2]
        error1 += (y[lp] - prediction) ** 2 / 2
    return error1


def _error1_cases(rng: np.random.Generator) -> Iterator[tuple]:
    n_rows = 5  # as in the article, since a reader who mends its loop will keep `range(m)`
    for _ in range(3):
        weights = rng.normal(size=3).tolist()
        x = [(1, x1, x2) for x1, x2 in rng.normal(size=(n_rows, 2)).tolist()]
        y = rng.normal(size=n_rows).tolist()
        yield *weights, x, y


def _last_row_again(theta0: float, theta1: float, theta2: float, x: list, y: list) -> float:
    return len(x) * _last_row_once(theta0, theta1, theta2, x, y)


def _last_row_once(theta0: float, theta1: float, theta2: float, x: list, y: list) -> float:
    return mended_error1(theta0, theta1, theta2, x[-1:], y[-1:])


def _first_row_once(theta0: float, theta1: float, theta2: float, x: list, y: list) -> float:
    return mended_error1(theta0, theta1, theta2, x[:1], y[:1])


def _only_y_mended(theta0: float, theta1: float, theta2: float, x: list, y: list) -> float:
    return mended_error1(theta0, theta1, theta2, [x[-1]] * len(x), y)


def _only_x_mended(theta0: float, theta1: float, theta2: float, x: list, y: list) -> float:
    return mended_error1(theta0, theta1, theta2, x, [y[-1]] * len(y))


def _not_halved(theta0: float, theta1: float, theta2: float, x: list, y: list) -> float:
    return 2 * mended_error1(theta0, theta1, theta2, x, y)


def log_loss(theta: np.ndarray, X: np.ndarray, y: np.ndarray) -> float:
    """The sum over the rows of minus the log of the probability given to the truth."""
    p = expit(X @ theta)
    given_to_truth = np.where(y == 1, p, 1 - p)
    return -np.log(given_to_truth).sum()


def _yes_or_no_cases(rng: np.random.Generator) -> Iterator[tuple]:
    for n_rows, n_columns in SHAPES:
        theta = rng.normal(size=n_columns)
        X = rng.normal(size=(n_rows, n_columns))
        y = rng.permutation(n_rows) % 2
        yield theta, X, y


def _without_minus(theta: np.ndarray, X: np.ndarray, y: np.ndarray) -> float:
    return -log_loss(theta, X, y)


def _only_ones(theta: np.ndarray, X: np.ndarray, y: np.ndarray) -> float:
    return log_loss(theta, X[y == 1], y[y == 1])


def _swapped(theta: np.ndarray, X: np.ndarray, y: np.ndarray) -> float:
    return log_loss(theta, X, 1 - y)


def _mean_loss(theta: np.ndarray, X: np.ndarray, y: np.ndarray) -> float:
    return log_loss(theta, X, y) / len(y)


EXERCISES = [
    Exercise(
        answer=step,
        hint="Three lines: the errors, one for each row; the gradient, one number for each weight; "
        "the step. `X @ theta` gives all the predictions, and `X.T` is the transpose of `X`.",
        why="Row `j` of `X.T` holds input `j` of every example. So `X.T @ errors` sums error times "
        "input for all the weights at once. The gradient points uphill, so we subtract it.",
        cases=_step_cases,
        mistakes={
            "You stepped uphill: check the sign. An error is prediction minus target.": _uphill,
            "You left out the learning rate: multiply the gradient by `rate`.": _without_rate,
            "You averaged over the rows. Many books do, but our loss is a sum.": _mean_gradient,
            "Your step is twice too long: the half in the loss cancels the 2.": _doubled,
            "Every weight moved alike. Multiply each error by that weight's input.": (
                _without_inputs
            ),
            "That is the gradient. Now step against it, and return the weights.": _gradient_only,
            "You moved one weight before finding the next slope. Find all the slopes first.": (
                _one_at_a_time
            ),
            "You stepped after every row. Sum over all the rows, then step once.": _row_by_row,
        },
    ),
    Exercise(
        answer=mended_error1,
        hint="The article's loop counts with `lp`. Which variable picks the row?",
        why="Only the index has changed, from `i` to `lp`. Python keeps a loop's variable after "
        "the loop has ended, so the article's slip raises no error.",
        cases=_error1_cases,
        mistakes={
            "That is still the last row every time. Pick the row with the loop's own variable.": (
                _last_row_again
            ),
            "Only the last row counts. Add to the total with `+=`, in the loop.": _last_row_once,
            "Only the first row counts. Is `return` inside the loop?": _first_row_once,
            "The targets are right, but `x` is still the last row every time.": _only_y_mended,
            "The rows of `x` are right, but `y` is still the last one every time.": _only_x_mended,
            "That is twice the loss: remember the half.": _not_halved,
        },
    ),
    Exercise(
        answer=log_loss,
        hint="`np.where(y == 1, p, 1 - p)` picks the probability that each row gave to the truth. "
        "Take its log, add up, and change the sign.",
        why="A sure and right answer costs nearly 0, and a sure and wrong one a great deal. Books "
        "write the same sum as `-(y * np.log(p) + (1 - y) * np.log(1 - p)).sum()`.",
        cases=_yes_or_no_cases,
        mistakes={
            "Your loss is negative. So is the log of a probability: add a minus.": _without_minus,
            "The rows where `y` is 0 are missing. Each costs `-log(1 - p)`.": _only_ones,
            "The two cases are swapped: `p` is the probability that `y` is 1.": _swapped,
            "You averaged over the rows. Many books do, but our loss is a sum.": _mean_loss,
        },
    ),
]
