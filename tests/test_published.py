import pytest

from helpers import published

CASE_1 = {"accuracy": 12 / 20, "precision": 2 / 2, "recall": 2 / 10}
RMSES = {"user-based": 3.10, "item-based": 3.43, "SVD": 2.65}


def test_agreement_is_shown(capsys):
    published.compare("tasks_case_1", CASE_1)
    published.compare("random_split_rmse", RMSES)
    assert capsys.readouterr().out.count("3 of 3 match") == 2


@pytest.mark.parametrize(
    ("key", "computed"),
    [
        ("tasks_case_1", CASE_1 | {"recall": 0.21}),
        ("tasks_case_1", {"accuracy": 0.6}),
        ("random_split_rmse", RMSES | {"SVD": 2.66}),
        ("random_split_rmse", RMSES | {"SVD": float("nan")}),
        ("ratings_counts", ["Number of users = 943 | Number of movies = 1680"]),
        ("ratings_counts", []),
    ],
)
def test_a_mismatch_raises(key, computed):
    with pytest.raises(ValueError, match="article"):
        published.compare(key, computed)


def test_order_counts_except_where_the_article_had_none():
    published.compare("rules_70", published.entry("rules_70")["values"][::-1])
    with pytest.raises(ValueError, match="differ"):
        published.compare("batch_trace", published.entry("batch_trace")["values"][::-1])
