"""The exercises that give an outline, with its gaps filled in as a learner would."""

import re
from collections import Counter
from itertools import combinations

import nbformat
import pytest
from scipy.special import expit

from article_map import LESSONS
from helpers.association import steps
from helpers.recommend.steps import ridge

PREDICTION = "theta0 + theta1 * x[{0}][1] + theta2 * x[{0}][2]"
GAIN = "1 / np.log2(place + 1)"
RIGHT = {
    "kmeans.assign": ["((centroids - point) ** 2).sum(1)", "np.argmin(squared_distances)"],
    "kmeans.update": ["points[labels == j]", "members.mean(0)"],
    "descent.step": ["X @ theta - y", "X.T @ errors", "theta - rate * gradient"],
    "descent.mended_error1": [PREDICTION.format("lp"), "(y[lp] - prediction) ** 2 / 2"],
    "descent.log_loss": ["np.where(y == 1, p, 1 - p)", "-np.log(given_to_truth).sum()"],
    "recommenders.cosine": [
        "a @ b",
        "np.sqrt(a @ a)",
        "np.sqrt(b @ b)",
        "dot_product / length_a / length_b",
    ],
    "recommenders.score_the_mean": [
        "train[train > 0].mean()",
        "test[test > 0] - mean",
        "np.mean(misses**2) ** 0.5",
    ],
    "factorization.update": [
        "rating - p @ q",
        "p - alpha * (-error * q + penalty * p)",
        "q - alpha * (-error * p + penalty * q)",
    ],
    "evaluation.precision_and_recall": [
        "sum(truth & ~predicted)",
        "sum(~truth & predicted)",
        "tp / (tp + fp), tp / (tp + fn)",
    ],
    "evaluation.ndcg": [GAIN, "min(k, len(relevant))", GAIN],
    "rules.join": ["[sorted(itemset) for itemset in itemsets]", "first[:-1] == second[:-1]"],
    "better.update_belief": ["lam + len(y) * tau", "(lam * m + tau * sum(y)) / precision"],
    "better.ease_column": ["0", "ridge(others, X[:, i], penalty)"],
    "better.best_unseen": ["seen @ B", "-np.inf", "scores.argmax()"],
    "mining.count_pairs": ["counts.update(map(frozenset, combinations(basket, 2)))"],
    "mining.paths_above": ["node.parent", "above.parent is not None", "node.count"],
    "mining.fp_growth": [
        "fp_growth(paths_above(nodes), min_count)",
        "found[others | {item}] = count",
    ],
}
WRONG = [
    ("kmeans.assign", 0, "((centroids - point) ** 2).sum()", "Every label is 0"),
    ("kmeans.assign", 0, "(centroids - point) ** 2", "Add up each"),
    ("recommenders.cosine", 3, "dot_product / len(a) / len(b)", "counts the films"),
    ("rules.join", 0, "[list(itemset) for itemset in itemsets]", "Sort it"),
    ("better.ease_column", 1, "ridge(others, X[i], penalty)", "viewer's row"),
    ("better.ease_column", 1, "ridge(others, X[:, i])", "TypeError"),
    ("mining.fp_growth", 0, "paths_above(nodes)", "Mine them"),
    ("descent.mended_error1", 0, PREDICTION.format("i"), "`x` is still"),
    ("descent.mended_error1", 1, "(y[i] - prediction) ** 2 / 2", "`y` is still"),
    ("descent.log_loss", 0, "p if y == 1 else 1 - p", "`np.where`"),
    ("evaluation.precision_and_recall", 0, "sum(truth and ~predicted)", "`&`"),
    ("mining.paths_above", 2, "node.parent.count", "other branches"),
]


@pytest.fixture(scope="module")
def outlines():
    cells = [cell for path in LESSONS for cell in nbformat.read(path, as_version=4).cells]
    typed_into = [cell.source for cell in cells if cell.source.startswith("%%exercise")]
    return {source.split()[1]: source.partition("\n")[2] for source in typed_into}


@pytest.fixture
def fill(attempt, outlines):
    def run(name, fillings):
        remaining = iter(fillings)
        cell = re.sub(r"\.\.\.", lambda _: next(remaining), outlines[name])
        tools = [Counter, combinations, expit, ridge, steps.build_tree, steps.tidy]
        names = {tool.__name__: tool for tool in [*tools, steps.paths_above]}
        return attempt(name, cell, i=4, **names)  # the article's loop leaves i at 4

    return run


@pytest.mark.parametrize("name", RIGHT)
def test_filling_the_gaps_is_enough(fill, name):
    verdict = fill(name, RIGHT[name])
    assert verdict.passed, verdict.message


@pytest.mark.parametrize("name", RIGHT)
def test_a_gap_that_is_left_is_asked_for(fill, name):
    for gap in range(len(RIGHT[name])):
        fillings = RIGHT[name].copy()
        fillings[gap] = "..."
        assert fill(name, fillings).message.startswith("Your turn"), gap


@pytest.mark.parametrize(("name", "gap", "slip", "words"), WRONG)
def test_a_slip_in_one_gap_is_named(fill, name, gap, slip, words):
    fillings = RIGHT[name].copy()
    fillings[gap] = slip
    verdict = fill(name, fillings)
    assert not verdict.passed
    assert words in verdict.message
