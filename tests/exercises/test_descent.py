"""Lesson 2's exercises, answered as a learner would type them."""

import pytest
from scipy.special import expit

from helpers.exercises.descent import EXERCISES

HEADS = {
    "step": "def step(theta, X, y, rate):",
    "mended_error1": "def mended_error1(theta0, theta1, theta2, x, y):",
    "log_loss": "def log_loss(theta, X, y):\n    p = expit(X @ theta)",
}
ERROR = "(y[i] - theta0 - theta1 * x[i][1] - theta2 * x[i][2])"

RIGHT = [
    ("step", "theta += rate * (y - X.dot(theta)).dot(X)\nreturn theta"),
    ("step", "e = X @ theta - y\nreturn [t - rate * sum(e * c) for t, c in zip(theta, X.T)]"),
    ("mended_error1", "return ((np.array(x) @ [theta0, theta1, theta2] - y) ** 2).sum() / 2"),
    ("log_loss", "return -np.sum(y * np.log(p) + (1 - y) * np.log(1 - p))"),
]
WRONG = [
    ("step", "return theta - rate * X.T @ (y - X @ theta)", "uphill"),
    ("step", "return theta - X.T @ (X @ theta - y)", "learning rate"),
    ("step", "return theta - rate * X.T @ (X @ theta - y) / len(X)", "averaged"),
    ("step", "return theta - rate * 2 * X.T @ (X @ theta - y)", "twice"),
    ("step", "return theta - rate * sum(X @ theta - y)", "input"),
    ("step", "return X.T @ (X @ theta - y)", "That is the gradient"),
    (
        "step",
        "for j in range(len(theta)):\n theta[j] -= rate * (X @ theta - y) @ X[:, j]\nreturn theta",
        "all the slopes first",
    ),
    (
        "step",
        "for row, t in zip(X, y):\n theta -= rate * (row @ theta - t) * row\nreturn theta",
        "every row",
    ),
    ("mended_error1", f"i = -1\nreturn sum({ERROR} ** 2 / 2 for lp in x)", "still the last row"),
    ("mended_error1", f"for i in range(len(x)):\n e = {ERROR} ** 2 / 2\nreturn e", "+="),
    ("mended_error1", f"for i in range(len(x)):\n return {ERROR} ** 2 / 2", "first row"),
    ("mended_error1", f"return sum({ERROR} ** 2 for i in range(len(x)))", "half"),
    ("log_loss", "return sum(y * np.log(p) + (1 - y) * np.log(1 - p))", "minus"),
    ("log_loss", "return -sum(y * np.log(p))", "missing"),
    ("log_loss", "return -sum(y * np.log(1 - p) + (1 - y) * np.log(p))", "swapped"),
    ("log_loss", "return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p))", "averaged"),
]


def typed(name, body):
    return "\n    ".join([HEADS[name], *body.splitlines()])


@pytest.mark.parametrize(("name", "body"), RIGHT)
def test_a_right_answer_written_another_way_passes(attempt, name, body):
    verdict = attempt(f"descent.{name}", typed(name, body), expit=expit)
    assert verdict.passed, verdict.message


@pytest.mark.parametrize(("name", "body", "words"), WRONG)
def test_a_natural_mistake_is_named(attempt, name, body, words):
    verdict = attempt(f"descent.{name}", typed(name, body), expit=expit)
    assert not verdict.passed
    assert words in verdict.message


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise.name)
def test_the_worked_answer_passes(attempt, exercise):
    assert attempt(f"descent.{exercise.name}", exercise.worked_answer, expit=expit).passed


def test_the_articles_loop_pasted_unchanged_is_named(attempt):
    """In the notebook, `i` is left over from the article's script, and is 4."""
    body = f"error1 = 0\nfor lp in range(len(x)):\n error1 += {ERROR} ** 2 / 2\nreturn error1"
    verdict = attempt("descent.mended_error1", typed("mended_error1", body), i=4)
    assert "still the last row" in verdict.message


def test_the_articles_loop_passes_with_only_its_index_mended(attempt):
    body = f"error1 = 0\nfor i in range(m):\n error1 += {ERROR} ** 2 / 2\nreturn error1"
    assert attempt("descent.mended_error1", typed("mended_error1", body), m=5).passed
