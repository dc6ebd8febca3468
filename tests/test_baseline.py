import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

from helpers.recommend import Baseline

PAIRS, STARS = [(1, 10), (1, 11), (2, 10), (2, 11)], [5, 4, 1, 2]


def test_biases_are_the_ridge_solution():
    rng = np.random.default_rng(0)
    pairs = pd.DataFrame(rng.integers(0, 20, (150, 2)), columns=["user", "item"]).drop_duplicates()
    stars = rng.integers(1, 6, len(pairs))
    flags = pd.get_dummies(pairs.astype(str), dtype=float)
    ridge = Ridge(alpha=3, fit_intercept=False).fit(flags, stars - stars.mean())
    predicted = Baseline(penalty=3).fit(pairs, stars).predict(pairs)
    np.testing.assert_allclose(predicted, stars.mean() + ridge.predict(flags), atol=1e-6)


def test_an_unknown_id_has_no_bias_and_the_other_is_kept():
    model = Baseline(penalty=1).fit(PAIRS, STARS)
    np.testing.assert_allclose(model.predict([(1, 99), (2, 99), (9, 99)]), [4, 2, 3])


def test_no_penalty_gives_plain_means():
    model = Baseline(penalty=0).fit(PAIRS, STARS)
    np.testing.assert_allclose(model.predict([(1, 10), (2, 11), (9, 99)]), [4.5, 1.5, 3])


def test_a_newcomer_gets_a_shrunk_bias():
    best = Baseline(penalty=1).fit(PAIRS, STARS).recommend_new({10: 5})
    assert best.to_dict("list") == {"item": [11], "score": [pytest.approx(4)]}


@pytest.mark.parametrize("penalty", [-1, np.nan, np.inf, "5", None])
def test_a_bad_penalty_is_refused(penalty):
    with pytest.raises(ValueError, match="penalty must be a number"):
        Baseline(penalty).fit(PAIRS, STARS)
