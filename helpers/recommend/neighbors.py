"""Correcting the baseline by how it erred on similar items, or for similar users.

The code speaks of comparing items across their raters. The user-based model runs the same code
on the transposed table.
"""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from sklearn.utils.validation import check_is_fitted

from helpers._checks import require_number, require_whole
from helpers._compile import compiled
from helpers._threads import for_each
from helpers.recommend._ids import position_of
from helpers.recommend._sparse import (
    Row,
    Rows,
    as_rows,
    marks,
    row_blocks,
    row_of,
    row_of_each,
    with_values,
)
from helpers.recommend._top import highest
from helpers.recommend.baseline import PENALTY, Baseline
from helpers.recommend.steps import shrunk_mean, shrunk_similarity

MOST_GIGABYTES = 1.5
BYTES_PER_NEIGHBOUR = 24  # its position and its similarity, in each of two tables
RATINGS_AT_ONCE = 150_000  # with fewer, the time goes on Python, which threads cannot share
NOBODY = -1  # a newcomer is not in the table, so has no row to be kept from their neighbours


class Tally(NamedTuple):
    """Scratch arrays with a place for each item. Only the places that were used are cleared."""

    dots: np.ndarray
    n_shared: np.ndarray
    met: np.ndarray  # the items that share a rater, end to end

    @classmethod
    def empty(cls, size: int) -> "Tally":
        return cls(np.zeros(size), np.zeros(size, np.int32), np.empty(size + 1, np.int32))


class Neighbors(Baseline):
    """Predicts baseline + sum(similarity * residual) / (sum(similarity) + damping).

    A residual is a rating less its baseline. The sums cover those of the item's neighbours that
    the user rated. With none, or for an unknown id, the baseline stands.

    Parameters
    ----------
    k : the number of neighbours that each item keeps.
    shrinkage : a similarity is the cosine of two items' residuals, if that is positive, times
        shared / (shared + shrinkage), where `shared` counts the users who rated both.
    damping : the weight of one more voter, who always says "as the baseline expects".
    user_based : let similar users vote, instead of similar items.
    """

    penalty = PENALTY  # the baseline's, which is not a setting here
    _most_scores_at_once = 1_000_000  # each passes through several sparse tables

    def __init__(
        self, k: int = 200, shrinkage: float = 25, damping: float = 0.1, user_based: bool = False
    ) -> None:
        self.k = k
        self.shrinkage = shrinkage
        self.damping = damping
        self.user_based = user_based

    def similar(self, to: Hashable, n: int = 10) -> pd.DataFrame:
        """Up to `n` neighbours of an item (a user, if `user_based`), with their `similarity`."""
        check_is_fitted(self)
        require_whole("n", n, least=0)
        return self._neighbours_of(position_of(self.compared_ids_, to, self.kind_)).head(n)

    def explain(self, user: Hashable, item: Hashable) -> pd.DataFrame:
        """The neighbours behind one prediction, each with its `similarity` and `residual`.

        Their `effect`s add up to the prediction's gap from the baseline, before clipping.
        """
        users, items = self._positions(pd.DataFrame([(user, item)]))
        targets, raters = self._targets_and_raters(users, items)
        rated, residuals = row_of(self.by_rater_, raters[0])
        votes = pd.DataFrame({self.kind_: self.compared_ids_[rated], "residual": residuals})
        voters = self._neighbours_of(targets[0]).merge(votes)
        total_weight = voters["similarity"].sum() + self.damping_
        return voters.assign(effect=voters["similarity"] * voters["residual"] / total_weight)

    def _fit(self, ratings: csr_array) -> None:
        require_number("k", self.k, least=1)
        require_number("shrinkage", self.shrinkage, least=0)
        require_number("damping", self.damping, least=0)
        self.shrinkage_ = self.shrinkage
        self.damping_ = self.damping
        self.kind_ = "user" if self.user_based else "item"
        self.compared_ids_ = self.users_ if self.user_based else self.items_
        size = len(self.compared_ids_) + 1
        k = min(int(self.k), size)
        gigabytes = BYTES_PER_NEIGHBOUR * size * k / 1e9
        if gigabytes > MOST_GIGABYTES:
            raise ValueError(
                f"The neighbours would need {gigabytes:.1f} GB, over our {MOST_GIGABYTES} GB. "
                "Lower k."
            )

        super()._fit(ratings)
        expected = super()._score_pairs(row_of_each(ratings), ratings.indices)
        by_user = with_values(ratings, ratings.data - expected)
        by_item = by_user.T.tocsr()
        self.compared_ = by_user if self.user_based else by_item
        self.by_rater_ = by_item if self.user_based else by_user
        self.lengths_ = np.sqrt(self.compared_.power(2).sum(axis=1))
        self.k_ = k
        self.similarities_ = self._find_neighbours()
        # Row j holds the items that have j for a neighbour, and so hear its vote.
        self.votes_for_ = None if self.user_based else self.similarities_.T.tocsr()

    def _find_neighbours(self) -> csr_array:
        """A row for each item, which holds its similarity to each neighbour, nearest first."""
        size = len(self.lengths_)
        positions = np.zeros((size, self.k_), np.int32)
        similarities = np.zeros((size, self.k_))

        def fill(block: slice) -> None:
            tally = Tally.empty(size)
            for item in range(block.start, block.stop):
                nearest = self._nearest(row_of(self.compared_, item), item, tally)
                positions[item, : len(nearest.columns)] = nearest.columns
                similarities[item, : len(nearest.values)] = nearest.values

        for_each(fill, row_blocks(self.compared_.indptr, RATINGS_AT_ONCE), "Finding neighbours")
        starts = self.k_ * np.arange(size + 1, dtype=np.int32)
        table = csr_array((similarities.ravel(), positions.ravel(), starts), (size, size))
        table.eliminate_zeros()  # the places that short rows left empty
        return table

    def _nearest(self, residuals: Row, itself: int, tally: Tally) -> Row:
        """One item's neighbours and their similarities, nearest first."""
        n_met = _add_overlaps(residuals, as_rows(self.by_rater_), tally)
        met = np.sort(tally.met[:n_met])  # so that ties go to the lower id
        alike, dots, n_shared = _take_alike(met, itself, tally.dots, tally.n_shared)
        own_length = np.sqrt(np.sum(residuals.values**2))
        cosine = dots / (self.lengths_[alike] * own_length)
        similarity = shrunk_similarity(cosine, n_shared, self.shrinkage_)
        best = highest(similarity, self.k_)
        return Row(alike[best], similarity[best])

    def _score_pairs(self, users: np.ndarray, items: np.ndarray) -> np.ndarray:
        targets, raters = self._targets_and_raters(users, items)
        by_rater = np.argsort(raters, kind="stable")
        total = np.empty(len(targets))
        weight = np.empty(len(targets))
        total[by_rater], weight[by_rater] = _count_votes(
            targets[by_rater],
            raters[by_rater],
            as_rows(self.similarities_),
            as_rows(self.by_rater_),
        )
        return super()._score_pairs(users, items) + shrunk_mean(total, weight, self.damping_)

    def _score_users(self, users: np.ndarray) -> np.ndarray:
        if self.kind_ == "item":
            return super()._score_users(users) + self._by_similar_items(self.by_rater_[users])
        return super()._score_users(users) + self._by_similar_users(self.similarities_[users])

    def _score_newcomer(self, items: np.ndarray, ratings: np.ndarray) -> np.ndarray:
        expected = super()._score_newcomer(items, ratings)
        residuals = Row(items.astype(np.int32), ratings - expected[items])
        size = len(self.lengths_)
        if self.kind_ == "item":
            return expected + self._by_similar_items(_as_table(residuals, size))[0]
        nearest = self._nearest(residuals, NOBODY, Tally.empty(size))
        return expected + self._by_similar_users(_as_table(nearest, size))[0]

    def _by_similar_items(self, residuals: csr_array) -> np.ndarray:
        """The correction for every item, for each user's row of residuals."""
        total = residuals @ self.votes_for_
        weight = marks(residuals) @ self.votes_for_
        return self._corrections(total, weight)

    def _by_similar_users(self, similarities: csr_array) -> np.ndarray:
        """The correction for every item, for each user's row of neighbours."""
        voters = np.unique(similarities.indices)
        similarities = similarities[:, voters]
        residuals = self.compared_[voters]
        total = similarities @ residuals
        weight = similarities @ marks(residuals)
        return self._corrections(total, weight)

    def _corrections(self, total: csr_array, weight: csr_array) -> np.ndarray:
        """`shrunk_mean`, worked out only for the cells in which someone voted."""
        shares = with_values(weight, shrunk_mean(np.ones(1), weight.data, self.damping_))
        return (total * shares).toarray()

    def _targets_and_raters(
        self, users: np.ndarray, items: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        return (users, items) if self.kind_ == "user" else (items, users)

    def _neighbours_of(self, position: int) -> pd.DataFrame:
        positions, similarities = row_of(self.similarities_, position)
        return pd.DataFrame({self.kind_: self.compared_ids_[positions], "similarity": similarities})


def _as_table(row: Row, width: int) -> csr_array:
    starts = np.array([0, len(row.columns)], np.int32)
    return csr_array((row.values, row.columns, starts), (1, width))


@compiled
def _add_overlaps(own: Row, by_rater: Rows, tally: Tally) -> int:
    """Add up one item's dot product with each item, and count the raters that they share.

    It visits the item's raters, and then what else they rated, so it meets no empty cell.
    Returns the number of items that it met.
    """
    dots, n_shared, met = tally
    n_met = 0
    for n in range(len(own.columns)):
        rater = own.columns[n]
        theirs = slice(by_rater.starts[rater], by_rater.starts[rater + 1])
        others = by_rater.columns[theirs]
        residuals = by_rater.values[theirs]
        own_residual = own.values[n]
        for m in range(len(others)):
            other = np.uint32(others[m])  # unsigned positions make the loop faster
            met[np.uint32(n_met)] = other
            n_met += n_shared[other] == 0  # it stays on the list only if it is new
            dots[other] += own_residual * residuals[m]
            n_shared[other] += 1
    return n_met


@compiled
def _take_alike(
    met: np.ndarray, itself: int, dots: np.ndarray, n_shared: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The other items with a positive dot product, and their tallies. It clears every tally."""
    alike = np.empty(len(met), np.int64)
    their_dots = np.empty(len(met))
    their_shared = np.empty(len(met))
    n_alike = 0
    for other in met:
        alike[n_alike] = other
        their_dots[n_alike] = dots[other]
        their_shared[n_alike] = n_shared[other]
        n_alike += (dots[other] > 0) & (other != itself)
        dots[other] = 0
        n_shared[other] = 0
    return alike[:n_alike], their_dots[:n_alike], their_shared[:n_alike]


@compiled
def _count_votes(
    targets: np.ndarray, raters: np.ndarray, neighbours: Rows, by_rater: Rows
) -> tuple[np.ndarray, np.ndarray]:
    """For each pair, sum(similarity * residual) and sum(similarity). Sort the pairs by rater."""
    total = np.zeros(len(targets))
    weight = np.zeros(len(targets))
    residual = np.zeros(len(neighbours.starts))
    rated_by = np.full(len(neighbours.starts), NOBODY)
    for n in range(len(targets)):
        rater = raters[n]
        if n == 0 or rater != raters[n - 1]:
            for at in range(by_rater.starts[rater], by_rater.starts[rater + 1]):
                residual[by_rater.columns[at]] = by_rater.values[at]
                rated_by[by_rater.columns[at]] = rater
        for at in range(neighbours.starts[targets[n]], neighbours.starts[targets[n] + 1]):
            neighbour = neighbours.columns[at]
            if rated_by[neighbour] == rater:
                total[n] += neighbours.values[at] * residual[neighbour]
                weight[n] += neighbours.values[at]
    return total, weight
