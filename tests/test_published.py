import pytest

from helpers import published

CASE_1 = {"accuracy": 12 / 20, "precision": 2 / 2, "recall": 2 / 10}
RMSES = {"user-based": 3.10, "item-based": 3.43, "SVD": 2.65}
mismatches = pytest.mark.parametrize(
    ("key", "computed"),
    [
        ("tasks_case_1", CASE_1 | {"recall": 0.21}),
        ("tasks_case_1", {"accuracy": 0.6}),
        ("random_split_rmse", RMSES | {"SVD": 2.66}),
        ("random_split_rmse", RMSES | {"SVD": float("nan")}),
        ("ratings_counts", ["Number of users = 943 | Number of movies = 1680"]),
        ("ratings_counts", []),
        ("batch_trace", published.entry("batch_trace")["values"][::-1]),
    ],
)


@pytest.fixture(autouse=True)
def strict(monkeypatch):
    monkeypatch.setenv("HELPERS_STRICT", "1")


def test_agreement_is_one_line(capsys):
    published.compare("tasks_case_1", CASE_1)
    published.compare("random_split_rmse", RMSES)
    published.compare("rules_70", published.entry("rules_70")["values"][::-1])
    lines = capsys.readouterr().out.splitlines()
    assert [line[0] for line in lines] == ["✓"] * 3


@mismatches
def test_a_mismatch_fails_a_test(key, computed):
    with pytest.raises(AssertionError, match="article"):
        published.compare(key, computed)


@mismatches
def test_a_mismatch_lets_a_reader_go_on(key, computed, monkeypatch, capsys):
    monkeypatch.delenv("HELPERS_STRICT")
    published.compare(key, computed)
    said = capsys.readouterr().out
    assert "✓" not in said
    assert "article:" in said and "If you have changed" in said


@pytest.mark.parametrize(("lines", "side"), [([], "here:   "), (["a", "b"], "article:")])
def test_a_line_that_one_side_lacks_is_called_nothing(lines, side, monkeypatch, capsys):
    monkeypatch.delenv("HELPERS_STRICT")
    published.compare("ratings_counts", lines)
    assert f"{side} (nothing)" in capsys.readouterr().out
