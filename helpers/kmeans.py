"""k-means: its steps in plain NumPy, and scikit-learn's version made safe for a real table."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from sklearn import config_context
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score
from sklearn.preprocessing import StandardScaler
from sklearn.utils import check_array

from helpers.columns import measurements
from helpers.progress import progress

RESTARTS, RESTART_ROWS, SILHOUETTE_ROWS = 30, 10_000, 4_000  # longer tables are sampled


def assign(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    """Label each point with the number of its nearest centre."""
    return cdist(points, centres, "sqeuclidean").argmin(axis=1)


def update(points: np.ndarray, labels: np.ndarray, k: int) -> np.ndarray:
    """Move each centre to the mean of its points. One with no points takes the worst served."""
    centres = pd.DataFrame(points, dtype=float).groupby(labels).mean()
    for empty in np.setdiff1d(range(k), labels):
        centres.loc[empty] = points[cdist(points, centres).min(axis=1).argsort(stable=True)[-1]]
    return centres.sort_index().to_numpy()


def inertia(points: np.ndarray, centres: np.ndarray) -> float:
    """The sum of the squared distances from each point to its nearest centre."""
    return float(cdist(points, centres, "sqeuclidean").min(axis=1).sum())


def lloyd(points: Any, start: Any) -> list[np.ndarray]:
    """Assign and update until no point changes group. Returns the centres at every step."""
    points, start = (check_array(np.c_[np.asarray(rows)], dtype=float) for rows in (points, start))
    _check_ks(points, [len(start)])
    history, labels, before = [start], assign(points, start), np.full(len(points), -1)
    while (labels != before).any():
        history.append(update(points, labels, len(start)))
        labels, before = assign(points, history[-1]), labels
    return history


@dataclass(repr=False)
class Clustering:
    """Groups are numbered from the largest. Distances are in standard deviations if scaled."""

    labels_: np.ndarray  # one for each row of the table; -1 if the row has a blank
    distances_: np.ndarray  # from each row to its centre; NaN if the row has a blank
    inertia_: float
    cluster_centers_: np.ndarray  # in the table's units
    data_: pd.DataFrame  # the columns used, as `measurements` gives them

    def describe(self) -> pd.DataFrame:
        """Each group's size, its centre, and up to three columns that set it apart."""
        rows = self.data_[self.labels_ >= 0]
        centres = pd.DataFrame(self.cluster_centers_, columns=rows.columns)
        words = []
        for gaps in StandardScaler().fit(rows.to_numpy()).transform(self.cluster_centers_):
            marked = [j for j in np.argsort(-abs(gaps), kind="stable")[:3] if abs(gaps[j]) > 0.3]
            traits = [f"{'high' if gaps[j] > 0 else 'low'} {rows.columns[j]}" for j in marked]
            words.append(", ".join(traits) or "near the average")
        summary = pd.DataFrame({"rows": np.bincount(self.labels_ + 1)[1:], "description": words})
        return pd.concat([summary, centres], axis=1).rename_axis("group")


def cluster(
    table: Any, k: int, scale: bool = True, columns: Any = None, random_state: int | None = 0
) -> Clustering:
    """The best of 30 runs of scikit-learn's k-means on the table's `measurements`."""
    data, complete, points = _prepare(table, [k], scale, columns)
    found = pd.factorize(_fit(points, k, random_state).labels_)[0]  # ties keep the table's order
    found = np.argsort(np.argsort(-np.bincount(found), kind="stable"))[found]
    labels, distances = np.full(len(data), -1), np.full(len(data), np.nan)
    points -= update(points, found, k)[found]
    labels[complete], distances[complete] = found, np.sqrt(np.einsum("ij,ij->i", points, points))
    centres = data.groupby(labels).mean().loc[0:].to_numpy()
    return Clustering(labels, distances, float(np.nansum(distances**2)), centres, data)


def choose_k(
    table: Any, ks: Any, scale: bool = True, columns: Any = None, random_state: int | None = 0
) -> pd.DataFrame:
    """The `inertia` and `silhouette` for each k. The higher the silhouette, the cleaner the cut."""
    ks, scores = list(ks), []
    _, _, points = _prepare(table, ks, scale, columns)
    sample = np.random.default_rng(random_state).permutation(len(points))[:SILHOUETTE_ROWS]
    for k in progress(ks, "Choosing k"):
        model, silhouette = _fit(points, k, random_state), np.nan
        rows = np.union1d(sample, np.unique(model.labels_, return_index=True)[1])  # miss no group
        if 1 < k < len(rows):
            with config_context(working_memory=8):  # MB: small blocks of distances are faster
                silhouette = silhouette_score(points[rows], model.labels_[rows])
        scores.append((model.inertia_, silhouette))
    return pd.DataFrame(scores, pd.Index(ks, name="k"), ["inertia", "silhouette"])


def _prepare(table: Any, ks: list[int], scale: bool, columns: Any) -> tuple[Any, Any, np.ndarray]:
    """The measurements, which of their rows are complete, and those rows as centred points."""
    data = measurements(table, columns)
    complete = data.notna().all(axis=1).to_numpy()
    if not complete.all():
        print(f"Left out {(~complete).sum():,} of {len(data):,} rows for a blank or infinite cell.")
    _check_ks(points := data.to_numpy()[complete], ks)
    points -= points[0].copy()  # a large offset would swamp the digits that matter
    return data, complete, StandardScaler(copy=False, with_std=scale).fit_transform(points)


def _fit(points: np.ndarray, k: int, random_state: int | None) -> KMeans:
    if len(points) > RESTART_ROWS:
        return _fit_long(points, KMeans(k, n_init=RESTARTS, random_state=random_state))
    model = KMeans(k, n_init=RESTARTS, tol=0, random_state=random_state).fit(points)
    # Hartigan's test frees a border point whose move pays only once both centres have followed.
    n, own = np.bincount(model.labels_, minlength=k), model.labels_[:, None] == range(k)
    costs = model.transform(points) ** 2 * n / np.where(own, np.maximum(n - 1, 1), n + 1)
    nudged = KMeans(k, init=update(points, costs.argmin(axis=1), k), tol=0).fit(points)
    return min(model, nudged, key=lambda fitted: fitted.inertia_)


def _fit_long(points: np.ndarray, model: KMeans) -> KMeans:
    """Restart on a sample that favours far points, lest a small group be missed. Then use all."""
    odds = np.einsum("ij,ij->i", points, points) + np.finfo(float).tiny
    odds = (odds / odds.sum() + 1 / len(odds)) / 2
    rows = np.random.default_rng(model.random_state).choice(len(points), RESTART_ROWS, p=odds)
    model.fit(points[rows], sample_weight=1 / odds[rows]).set_params(n_init=1, max_iter=30)
    for _ in progress(range(10), "Clustering"):
        if model.set_params(init=model.cluster_centers_, copy_x=False).fit(points).n_iter_ < 30:
            break
    return model


def _check_ks(points: np.ndarray, ks: list[int]) -> None:
    if not ks or not all(isinstance(k, int | np.integer) and 1 <= k <= 1000 for k in ks):
        raise ValueError(f"k must be a whole number from 1 to 1,000, not {ks}.")
    if all((n := len(pd.DataFrame(p).drop_duplicates())) < max(ks) for p in (points[:999], points)):
        raise ValueError(f"k={max(ks)}, but {n} distinct points. Lower k, or add complete rows.")
