"""EASE (Steck, 2019): one ridge regression from the items someone chose to each other item."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
from scipy.linalg import get_lapack_funcs
from scipy.sparse import csr_array

from helpers._checks import require_number, require_positive
from helpers._compile import compiled
from helpers._threads import blocks_of, for_each
from helpers.recommend._ids import position_of
from helpers.recommend._sparse import Rows, row_of, row_of_each, with_values
from helpers.recommend.base import score_by_group
from helpers.recommend.lists import Histories, ListModel

MOST_ITEMS = 22_000  # a 1.9 GB table in single precision
MOST_ITEMS_IN_DOUBLE = 5000
ROWS_AT_ONCE = 128
SAFE_MARGIN = 10  # the penalty must be this many times the rounding of the largest count
# An item "soon after" another counts half at this many places, and not at all beyond the reach.
SEQUENCE_HALF_LIFE = 10
SEQUENCE_REACH = 50
SEQUENCE_SHRINKAGE = 50  # imagined choosers who went on to nothing, to doubt a rare item


class Ease(ListModel):
    """Scores item i by the sum of B[j, i] over the user's items j, each times its vote.

    B minimises |X - XB|² + `penalty` |B|² with a zero diagonal, where X marks who chose what.
    After `fit` it is in `weights_`. Scores rank; they are no stars. An unknown user gets the most
    chosen items. It takes up to 22,000 items.

    Parameters
    ----------
    penalty : the strength of the regularisation.
    half_life : if `fit` is given times, a vote halves with each so many later items.
    sequence : if `fit` is given times, how much B[j, i] gains from the share of those who chose j
        and then, soon after, i.
    amounts : whether the values are amounts, such as plays, or ratings. None finds out.
    """

    def __init__(
        self,
        penalty: float = 300.0,
        half_life: float = 4.0,
        sequence: float = 0.5,
        amounts: bool | None = None,
    ) -> None:
        self.penalty = penalty
        self.half_life = half_life
        self.sequence = sequence
        self.amounts = amounts

    def because(self, ratings: Mapping[Any, float], item: Hashable) -> Hashable | None:
        """Of a newcomer's `{item: rating}`, the liked item that speaks most for `item`, if any."""
        votes = self._newcomers_history(*self._newcomer(ratings)).votes
        column = position_of(self.items_, item, "item")
        support = votes.data.clip(min=0) * self.weights_[votes.indices, column]
        if not (support > 0).any():
            return None
        return self.items_[votes.indices[support.argmax()]]

    def _fit(self, ratings: csr_array) -> None:
        require_positive("penalty", self.penalty)
        require_number("sequence", self.sequence, least=0)
        n_items = len(self.items_)
        if n_items > MOST_ITEMS:
            gigabytes = 4 * n_items**2 / 1e9
            raise ValueError(
                f"Ease takes up to {MOST_ITEMS:,} items, and would need {gigabytes:.1f} GB for "
                "these. Use ImplicitFactorization, or keep only the most rated items."
            )
        dtype = np.float64 if n_items < MOST_ITEMS_IN_DOUBLE else np.float32
        chosen = with_values(ratings, np.sign(ratings.data).astype(dtype))
        self.weights_ = _weights_in_place(_count_pairs(chosen), self.penalty)
        if self.n_later_ is not None:
            self._add_sequence(ratings, self.n_later_)

    def _add_sequence(self, ratings: csr_array, n_later: np.ndarray) -> None:
        in_time_order = np.empty(ratings.nnz, int)
        last_of_row = ratings.indptr[row_of_each(ratings) + 1] - 1
        in_time_order[last_of_row - n_later] = np.arange(ratings.nnz)
        histories = Rows(
            ratings.indptr, ratings.indices[in_time_order], ratings.data[in_time_order]
        )
        per_chooser = self.sequence / (self.counts_.clip(min=0) + SEQUENCE_SHRINKAGE)
        closeness = 0.5 ** (np.arange(SEQUENCE_REACH + 1) / SEQUENCE_HALF_LIFE)
        _add_what_followed(self.weights_, histories, per_chooser, closeness)

    def _score_pairs(self, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        def score(user: int, wanted: np.ndarray) -> np.ndarray:
            chosen, votes = row_of(self.votes_, user)
            return votes @ self.weights_[np.ix_(chosen, wanted)]

        return score_by_group(users, items, score) + self.tie_break_[items]

    def _score_histories(self, histories: Histories) -> np.ndarray:
        scores = histories.votes.astype(self.weights_.dtype) @ self.weights_
        scores += self.tie_break_
        return scores


@compiled
def _add_what_followed(
    weights: np.ndarray, histories: Rows, per_chooser: np.ndarray, closeness: np.ndarray
) -> None:
    """Let each choice speak for those soon after it. Each history runs from oldest to latest."""
    starts, items, values = histories
    for user in range(len(starts) - 1):
        end = starts[user + 1]
        for earlier in range(starts[user], end):
            j = items[earlier]
            for later in range(earlier + 1, min(earlier + len(closeness), end)):
                if values[earlier] > 0 and values[later] > 0:
                    weights[j, items[later]] += per_chooser[j] * closeness[later - earlier]


def _count_pairs(chosen: csr_array) -> np.ndarray:
    """XᵀX: for each two items, how many chose both. Made by blocks, since it is not sparse."""
    choosers = chosen.T.tocsr()
    size = chosen.shape[1]
    together = np.empty((size, size), chosen.dtype)

    def count(block: slice) -> None:
        (choosers[block] @ chosen).toarray(out=together[block])

    for_each(count, blocks_of(size, ROWS_AT_ONCE), "Counting pairs")
    return together


def _weights_in_place(together: np.ndarray, penalty: float) -> np.ndarray:
    """`steps.ease_weights`, from XᵀX and in its memory, since the table may be 2 GB."""
    too_small = f"penalty={penalty} is too small to tell from rounding on this data. Raise it."
    rounding = np.finfo(together.dtype).eps * together.diagonal().max()
    if penalty < SAFE_MARGIN * rounding:
        raise ValueError(too_small)
    together[np.diag_indices_from(together)] += penalty

    # LAPACK reads by columns. The transpose is that view of the same symmetric table.
    cholesky, invert = get_lapack_funcs(["potrf", "potri"], [together])
    factor, failed = cholesky(together.T, overwrite_a=True, clean=False)
    if failed:
        raise ValueError(too_small)
    half_of_inverse, _ = invert(factor, overwrite_c=True)
    weights = half_of_inverse.T
    _mirror_lower_half(weights)

    weights /= -weights.diagonal().copy()
    np.fill_diagonal(weights, 0)
    return weights


def _mirror_lower_half(table: np.ndarray) -> None:
    for start in range(0, len(table), ROWS_AT_ONCE):
        end = start + ROWS_AT_ONCE
        corner = table[start:end, start:end]
        corner[:] = np.tril(corner) + np.tril(corner, -1).T
        table[:start, start:end] = table[start:end, :start].T
