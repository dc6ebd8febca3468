import numpy as np
import pytest
from sklearn.linear_model import Ridge

from helpers.datasets import load_split
from helpers.metrics import evaluate_lists
from helpers.recommend import Ease, ease

PAIR = ["user", "item"]
TOY_STORY, LION_KING, ALADDIN, SCREAM = 1, 71, 95, 288


def test_each_column_is_a_ridge_regression_on_the_others():
    chosen = np.random.default_rng(0).random((80, 2 * ease.BLOCK + 9)) < 0.3
    model = Ease(penalty=7).fit(np.argwhere(chosen), np.ones(chosen.sum()))
    for item in 0, ease.BLOCK, chosen.shape[1] - 1:
        others = np.delete(np.arange(chosen.shape[1]), item)
        ridge = Ridge(7, fit_intercept=False).fit(1.0 * chosen[:, others], chosen[:, item])
        np.testing.assert_allclose(model.weights_[others, item], ridge.coef_, atol=1e-10)
        assert model.weights_[item, item] == 0


def test_too_many_items_are_refused():
    items = np.arange(100_000)
    with pytest.raises(ValueError, match="40.0 GB.*most rated"):
        Ease().fit(np.c_[items % 50, items], items % 5)


@pytest.fixture(scope="module")
def model():
    train, _ = load_split("ua")
    return Ease().fit(train[PAIR], train["rating"])


def test_ndcg_on_ua(model):
    assert evaluate_lists(model, load_split("ua")[1])["ndcg"] >= 0.31


@pytest.mark.parametrize("stars", [1, 2])
def test_a_dislike_pushes_similar_films_down(model, stars):
    def place(ratings):
        return model.recommend_new(ratings, 2000)["item"].tolist().index(ALADDIN)

    assert place({SCREAM: 5, LION_KING: 5}) < place({SCREAM: 5})
    assert place({SCREAM: 5, LION_KING: stars}) > place({SCREAM: 5})


def test_the_reason_is_a_liked_film(model):
    assert model.because({SCREAM: 5, LION_KING: 5}, ALADDIN) == LION_KING
    assert model.because({TOY_STORY: 5, LION_KING: 1}, ALADDIN) != LION_KING
    assert model.because({LION_KING: 1}, ALADDIN) is None
