"""What every recommender promises."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, KFold

from helpers.recommend import (
    Baseline,
    BayesianFactorization,
    ContentBased,
    Ease,
    MatrixFactorization,
    Neighbors,
    Popularity,
    hold_out,
)

PAIR = ["user", "item"]


def genres_for(items):
    items = pd.Index(items).unique()
    return pd.DataFrame(np.eye(2)[np.arange(len(items)) % 2], items, ["odd", "even"])


MAKERS = {
    "Baseline": lambda items: Baseline(),
    "ContentBased": lambda items: ContentBased(item_features=genres_for(items)),
    "Neighbors": lambda items: Neighbors(),
    "Neighbors by users": lambda items: Neighbors(user_based=True),
    "MatrixFactorization": lambda items: MatrixFactorization(random_state=0),
    "BayesianFactorization": lambda items: BayesianFactorization(n_sweeps=60),
    "Ease": lambda items: Ease(),
    "Popularity": lambda items: Popularity(),
}
rating_models = pytest.mark.parametrize("make", list(MAKERS)[:-2], indirect=True)


@pytest.fixture(params=MAKERS)
def make(request):
    return MAKERS[request.param]


def fit(make, rows):
    table = pd.DataFrame(rows, columns=[*PAIR, "rating"])
    return make(table["item"]).fit(table[PAIR], table["rating"])


@pytest.fixture(scope="module")
def ratings():
    rng = np.random.default_rng(0)
    users, items = np.nonzero(rng.random((60, 40)) < 0.5)
    stars = 3 + rng.normal(0, 0.7, 60)[users] + rng.normal(0, 0.7, 40)[items]
    stars += rng.normal(0, 0.3, len(stars))
    return pd.DataFrame({"user": users, "item": items, "rating": stars.round().clip(1, 5)})


SMALL = [(1, 10, 5), (1, 11, 4), (2, 10, 1), (2, 11, 2)]


def test_clone_pickle_and_a_second_fit_give_the_same_model(make, ratings):
    model = fit(make, ratings)
    for twin in (
        clone(model).fit(ratings[PAIR], ratings["rating"]),
        pickle.loads(pickle.dumps(model)),
    ):
        np.testing.assert_array_equal(twin.predict(ratings[PAIR]), model.predict(ratings[PAIR]))
        pd.testing.assert_frame_equal(twin.recommend_new({1: 5}), model.recommend_new({1: 5}))


def test_grid_search(make, ratings):
    model = make(ratings["item"])
    grid = {
        k: [v, 2 * v] for k, v in model.get_params().items() if k in ("penalty", "k", "n_sweeps")
    }
    folds = KFold(2, shuffle=True, random_state=0)
    search = GridSearchCV(model, grid, cv=folds, error_score="raise")
    assert search.fit(ratings[PAIR], ratings["rating"]).best_score_ > 0.1


def test_lists_are_the_best_predictions_among_unrated_items(make, ratings):
    model = fit(make, ratings)
    unrated = sorted(set(range(40)) - set(ratings.query("user == 3")["item"]))
    scores = pd.Series(model.predict([(3, item) for item in unrated]), unrated)
    best = model.recommend(3, 5)
    assert list(best.columns) == ["item", "score"]
    np.testing.assert_allclose(best["score"], scores.nlargest(5), atol=1e-4)
    np.testing.assert_allclose(best["score"], scores[best["item"]], atol=1e-4)


def test_a_newcomer_gets_a_list_and_changes_nothing(make, ratings):
    model = fit(make, ratings)
    before = model.predict(ratings[PAIR])
    best = model.recommend_new({0: 5, 1: 1, 2: 4}, 100)
    assert sorted(best["item"]) == list(range(3, 40))
    assert best["score"].is_monotonic_decreasing
    assert len(model.recommend_new({}, 4)) == len(model.recommend(999, 4)) == 4
    np.testing.assert_array_equal(model.predict(ratings[PAIR]), before)


def test_a_newcomers_unknown_items_are_named(make):
    model = fit(make, SMALL)
    with pytest.warns(UserWarning, match="99"):
        assert model.recommend_new({10: 5, 99: 5})["item"].tolist() == [11]
    with pytest.raises(ValueError, match="99"):
        model.recommend_new({99: 5})


def test_ids_of_another_type_are_refused(make):
    with pytest.raises(ValueError, match="type"):
        fit(make, SMALL).predict([("1", "10")])
    with pytest.raises(ValueError, match="type"):
        fit(make, [("1", "a", 5), ("2", "b", 1)]).recommend(1)
    with pytest.raises(ValueError, match="mix numbers and text"):
        fit(make, [(1, "a", 5), ("1", "b", 1)])


@rating_models
def test_an_unknown_item_keeps_the_users_bias(make):
    kind, harsh = fit(make, SMALL).predict([(1, 99), (2, 99)])
    assert kind > 3 > harsh


def test_the_last_of_repeated_ratings_counts(make):
    pairs = [row[:2] for row in SMALL]
    np.testing.assert_array_equal(
        fit(make, [(1, 10, 2), *SMALL]).predict(pairs), fit(make, SMALL).predict(pairs)
    )


@pytest.mark.parametrize("shift", [0, -5])
def test_zero_and_negative_ratings_are_ratings(make, shift):
    rows = [("u", "a", 0), ("u", "b", 0), ("v", "a", 8), ("v", "b", 6)]
    model = fit(make, [(user, item, stars + shift) for user, item, stars in rows])
    assert model.mean_ == 3.5 + shift
    assert np.isfinite(model.predict([row[:2] for row in rows])).all()
    assert model.recommend("u").empty


@rating_models
def test_the_scale_comes_from_the_data(make, ratings):
    stars = fit(make, ratings).predict(ratings[PAIR])
    points = fit(make, ratings.assign(rating=25 * ratings["rating"] - 75)).predict(ratings[PAIR])
    np.testing.assert_allclose((points + 75) / 25, stars, atol=0.01)


@rating_models
def test_play_counts_are_fitted_better_than_by_their_mean(make, ratings):
    noise = np.random.default_rng(0).normal(0, 0.5, len(ratings))
    plays = np.exp(2 * ratings["rating"] + noise).round()
    assert fit(make, ratings.assign(rating=plays)).score(ratings[PAIR], plays) > 0


@rating_models
def test_equal_ratings_are_predicted_exactly(make):
    assert fit(make, [(1, 1, 4), (1, 2, 4), (2, 1, 4)]).predict([(2, 2), (9, 9)]).tolist() == [4, 4]


def test_a_short_list_is_not_padded(make):
    model = fit(make, [("u", "a", 5), ("u", "b", 3), ("u", "c", 4), ("v", "d", 2)])
    assert model.recommend("u", 3)["item"].tolist() == ["d"]


def test_memory_follows_the_number_of_ids_not_their_size(make):
    model = fit(make, [(1, 164_979, 5), (10**12, 7, 3), (1, 7, 4)])
    assert len(pickle.dumps(model)) < 200_000
    assert model.recommend(10**12)["item"].tolist() == [164_979]


@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        ([(1, 10), (2, 11)], [5, np.nan], "row 1"),
        ([(1, 10), (None, 11)], [5, 4], "user id in row 1"),
        ([(1, 10), (2, 11)], [5, "good"], "numbers"),
        ([(1, 10), (2, 11)], [5], "1 ratings"),
        ([(1, 10, 5)], [5], "two columns"),
        (np.empty((0, 2)), [], "no ratings"),
    ],
)
def test_bad_input_names_its_cause(make, X, y, cause):
    with pytest.raises(ValueError, match=cause):
        make([10, 11]).fit(X, y)


def test_use_before_fitting_is_refused(make):
    with pytest.raises(NotFittedError):
        make([1, 2]).recommend(1)


def test_hold_out_shares_no_pair_and_leaves_every_user_something(ratings):
    loner = pd.DataFrame([(99, 1, 5)], columns=ratings.columns)
    kept, held = hold_out(pd.concat([ratings, ratings.head(50), loner]), share=0.25)
    assert kept.merge(held, on=PAIR).empty
    assert len(kept) + len(held) == len(ratings) + 1
    assert kept["user"].nunique() == 61
    assert (held.groupby("user").size() - ratings.groupby("user").size() / 4).abs().max() < 1
