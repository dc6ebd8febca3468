"""Lesson 7's exercises: confidence, the join, the prune step and lift."""

from collections.abc import Iterator, Set
from itertools import combinations, permutations, product
from typing import Any

import numpy as np

from helpers.association.steps import Itemset, join, prune
from helpers.exercises._exercise import Exercise

GOODS = ["bread", "egg", "jam", "milk", "rice", "tea"]
CHANCES = [0.8, 0.4, 0.6, 0.7, 0.5, 0.3]
# A set does not list these in sorted order, so a join that fails to sort them goes wrong.
AWKWARD_NUMBERS = [3, 8, 14, 17, 21, 32, 42]


def support(itemset: Set, baskets: list[Set]) -> float:
    """As the lesson defines it."""
    return sum(itemset <= basket for basket in baskets) / len(baskets)


def _rules_and_baskets(rng: np.random.Generator) -> Iterator[tuple]:
    for n_left, n_right in [(1, 1), (2, 1), (1, 2), (2, 2)]:
        rows = rng.random((40, len(GOODS))) < CHANCES
        baskets = [{GOODS[column] for column in np.flatnonzero(row)} for row in rows]
        yield set(GOODS[:n_left]), set(GOODS[n_left : n_left + n_right]), baskets


# Confidence


def confidence(left: Set, right: Set, baskets: list[Set]) -> float:
    """Among the baskets that hold `left`, the share that hold `right` too."""
    return support(left | right, baskets) / support(left, baskets)


def _backwards(left: Set, right: Set, baskets: list[Set]) -> float:
    return confidence(right, left, baskets)


def _among_all_baskets(left: Set, right: Set, baskets: list[Set]) -> float:
    return support(left | right, baskets)


def _shared_items(left: Set, right: Set, baskets: list[Set]) -> float:
    return support(left & right, baskets) / support(left, baskets)


def _right_side_alone(left: Set, right: Set, baskets: list[Set]) -> float:
    return support(right, baskets) / support(left, baskets)


# The join. A mistake that returns a set is recognised in any order.


def _some_itemsets(rng: np.random.Generator, size: int, number: int) -> list[Itemset]:
    possible = list(combinations(AWKWARD_NUMBERS, size))
    return [frozenset(possible[n]) for n in rng.permutation(len(possible))[:number]]


def _levels(rng: np.random.Generator) -> Iterator[tuple]:
    for size, number in [(2, 5), (1, 4), (2, 12), (3, 18)]:
        yield (_some_itemsets(rng, size, number),)
    yield ([],)


def _is_the_join(result: Any, itemsets: list[Itemset]) -> bool:
    return _same_itemsets(result, join(itemsets))


def _same_itemsets(result: Any, expected: list[Itemset]) -> bool:
    return sorted(map(sorted, result)) == sorted(map(sorted, expected))


def _start(itemset: Itemset) -> list:
    return sorted(itemset)[:-1]


def _cut_before_sorting(itemsets: list[Itemset]) -> set[Itemset]:
    return {a | b for a, b in combinations(itemsets, 2) if list(a)[:-1] == list(b)[:-1]}


def _every_two(itemsets: list[Itemset]) -> set[Itemset]:
    return {a | b for a, b in combinations(itemsets, 2)}


def _any_one_item_differs(itemsets: list[Itemset]) -> set[Itemset]:
    return {a | b for a, b in combinations(itemsets, 2) if len(a - b) == 1}


def _first_item_only(itemsets: list[Itemset]) -> set[Itemset]:
    return {a | b for a, b in combinations(itemsets, 2) if min(a) == min(b)}


def _both_ways_round(itemsets: list[Itemset]) -> list[Itemset]:
    return [a | b for a, b in permutations(itemsets, 2) if _start(a) == _start(b)]


def _with_itself(itemsets: list[Itemset]) -> set[Itemset]:
    return {a | b for a, b in product(itemsets, repeat=2) if _start(a) == _start(b)}


# The prune step


def _candidates_and_level(rng: np.random.Generator) -> Iterator[tuple]:
    for size, number in [(2, 8), (2, 13), (3, 24), (1, 4)]:
        frequent = _some_itemsets(rng, size, number)
        yield join(frequent), set(frequent)


def _is_pruned(result: Any, candidates: list[Itemset], frequent: set[Itemset]) -> bool:
    return _same_itemsets(result, prune(candidates, frequent))


def _one_subset_is_enough(candidates: list[Itemset], frequent: set[Itemset]) -> set[Itemset]:
    return {whole for whole in candidates if any(whole - {item} in frequent for item in whole)}


def _looks_up_the_whole(candidates: list[Itemset], frequent: set[Itemset]) -> set[Itemset]:
    return set(candidates) & frequent


def _keeps_the_hopeless(candidates: list[Itemset], frequent: set[Itemset]) -> set[Itemset]:
    return set(candidates) - set(prune(candidates, frequent))


# Lift


def lift(left: Set, right: Set, baskets: list[Set]) -> float:
    """How many times as common `right` is among the baskets with `left` as among all baskets."""
    return confidence(left, right, baskets) / support(right, baskets)


def _over_the_antecedent(left: Set, right: Set, baskets: list[Set]) -> float:
    return confidence(left, right, baskets) / support(left, baskets)


def _upside_down(left: Set, right: Set, baskets: list[Set]) -> float:
    return 1 / lift(left, right, baskets)


def _a_difference(left: Set, right: Set, baskets: list[Set]) -> float:
    return confidence(left, right, baskets) - support(right, baskets)


EXERCISES = [
    Exercise(
        answer=confidence,
        hint="Call `support` twice. `left | right` is the set of the items on both sides.",
        why="Both supports divide by the number of baskets, so that cancels. What is left is the "
        "baskets with both sides, out of the baskets with the antecedent.",
        cases=_rules_and_baskets,
        mistakes={
            "That is the rule the other way round. Divide by the support of `left`.": _backwards,
            "That is the rule's support. Divide it by the support of `left`.": _among_all_baskets,
            "`left & right` is the items that the sides share, and they share none. A basket "
            "must hold the items of both: `left | right`.": _shared_items,
            "The top of the fraction needs both sides together, not `right` alone.": (
                _right_side_alone
            ),
        },
    ),
    Exercise(
        answer=join,
        hint="`sorted(itemset)` is a list of its items in order. `first[:-1]` is all but the last "
        "of such a list, and it must be the same for both.",
        why="A candidate can be made in only one way: from itself less its last item, and itself "
        "less its last but one. If it is frequent then so are those two, so none is missed.",
        cases=_levels,
        accepts=_is_the_join,
        mistakes={
            "A set has no order of its own. Sort it before you cut off the last item.": (
                _cut_before_sorting
            ),
            "You united every two itemsets. Unite only those that start alike.": _every_two,
            "You united itemsets that differ in any one item. It must be the last one, or the "
            "same candidate is made several times.": _any_one_item_differs,
            "You compared only the first items. Compare all but the last: `[:-1]`.": (
                _first_item_only
            ),
            "Each candidate is there twice, since you took each two itemsets both ways round.": (
                _both_ways_round
            ),
            "You joined each itemset with itself too. Take two different ones.": _with_itself,
        },
    ),
    Exercise(
        answer=prune,
        hint="`candidate - {item}` is the candidate less one item. Make that for each of its "
        "items, and ask whether `all` of them are in `frequent`.",
        why="Smaller subsets need no check: they lie inside these, so they are frequent too.",
        cases=_candidates_and_level,
        accepts=_is_pruned,
        mistakes={
            "You kept every candidate. One frequent subset is not enough: all must be.": (
                _one_subset_is_enough
            ),
            "You kept nothing. `frequent` holds sets that are one item smaller than a candidate, "
            "so take an item out, and look up the rest as a frozenset.": _looks_up_the_whole,
            "You returned the candidates that should go. Return those that stay.": (
                _keeps_the_hopeless
            ),
        },
    ),
    Exercise(
        answer=lift,
        hint="The baseline is how common `right` is in all the baskets: its support.",
        why="Written out, this is the support of both sides over the product of their own "
        "supports. So lift, unlike confidence, is the same in both directions.",
        cases=_rules_and_baskets,
        mistakes={
            "You divided by the support of `left`. The baseline is that of `right`.": (
                _over_the_antecedent
            ),
            "That is the confidence. Divide it by the support of `right`.": confidence,
            "The fraction is upside down: the confidence goes on top.": _upside_down,
            "You subtracted the baseline. Lift divides by it.": _a_difference,
            "The top of the fraction is the rule's confidence, not its support.": _backwards,
        },
    ),
]
