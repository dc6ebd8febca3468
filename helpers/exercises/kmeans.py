"""The exercises of lesson 1: the two steps of k-means, the silhouette, and standardising."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from helpers.exercises._exercise import Exercise, same

# The numbers of points, columns and clusters in each trial. No two are equal, so that a wrong
# axis cannot pass by luck.
SIZES = [(12, 2, 3), (40, 3, 5), (25, 4, 2), (9, 1, 4)]


def assign(points: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Label each point with the number of its nearest centroid."""
    labels = []
    for point in points:
        squared_distances = ((centroids - point) ** 2).sum(axis=1)
        nearest = squared_distances.argmin()
        labels.append(nearest)
    return np.array(labels)


def _assign_cases(rng: np.random.Generator) -> Iterator[tuple]:
    for n_points, n_columns, k in SIZES:
        yield rng.normal(size=(n_points, n_columns)), rng.normal(size=(k, n_columns))


def _farthest_centroid(points: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    return cdist(points, centroids).argmax(axis=1)


def _nearest_point(points: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    return cdist(points, centroids).argmin(axis=0)


def _least_distance(points: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    return cdist(points, centroids).min(axis=1)


def _least_squared_distance(points: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    return _least_distance(points, centroids) ** 2


def _gaps_not_squared(points: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    return cdist(points, centroids, "cityblock").argmin(axis=1)


def _squared_after_adding(points: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    gaps = points[:, None] - centroids
    return (gaps.sum(axis=2) ** 2).argmin(axis=1)


def _one_sum_for_all(points: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    return np.zeros(len(points), dtype=int)


def _never_summed(points: np.ndarray, centroids: np.ndarray) -> list:
    return [((centroids - point) ** 2).argmin() for point in points]


def _centroids_for_labels(points: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    return centroids[assign(points, centroids)]


def _counted_from_one(points: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    return assign(points, centroids) + 1


def update(points: np.ndarray, labels: np.ndarray, k: int) -> np.ndarray:
    """The k centroids: row j is the mean of the points whose label is j."""
    centroids = []
    for j in range(k):
        members = points[labels == j]
        centroid = members.mean(axis=0)
        centroids.append(centroid)
    return np.array(centroids)


def _update_cases(rng: np.random.Generator) -> Iterator[tuple]:
    for n_points, n_columns, k in SIZES:
        labels = rng.permutation(n_points) % k  # no cluster is empty
        yield rng.normal(size=(n_points, n_columns)), labels, k


def _sums(points: np.ndarray, labels: np.ndarray, k: int) -> np.ndarray:
    return np.array([points[labels == j].sum(axis=0) for j in range(k)])


def _divided_by_all(points: np.ndarray, labels: np.ndarray, k: int) -> np.ndarray:
    return _sums(points, labels, k) / len(points)


def _one_number_each(points: np.ndarray, labels: np.ndarray, k: int) -> np.ndarray:
    return np.array([points[labels == j].mean() for j in range(k)])


def _one_number_in_every_column(points: np.ndarray, labels: np.ndarray, k: int) -> np.ndarray:
    return np.outer(_one_number_each(points, labels, k), np.ones(points.shape[1]))


def _mean_of_each_point(points: np.ndarray, labels: np.ndarray, k: int) -> list[np.ndarray]:
    return [points[labels == j].mean(axis=1) for j in range(k)]


def _mean_of_all_points(points: np.ndarray, labels: np.ndarray, k: int) -> np.ndarray:
    return np.tile(points.mean(axis=0), (k, 1))


def silhouette(point: np.ndarray, fellows: np.ndarray, others: list[np.ndarray]) -> float:
    """The silhouette of one point, from the rest of its cluster and the other clusters."""
    a = np.linalg.norm(fellows - point, axis=1).mean()
    to_each = [np.linalg.norm(cluster - point, axis=1).mean() for cluster in others]
    b = min(to_each)
    return (b - a) / max(a, b)


def _silhouette_cases(rng: np.random.Generator) -> Iterator[tuple]:
    for n_columns in (1, 2, 3):
        near, middle, far = (rng.normal(place, size=(5, n_columns)) for place in (0, 4, 9))
        point = rng.normal(size=n_columns)
        yield point, near[:4], [far, middle]
        yield point, middle[:4], [near, far]  # it would be more at home next door


def _score(a: float, b: float) -> float:
    return (b - a) / max(a, b)


def _mean_distance(point: np.ndarray, cluster: np.ndarray, metric: str = "euclidean") -> float:
    return cdist([point], cluster, metric).mean()


def _sign_swapped(point: np.ndarray, fellows: np.ndarray, others: list[np.ndarray]) -> float:
    return -silhouette(point, fellows, others)


def _others_pooled(point: np.ndarray, fellows: np.ndarray, others: list[np.ndarray]) -> float:
    return silhouette(point, fellows, [np.vstack(others)])


def _squared_distances(point: np.ndarray, fellows: np.ndarray, others: list[np.ndarray]) -> float:
    a = _mean_distance(point, fellows, "sqeuclidean")
    b = min(_mean_distance(point, cluster, "sqeuclidean") for cluster in others)
    return _score(a, b)


def _to_centroids(point: np.ndarray, fellows: np.ndarray, others: list[np.ndarray]) -> float:
    own, *rest = (cluster.mean(axis=0, keepdims=True) for cluster in [fellows, *others])
    return silhouette(point, own, rest)


def _divided_by_b(point: np.ndarray, fellows: np.ndarray, others: list[np.ndarray]) -> float:
    a = _mean_distance(point, fellows)
    b = min(_mean_distance(point, cluster) for cluster in others)
    return (b - a) / b


def standardise(points: np.ndarray) -> np.ndarray:
    """The same table, with a mean of 0 and a standard deviation of 1 in every column."""
    centred = points - points.mean(axis=0)
    return centred / points.std(axis=0)


def _standardise_cases(rng: np.random.Generator) -> Iterator[tuple]:
    for n_points, n_columns, _ in SIZES:
        units = rng.uniform(2, 50, size=n_columns)
        yield (rng.normal(3, size=(n_points, n_columns)) * units,)


def _is_standardised(result: Any, points: np.ndarray) -> bool:
    """NumPy's standard deviation divides by n, and that of pandas by n - 1. Either will do."""
    centred = points - points.mean(axis=0)
    return any(same(result, centred / points.std(axis=0, ddof=ddof)) for ddof in (0, 1))


def _whole_table_at_once(points: np.ndarray) -> np.ndarray:
    return (points - points.mean()) / points.std()


def _divided_by_variance(points: np.ndarray) -> np.ndarray:
    return (points - points.mean(axis=0)) / points.var(axis=0)


def _not_centred(points: np.ndarray) -> np.ndarray:
    return points / points.std(axis=0)


def _no_brackets(points: np.ndarray) -> np.ndarray:
    return points - points.mean(axis=0) / points.std(axis=0)


EXERCISES = [
    Exercise(
        answer=assign,
        hint="`centroids - point` has a row of gaps for each centroid. "
        "Square them and add along each row (`axis=1`). `argmin` gives the place of the smallest.",
        why="No square root is needed: the smallest square belongs to the smallest distance.",
        cases=_assign_cases,
        mistakes={
            "You chose the farthest centroid: use `argmin`.": _farthest_centroid,
            "You found each centroid's nearest point: check the axis.": _nearest_point,
            "These are distances. `argmin` says which centroid is nearest.": _least_distance,
            "These are squared distances: use `argmin`, not `min`.": _least_squared_distance,
            "You added the sizes of the gaps. Square each gap instead.": _gaps_not_squared,
            "You added the gaps before squaring, so they cancel.": _squared_after_adding,
            "Every label is 0. Keep one sum for each centroid: `.sum(axis=1)`.": _one_sum_for_all,
            "Add up each centroid's squared gaps first: `.sum(axis=1)`.": _never_summed,
            "These are the centroids themselves. Return their numbers.": _centroids_for_labels,
            "You counted from 1. The first centroid is number 0.": _counted_from_one,
        },
    ),
    Exercise(
        answer=update,
        hint="`points[labels == j]` picks the rows of cluster j. Its centroid has one mean for "
        "each column, so average down the rows (`axis=0`).",
        why="The old centroids are not needed: the labels alone decide the new ones.",
        cases=_update_cases,
        mistakes={
            "These are sums. Divide each by the size of its cluster.": _sums,
            "You divided by the number of all points, not the cluster's size.": _divided_by_all,
            "Each centroid is one number. Keep the columns apart with `axis=0`.": _one_number_each,
            "One mean fills all of a centroid's columns: add `axis=0`.": (
                _one_number_in_every_column
            ),
            "You averaged along each point. Average down the rows: `axis=0`.": _mean_of_each_point,
            "Every centroid is the mean of all the points. Use the labels.": _mean_of_all_points,
        },
    ),
    Exercise(
        answer=silhouette,
        hint="`np.linalg.norm(fellows - point, axis=1).mean()` is a. Work out the same for each "
        "cluster in `others`. The smallest of those is b.",
        why="Dividing by the larger of a and b keeps the score between -1 and 1, in any unit.",
        cases=_silhouette_cases,
        mistakes={
            "The sign is the wrong way round: it is b - a.": _sign_swapped,
            "You averaged over all the other clusters. Use only the nearest.": _others_pooled,
            "You used squared distances. The silhouette uses plain ones.": _squared_distances,
            "You measured to the centroids. Average the distances to the points.": _to_centroids,
            "You divided by b. Divide by the larger of a and b.": _divided_by_b,
        },
    ),
    Exercise(
        answer=standardise,
        hint="`points.mean(axis=0)` has one mean for each column, and `std` works in the same way.",
        why="A change of unit multiplies a column and its standard deviation alike, so it cancels.",
        cases=_standardise_cases,
        accepts=_is_standardised,
        mistakes={
            "You treated the whole table as one column: add `axis=0`.": _whole_table_at_once,
            "You divided by the variance. Use its square root, `std`.": _divided_by_variance,
            "The spread is right, but you did not subtract the mean.": _not_centred,
            "Only the mean was divided. Put brackets round the subtraction.": _no_brackets,
        },
    ),
]
