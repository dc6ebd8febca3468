"""The exercises of lesson 6, on evaluation."""

from collections.abc import Iterator

import numpy as np

from helpers.exercises._exercise import Exercise


def precision_and_recall(truth: np.ndarray, predicted: np.ndarray) -> tuple[float, float]:
    tp = np.sum(truth & predicted)
    fn = np.sum(truth & ~predicted)
    fp = np.sum(~truth & predicted)
    return tp / (tp + fp), tp / (tp + fn)


def _swapped(truth: np.ndarray, predicted: np.ndarray) -> tuple[float, float]:
    precision, recall = precision_and_recall(truth, predicted)
    return recall, precision


def _misses_for_false_alarms(truth: np.ndarray, predicted: np.ndarray) -> tuple[float, float]:
    _, recall = precision_and_recall(truth, predicted)
    return recall, recall


def _true_negatives_for_misses(truth: np.ndarray, predicted: np.ndarray) -> tuple[float, float]:
    precision, _ = precision_and_recall(truth, predicted)
    return precision, np.sum(truth & predicted) / np.sum(truth == predicted)


def _every_agreement_a_hit(truth: np.ndarray, predicted: np.ndarray) -> tuple[float, float]:
    agreements = np.sum(truth == predicted)
    return agreements / predicted.sum(), agreements / truth.sum()


def _forecasts(rng: np.random.Generator) -> Iterator[tuple]:
    for size, share_of_yeses in (20, 0.7), (50, 0.3), (200, 0.5):
        yield rng.random(size) < 0.4, rng.random(size) < share_of_yeses


def ndcg(ranked: list, relevant: set, k: int) -> float:
    gain = 0.0
    for place, item in enumerate(ranked[:k], start=1):
        if item in relevant:
            gain += 1 / np.log2(place + 1)

    most_hits = min(k, len(relevant))
    perfect_gain = 0.0
    for place in range(1, most_hits + 1):
        perfect_gain += 1 / np.log2(place + 1)
    return gain / perfect_gain


def _hits(ranked: list, relevant: set) -> np.ndarray:
    """The places of the relevant items, counted from 1."""
    return np.flatnonzero([item in relevant for item in ranked]) + 1


def _gain(places: np.ndarray) -> float:
    return np.sum(1 / np.log2(places + 1))


def _perfect_gain(n_hits: int) -> float:
    return _gain(np.arange(1, n_hits + 1))


def _not_normalised(ranked: list, relevant: set, k: int) -> float:
    return _gain(_hits(ranked[:k], relevant))


def _list_not_cut(ranked: list, relevant: set, k: int) -> float:
    return _gain(_hits(ranked, relevant)) / _perfect_gain(min(k, len(relevant)))


def _perfect_list_always_full(ranked: list, relevant: set, k: int) -> float:
    return _gain(_hits(ranked[:k], relevant)) / _perfect_gain(k)


def _perfect_list_not_cut(ranked: list, relevant: set, k: int) -> float:
    return _gain(_hits(ranked[:k], relevant)) / _perfect_gain(len(relevant))


def _perfect_list_of_own_hits(ranked: list, relevant: set, k: int) -> float:
    places = _hits(ranked[:k], relevant)
    return _gain(places) / _perfect_gain(len(places)) if len(places) else 0.0


def _places_from_zero(ranked: list, relevant: set, k: int) -> float:
    perfect_places = np.arange(min(k, len(relevant)))
    return _gain(_hits(ranked[:k], relevant) - 1) / _gain(perfect_places)


def _ranked_lists(rng: np.random.Generator) -> Iterator[tuple]:
    """Among them: more relevant items than places, fewer, hits beyond place k, and no hit."""
    trials = [([1, 3], 5), ([2, 4, 7], 5), ([1, 3, 5, 6, 14], 3), ([4, 10, 15], 10), ([20], 4)]
    for places, k in trials:
        items = rng.permutation(100).tolist()
        relevant = {items[place - 1] for place in places}
        yield items[:12], relevant, k


def coverage(lists: dict[int, list[int]], catalogue: list[int]) -> float:
    offered = set()
    for ranked in lists.values():
        offered.update(ranked)
    return len(offered) / len(catalogue)


def _repeats_counted(lists: dict[int, list[int]], catalogue: list[int]) -> float:
    return sum(len(ranked) for ranked in lists.values()) / len(catalogue)


def _users_counted(lists: dict[int, list[int]], catalogue: list[int]) -> float:
    return len(lists) / len(catalogue)


def _count_not_share(lists: dict[int, list[int]], catalogue: list[int]) -> float:
    return coverage(lists, catalogue) * len(catalogue)


def _share_of_places(lists: dict[int, list[int]], catalogue: list[int]) -> float:
    return coverage(lists, catalogue) / _repeats_counted(lists, catalogue)


def _lists_and_catalogues(rng: np.random.Generator) -> Iterator[tuple]:
    for n_users, n_items in (4, 15), (7, 40), (20, 90):
        catalogue = list(range(101, 101 + n_items))
        favourites = catalogue[: n_items // 2]
        lists = {user: rng.choice(favourites, 5, replace=False).tolist() for user in range(n_users)}
        yield lists, catalogue


def paired_error(first: np.ndarray, second: np.ndarray) -> float:
    differences = first - second
    return differences.std(ddof=1) / np.sqrt(len(differences))


def _unpaired(first: np.ndarray, second: np.ndarray) -> float:
    return np.hypot(first.std(ddof=1), second.std(ddof=1)) / np.sqrt(len(first))


def _deviation_alone(first: np.ndarray, second: np.ndarray) -> float:
    return np.std(first - second, ddof=1)


def _no_root(first: np.ndarray, second: np.ndarray) -> float:
    return np.std(first - second, ddof=1) / len(first)


def _signs_dropped(first: np.ndarray, second: np.ndarray) -> float:
    return np.std(abs(first - second), ddof=1) / np.sqrt(len(first))


def _deviation_by_n(first: np.ndarray, second: np.ndarray) -> float:
    return np.std(first - second) / np.sqrt(len(first))


def _paired_scores(rng: np.random.Generator) -> Iterator[tuple]:
    for n_users in 6, 30, 200:
        shared = rng.uniform(0.2, 0.8, n_users)
        yield shared + rng.uniform(-0.1, 0.15, n_users), shared


def auc(positives: np.ndarray, negatives: np.ndarray) -> float:
    wins = 0.0
    for score in positives:
        wins += np.sum(score > negatives)
        wins += np.sum(score == negatives) / 2
    return wins / (len(positives) * len(negatives))


def _ties_lose(positives: np.ndarray, negatives: np.ndarray) -> float:
    return np.greater.outer(positives, negatives).mean()


def _ties_win(positives: np.ndarray, negatives: np.ndarray) -> float:
    return np.greater_equal.outer(positives, negatives).mean()


def _losses_counted(positives: np.ndarray, negatives: np.ndarray) -> float:
    return auc(negatives, positives)


def _scores_with_ties(rng: np.random.Generator) -> Iterator[tuple]:
    for n_positives, n_negatives in (4, 7), (20, 9), (30, 50):
        yield rng.integers(4, 11, n_positives) / 2, rng.integers(2, 9, n_negatives) / 2


EXERCISES = [
    Exercise(
        answer=precision_and_recall,
        hint="`truth & predicted` marks the hits, `~` turns yes into no, and `np.sum` counts.",
        why="Both divide the hits: precision by all the predicted yeses, recall by the real ones.",
        cases=_forecasts,
        mistakes={
            "You swapped them: precision divides by the predicted yeses, and comes first.": (
                _swapped
            ),
            "Your precision is the recall: it needs the false alarms, not the misses.": (
                _misses_for_false_alarms
            ),
            "Your recall divides by TP + TN. A miss is really yes, and predicted no.": (
                _true_negatives_for_misses
            ),
            "You counted the true negatives as hits. A hit is a yes on both sides.": (
                _every_agreement_a_hit
            ),
        },
    ),
    Exercise(
        answer=ndcg,
        hint=(
            "A hit is worth `1 / np.log2(place + 1)`. A perfect list has a "
            "hit in every place from 1 to `min(k, len(relevant))`."
        ),
        why="The two loops are the top and the bottom of the formula.",
        cases=_ranked_lists,
        mistakes={
            "That is the DCG. Divide it by the DCG of a perfect list.": _not_normalised,
            "You counted hits beyond place k: cut the list first.": _list_not_cut,
            "Your perfect list always has k hits, but there may be fewer relevant items.": (
                _perfect_list_always_full
            ),
            "Your perfect list is too long: it has only k places, too.": _perfect_list_not_cut,
            "Your perfect list only reorders the hits. It should find the missed items too.": (
                _perfect_list_of_own_hits
            ),
            "You divided by log2(1) = 0. It is `place + 1`, with places from 1, not from 0.": (
                _places_from_zero
            ),
        },
    ),
    Exercise(
        answer=coverage,
        hint="Pour every list of `lists.values()` into one `set`.",
        why="A set keeps each item once, however many users were offered it.",
        cases=_lists_and_catalogues,
        mistakes={
            "You counted an item again for each list that it is on. Count it once.": (
                _repeats_counted
            ),
            "You counted the users, who are the keys. The lists are in `lists.values()`.": (
                _users_counted
            ),
            "That is the number of items. Divide it by the size of the catalogue.": (
                _count_not_share
            ),
            "You divided by the number of places. Divide by the size of the catalogue.": (
                _share_of_places
            ),
        },
    ),
    Exercise(
        answer=paired_error,
        hint="Subtract first. Then take the standard error of that one array.",
        why="What a user's two scores have in common cancels, so it adds nothing to the error.",
        cases=_paired_scores,
        mistakes={
            "That is the unpaired error. Subtract each user's two scores first.": _unpaired,
            "That is the standard deviation. Divide it by the root of the number of users.": (
                _deviation_alone
            ),
            "You divided by the number of users. Divide by its square root.": _no_root,
            "You dropped the signs: a loss must count against a win.": _signs_dropped,
            "Very nearly. Pass `ddof=1` to `std`, so that it divides by n - 1.": _deviation_by_n,
        },
    ),
    Exercise(
        answer=auc,
        hint="For one positive's `score`, `np.sum(score > negatives)` counts the pairs it wins.",
        why="Only comparisons are used, so nothing matters but the order of the scores.",
        cases=_scores_with_ties,
        mistakes={
            "You counted a tie as a loss. It is worth a half.": _ties_lose,
            "You counted a tie as a win. It is worth a half.": _ties_win,
            "You counted the pairs that the negative wins: turn the comparison round.": (
                _losses_counted
            ),
        },
    ),
]
