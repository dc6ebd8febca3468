"""Lesson 8's exercises, answered as a learner would type them."""

import pytest

from helpers.recommend import steps

HEADS = {
    "update_belief": "def update_belief(m, lam, y, tau):\n    p = lam + tau * y.size",
    "ease_column": "def ease_column(X, i, penalty):\n    rest = np.delete(X, i, axis=1)",
    "best_unseen": "def best_unseen(seen, B):\n    s = B[seen == 1].sum(axis=0)",
    "solve_user": "def solve_user(Q, x, c, penalty):\n    I = penalty * np.eye(len(Q.T))",
    "fading_votes": "def fading_votes(n, half_life):",
}

RIGHT = [
    ("update_belief", "return [m + tau * sum(y - m) / p, p]"),
    ("update_belief", "return steps.posterior(m, lam, np.ones(len(y)), y, tau)"),
    ("ease_column", "return np.insert(ridge(rest, X[:, i], penalty), i, 0)"),
    ("ease_column", "return steps.ease_weights(X, penalty)[:, i]"),
    ("best_unseen", "return max(np.flatnonzero(seen == 0), key=lambda film: s[film])"),
    ("best_unseen", "s[seen > 0] = -999; return int(np.argmax(s))"),
    ("solve_user", "return np.linalg.inv((Q.T * c) @ Q + I) @ Q.T @ (c * x)"),
    ("solve_user", "return steps.als_step([x], [c], Q, penalty)[0]"),
    ("fading_votes", "return [2 ** ((k + 1 - n) / half_life) for k in range(n)]"),
]

WRONG = [
    ("update_belief", "return p, (lam * m + tau * y.sum()) / p", "mean comes first"),
    ("update_belief", "return tau * y.sum() / p, p", "prior's mean"),
    ("update_belief", "p = lam + len(y); return (lam * m + y.sum()) / p, p", "left out `tau`"),
    ("update_belief", "return (lam * m + tau * y.mean()) / p, p", "its sum"),
    ("update_belief", "p = lam + tau; return (lam * m + tau * y.sum()) / p, p", "once"),
    ("update_belief", "return lam * m + tau * y.sum() / p, p", "brackets"),
    ("best_unseen", "return s.argmax()", "still win"),
    ("best_unseen", "s[seen > 0] = 0; return s.argmax()", "negative"),
    ("best_unseen", "s = B @ seen; s[seen > 0] = -999; return s.argmax()", "its row"),
    ("best_unseen", "s[seen > 0] = -999; return s.max()", "its place"),
    ("ease_column", "return ridge(X, X[:, i], penalty)", "for itself"),
    ("ease_column", "w = ridge(X, X[:, i], penalty); w[i] = 0; return w", "after the fit"),
    ("ease_column", "return ridge(rest, X[:, i], penalty)", "one is missing"),
    ("ease_column", "y = X[:, i]; X[:, i] = 0; return ridge(X, y, penalty)", "erase"),
    ("solve_user", "return ridge(Q, x, penalty)", "left out the confidence"),
    ("solve_user", "return ridge(Q * c[:, None], x * c, penalty)", "squared"),
    ("solve_user", "return np.linalg.solve(Q.T * (c * x) @ Q + I, c * x @ Q)", "empty cells"),
    ("solve_user", "return np.linalg.solve(Q.T @ Q + I, c * x @ Q)", "left-hand"),
    ("solve_user", "return np.linalg.solve(Q.T * c @ Q + I, x @ Q)", "right-hand"),
    ("solve_user", "return np.linalg.solve(Q.T * c @ Q, c * x @ Q)", "left out the penalty"),
    ("solve_user", "return np.linalg.solve(Q.T * c @ Q + penalty, c * x @ Q)", "diagonal"),
    ("fading_votes", "return 0.5 ** (np.arange(n) / half_life)", "oldest"),
    ("fading_votes", "return [0.5 ** ((n - k) / half_life) for k in range(n)]", "exactly 1"),
    ("fading_votes", "return 0.5 ** (np.arange(n - 1, -1, -1) * half_life)", "Divide:"),
    ("fading_votes", "return 0.5 ** (np.arange(n - 1, -1, -1) // half_life)", "in steps"),
]


@pytest.fixture
def answer(attempt):
    def run(name, body):
        cell = f"{HEADS[name]}\n    {body}"
        return attempt(f"better.{name}", cell, ridge=steps.ridge, steps=steps)

    return run


@pytest.mark.parametrize(("name", "body"), RIGHT)
def test_a_right_answer_in_other_words_passes(answer, name, body):
    verdict = answer(name, body)
    assert verdict.passed, verdict.message


@pytest.mark.parametrize(("name", "body", "message"), WRONG)
def test_a_natural_mistake_is_named(answer, name, body, message):
    verdict = answer(name, body)
    assert not verdict.passed
    assert message in verdict.message
