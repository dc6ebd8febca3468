"""Lesson 8's exercises: a posterior, two steps of EASE, one user of ALS, and votes that fade."""

from collections.abc import Iterator

import numpy as np

from helpers.exercises._exercise import Exercise
from helpers.recommend.steps import ridge

Belief = tuple[float, float]

# The posterior of one bias


def update_belief(m: float, lam: float, y: np.ndarray, tau: float) -> Belief:
    precision = lam + len(y) * tau
    mean = (lam * m + tau * np.sum(y)) / precision
    return mean, precision


def _belief_cases(rng: np.random.Generator) -> Iterator[tuple]:
    for n in [1, 3, 8, 40]:
        yield rng.uniform(0.2, 0.8), rng.uniform(2, 6), rng.normal(size=n), rng.uniform(1.2, 2)


def _swapped(m: float, lam: float, y: np.ndarray, tau: float) -> Belief:
    mean, precision = update_belief(m, lam, y, tau)
    return precision, mean


def _prior_at_zero(m: float, lam: float, y: np.ndarray, tau: float) -> Belief:
    return update_belief(0, lam, y, tau)


def _no_tau(m: float, lam: float, y: np.ndarray, tau: float) -> Belief:
    return update_belief(m, lam, y, 1)


def _mean_for_sum(m: float, lam: float, y: np.ndarray, tau: float) -> Belief:
    return update_belief(m, lam, y / len(y), tau)


def _one_tau(m: float, lam: float, y: np.ndarray, tau: float) -> Belief:
    return update_belief(m, lam, y.sum(keepdims=True), tau)


def _no_brackets(m: float, lam: float, y: np.ndarray, tau: float) -> Belief:
    precision = lam + len(y) * tau
    return lam * m + tau * np.sum(y) / precision, precision


# One column of EASE


def ease_column(X: np.ndarray, i: int, penalty: float) -> np.ndarray:
    others = X.copy()
    others[:, i] = 0
    return ridge(others, X[:, i], penalty)


def _column_cases(rng: np.random.Generator) -> Iterator[tuple]:
    for shape, i in [((12, 4), 0), ((20, 6), 3), ((30, 5), 4)]:
        X = (rng.random(shape) < 0.5).astype(float)
        yield X, i, rng.uniform(1.5, 4)


def _votes_for_itself(X: np.ndarray, i: int, penalty: float) -> np.ndarray:
    return ridge(X, X[:, i], penalty)


def _zeroed_afterwards(X: np.ndarray, i: int, penalty: float) -> np.ndarray:
    weights = _votes_for_itself(X, i, penalty)
    weights[i] = 0
    return weights


def _one_short(X: np.ndarray, i: int, penalty: float) -> np.ndarray:
    return np.delete(ease_column(X, i, penalty), i)


def _target_erased(X: np.ndarray, i: int, penalty: float) -> np.ndarray:
    return np.zeros(X.shape[1])


def _row_for_column(X: np.ndarray, i: int, penalty: float) -> np.ndarray:
    return ridge(X, X[i], penalty)


# The best film that a viewer has not seen


def best_unseen(seen: np.ndarray, B: np.ndarray) -> int:
    scores = seen @ B
    scores[seen > 0] = -np.inf
    return int(scores.argmax())


def _viewers_and_weights(rng: np.random.Generator) -> Iterator[tuple]:
    for n_films in range(6, 18):
        seen = rng.permutation(n_films) % 2
        usual_weight = -1 if n_films % 3 == 0 else 0.2  # some viewers' scores are all negative
        B = rng.normal(usual_weight, 0.5, (n_films, n_films))
        np.fill_diagonal(B, 0)
        yield seen.astype(float), B


def _seen_can_win(seen: np.ndarray, B: np.ndarray) -> int:
    return int((seen @ B).argmax())


def _seen_score_zero(seen: np.ndarray, B: np.ndarray) -> int:
    return int(np.where(seen > 0, 0, seen @ B).argmax())


def _columns_vote(seen: np.ndarray, B: np.ndarray) -> int:
    return best_unseen(seen, B.T)


def _the_score_itself(seen: np.ndarray, B: np.ndarray) -> float:
    return (seen @ B)[seen == 0].max()


# One user's share of a step of ALS


def solve_user(Q: np.ndarray, x: np.ndarray, c: np.ndarray, penalty: float) -> np.ndarray:
    C = np.diag(c)
    identity = np.eye(Q.shape[1])
    return np.linalg.solve(Q.T @ C @ Q + penalty * identity, Q.T @ C @ x)


def _user_cases(rng: np.random.Generator) -> Iterator[tuple]:
    for n_films, n_factors in [(6, 2), (10, 3), (15, 4)]:
        x = rng.permutation(np.arange(n_films) % 2).astype(float)
        c = 1 + x * rng.uniform(2, 9, n_films)
        yield rng.normal(size=(n_films, n_factors)), x, c, rng.uniform(1.5, 4)


def _no_confidence(Q: np.ndarray, x: np.ndarray, c: np.ndarray, penalty: float) -> np.ndarray:
    return ridge(Q, x, penalty)


def _confidence_squared(Q: np.ndarray, x: np.ndarray, c: np.ndarray, penalty: float) -> np.ndarray:
    return solve_user(Q, x, c**2, penalty)


def _choices_only(Q: np.ndarray, x: np.ndarray, c: np.ndarray, penalty: float) -> np.ndarray:
    return solve_user(Q, x, c * x, penalty)


def _right_side_only(Q: np.ndarray, x: np.ndarray, c: np.ndarray, penalty: float) -> np.ndarray:
    return ridge(Q, c * x, penalty)


def _left_side_only(Q: np.ndarray, x: np.ndarray, c: np.ndarray, penalty: float) -> np.ndarray:
    return solve_user(Q, x / c, c, penalty)


def _no_penalty(Q: np.ndarray, x: np.ndarray, c: np.ndarray, penalty: float) -> np.ndarray:
    return solve_user(Q, x, c, 0)


def _penalty_everywhere(Q: np.ndarray, x: np.ndarray, c: np.ndarray, penalty: float) -> np.ndarray:
    return np.linalg.solve(Q.T * c @ Q + penalty, Q.T @ (c * x))


# Votes that fade


def fading_votes(n: int, half_life: float) -> np.ndarray:
    n_later = np.arange(n)[::-1]
    return 0.5 ** (n_later / half_life)


def _fading_cases(rng: np.random.Generator) -> Iterator[tuple]:
    yield from [(4, 2.0), (1, 3.0), (9, 4.0), (6, 1.5)]


def _oldest_loudest(n: int, half_life: float) -> np.ndarray:
    return fading_votes(n, half_life)[::-1]


def _counts_itself(n: int, half_life: float) -> np.ndarray:
    return fading_votes(n + 1, half_life)[:-1]


def _times_half_life(n: int, half_life: float) -> np.ndarray:
    return fading_votes(n, 1 / half_life)


def _in_steps(n: int, half_life: float) -> np.ndarray:
    return 0.5 ** (np.arange(n)[::-1] // half_life)


EXERCISES = [
    Exercise(
        answer=update_belief,
        hint="Work out the precision first, with `len(y)` for n. The mean is divided by it.",
        why="The mean is a weighted average. The prior's mean has the weight `lam`, each rating "
        "has the weight `tau`, and the new precision is the sum of the weights.",
        cases=_belief_cases,
        mistakes={
            "Both numbers are right, but the mean comes first.": _swapped,
            "You left out the prior's mean, `m`. It is not always 0.": _prior_at_zero,
            "You left out `tau`, the precision of each rating.": _no_tau,
            "You took the mean of `y`. The formula has its sum.": _mean_for_sum,
            "You added `tau` to the precision once. Every rating adds it.": _one_tau,
            "The whole top of the fraction is divided by the precision: add brackets.": (
                _no_brackets
            ),
        },
    ),
    Exercise(
        answer=ease_column,
        hint="The targets are `X[:, i]`. For the features, fill that column of a copy of `X` with "
        "zeros. `ridge` gives a column of zeros the weight 0.",
        why="With film i hidden from its own regression, the other films have to do the "
        "explaining. That is all that the zero diagonal means.",
        cases=_column_cases,
        mistakes={
            "Film `i` is voting for itself. Hide it from the features.": _votes_for_itself,
            "You set the weight to 0 after the fit, when film `i` had already taken most of the "
            "credit. Hide it before the fit.": _zeroed_afterwards,
            "`X[i]` is a viewer's row. The film's column is `X[:, i]`.": _row_for_column,
            "The weights are right, but one is missing: put a 0 at position `i`.": _one_short,
            "Every weight is 0. Did you erase the targets too? Change a copy of `X`.": (
                _target_erased
            ),
        },
    ),
    Exercise(
        answer=best_unseen,
        hint="`seen @ B` adds up the rows of `B` for the films that were seen. Nothing is lower "
        "than `-np.inf`, and `argmax` gives the place of the highest score.",
        why="A film that the viewer has seen usually scores high, so it must be ruled out. A score "
        "of 0 would not do that, since all the other scores may be negative.",
        cases=_viewers_and_weights,
        mistakes={
            "A film that was seen can still win. Rule those out first.": _seen_can_win,
            "A 0 still beats a negative score. Give the seen films `-np.inf`.": _seen_score_zero,
            "A film's votes are its row of `B`, not its column: `seen @ B`.": _columns_vote,
            "That is the best score. Return its place, with `argmax`.": _the_score_itself,
        },
    ),
    Exercise(
        answer=solve_user,
        hint="`np.diag(c)` is C, and `np.eye(Q.shape[1])` is I. Build each side of the equation "
        "with `@`, and give the two to `np.linalg.solve`.",
        why="It is ridge regression in which each film counts as often as its confidence. "
        "The films that were not chosen are in it too, and pull their scores gently towards 0.",
        cases=_user_cases,
        mistakes={
            "That is plain ridge regression: you left out the confidence.": _no_confidence,
            "Your confidence is squared. If you scale the rows for `ridge`, scale them by the "
            "square root of `c`.": _confidence_squared,
            "You used only the chosen films. Here the empty cells count too.": _choices_only,
            "The confidence is missing from the left-hand side.": _right_side_only,
            "The confidence is missing from the right-hand side.": _left_side_only,
            "You left out the penalty.": _no_penalty,
            "You added the penalty to every cell. It belongs on the diagonal: multiply it by "
            "`np.eye(...)`.": _penalty_everywhere,
        },
    ),
    Exercise(
        answer=fading_votes,
        hint="Count the later choices for each place: n - 1 for the oldest, down to 0 for the "
        "latest. Divided by `half_life`, that is the number of halvings.",
        why="Age is counted in choices, not in days, so a slow viewer's history fades no faster "
        "than a keen one's.",
        cases=_fading_cases,
        mistakes={
            "Your oldest choice has the largest vote. The latest comes last.": _oldest_loudest,
            "The latest choice has none after it, so its vote is exactly 1.": _counts_itself,
            "You multiplied by `half_life`. Divide: a longer one fades slower.": _times_half_life,
            "Your votes fall in steps. Divide with `/`, so that they fade smoothly.": _in_steps,
        },
    ),
]
