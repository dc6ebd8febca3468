import pytest

HEADS = {
    "cosine": "def cosine(a, b):",
    "score_the_mean": """def score_the_mean(train, test):
    known, hidden = train[train != 0], test[test != 0]""",
    "film_bias": "def film_bias(column, mean, penalty):",
}
RIGHT = [
    ("cosine", "a @ b / math.sqrt((a @ a) * (b @ b))"),
    ("cosine", "sum(x * y for x, y in zip(a, b)) / math.hypot(*a) / math.hypot(*b)"),
    ("score_the_mean", "math.sqrt(hidden.var() + (hidden.mean() - known.mean()) ** 2)"),
    ("film_bias", "(column.sum() + penalty * mean) / (np.count_nonzero(column) + penalty) - mean"),
]
WRONG = [
    ("cosine", "a @ b", "top of the fraction"),
    ("cosine", "a @ b / ((a @ a) * (b @ b))", "square roots"),
    ("cosine", "a @ b / (math.hypot(*a) + math.hypot(*b))", "added the two lengths"),
    ("cosine", "a @ b / math.hypot(*a) * math.hypot(*b)", "brackets"),
    ("cosine", "1 - a @ b / math.hypot(*a) / math.hypot(*b)", "distance"),
    ("score_the_mean", "((hidden - train.mean()) ** 2).mean() ** 0.5", "Your mean counts"),
    ("score_the_mean", "((test - known.mean()) ** 2).mean() ** 0.5", "holes too"),
    ("score_the_mean", "((test - train.mean()) ** 2).mean() ** 0.5", "both matrices"),
    ("score_the_mean", "hidden.std()", "peeked"),
    ("score_the_mean", "known.std()", "scored the training"),
    ("score_the_mean", "known.mean()", "mean itself"),
    ("score_the_mean", "((hidden - known.mean()) ** 2).mean()", "take its root"),
    ("film_bias", "(column - mean).sum() / (column.size + penalty)", "ratings of 0"),
    ("film_bias", "sum(r - mean for r in column if r) / (column.size + penalty)", "counts the"),
    ("film_bias", "(column.sum() - mean) / (sum(column > 0) + penalty)", "mean once"),
    ("film_bias", "column[column != 0].mean() - mean", "plain average"),
    ("film_bias", "column.sum() / (sum(column > 0) + penalty)", "measured from the mean"),
    ("film_bias", "column.sum() / (sum(column > 0) + penalty) - mean", "before you divide"),
    ("film_bias", "sum(r - mean for r in column if r) / sum(column > 0) + penalty", "brackets"),
]


@pytest.mark.parametrize(("name", "result"), RIGHT)
def test_a_right_answer_written_another_way_passes(attempt, name, result):
    assert attempt(f"recommenders.{name}", f"{HEADS[name]}\n    return {result}").passed


@pytest.mark.parametrize(("name", "result", "words"), WRONG)
def test_a_natural_mistake_is_named(attempt, name, result, words):
    verdict = attempt(f"recommenders.{name}", f"{HEADS[name]}\n    return {result}")
    assert not verdict.passed
    assert words in verdict.message
