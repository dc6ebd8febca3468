"""Lesson 9's exercises: counting pairs, two parts of FP-growth, and counting with bitsets."""

from collections import Counter
from collections.abc import Iterator, Set
from functools import reduce
from itertools import combinations
from operator import and_, or_
from typing import Any

import numpy as np

from helpers.association.steps import (
    Counts,
    Node,
    Weighted,
    build_tree,
    fp_growth,
    paths_above,
    tidy,
)
from helpers.exercises._exercise import Exercise

CHANCES = [0.5, 0.8, 0.4, 0.7, 0.6]  # of each item, numbered from 0, being in a basket


def _some_baskets(rng: np.random.Generator, number: int) -> list[list[int]]:
    rows = rng.random((number, len(CHANCES))) < CHANCES
    return [np.flatnonzero(row).tolist() for row in rows]


def _some_weighted(rng: np.random.Generator, number: int) -> Weighted:
    return [(basket, int(rng.integers(1, 4))) for basket in _some_baskets(rng, number)]


# Counting pairs


def count_pairs(baskets: list[Set]) -> Counter:
    """The count of each pair of items that is in any basket."""
    counts: Counter = Counter()
    for basket in baskets:
        for pair in combinations(basket, 2):
            counts[frozenset(pair)] += 1
    return counts


def _lists_of_baskets(rng: np.random.Generator) -> Iterator[tuple]:
    for number in [3, 8, 20]:
        yield ([set(basket) for basket in _some_baskets(rng, number)],)


def _tuples_as_keys(baskets: list[Set]) -> Counter:
    return Counter(pair for basket in baskets for pair in combinations(sorted(basket), 2))


def _counted_twice(baskets: list[Set]) -> Counts:
    return {pair: 2 * count for pair, count in count_pairs(baskets).items()}


def _never_added_up(baskets: list[Set]) -> Counts:
    return dict.fromkeys(count_pairs(baskets), 1)


# The paths above an item's nodes


def _lists_of_nodes(rng: np.random.Generator) -> Iterator[tuple]:
    tree = build_tree(tidy(_some_weighted(rng, 12), min_count=1))
    for nodes in tree.nodes_of.values():
        yield (nodes,)


def _are_the_paths(result: Any, nodes: list[Node]) -> bool:
    """In any order. An empty path adds nothing to a tree, so it may be left out."""

    def in_order(paths: Weighted) -> list:
        return sorted((sorted(path), weight) for path, weight in paths if len(path))

    return in_order(result) == in_order(paths_above(nodes))


def _with_the_node(nodes: list[Node]) -> Weighted:
    return [([nodes[0].item, *path], weight) for path, weight in paths_above(nodes)]


def _with_the_root(nodes: list[Node]) -> Weighted:
    return [([*path, None], weight) for path, weight in paths_above(nodes)]


def _weights_of_one(nodes: list[Node]) -> Weighted:
    return [(path, 1) for path, _ in paths_above(nodes)]


def _weight_of_the_parent(nodes: list[Node]) -> Weighted:
    paths = [path for path, _ in paths_above(nodes)]
    return [(path, node.parent.count) for path, node in zip(paths, nodes, strict=True)]


def _weight_of_the_root(nodes: list[Node]) -> Weighted:
    return [(path, 0) for path, _ in paths_above(nodes)]


# FP-growth


def _weighted_and_min_count(rng: np.random.Generator) -> Iterator[tuple]:
    for number, min_count in [(4, 4), (10, 5), (25, 8), (3, 100)]:
        yield _some_weighted(rng, number), min_count


def _single_items_only(weighted: Weighted, min_count: int) -> Counts:
    found = fp_growth(weighted, min_count)
    return {itemset: count for itemset, count in found.items() if len(itemset) == 1}


def _item_not_put_back(weighted: Weighted, min_count: int) -> Counts:
    found = {}
    for item, nodes in build_tree(tidy(weighted, min_count)).nodes_of.items():
        found[frozenset([item])] = sum(node.count for node in nodes)
        found.update(_item_not_put_back(paths_above(nodes), min_count))
    return found


def _counts_the_nodes(weighted: Weighted, min_count: int) -> Counts:
    found = {}
    for item, nodes in build_tree(tidy(weighted, min_count)).nodes_of.items():
        found[frozenset([item])] = len(nodes)
        for others, count in _counts_the_nodes(paths_above(nodes), min_count).items():
            found[others | {item}] = count
    return found


def _paths_not_mined(weighted: Weighted, min_count: int) -> Counts:
    """It fails as the outline does, when a list of paths stands where their counts should."""
    paths: Any = weighted
    return dict(paths.items())


def _finds_nothing(weighted: Weighted, min_count: int) -> Counts:
    return {}


# Counting with bitsets


def count_together(bitsets: list[int]) -> int:
    """The number of baskets that have a 1 in every one of these bitsets."""
    in_all = bitsets[0]
    for bits in bitsets[1:]:
        in_all = in_all & bits
    return in_all.bit_count()


def _lists_of_bitsets(rng: np.random.Generator) -> Iterator[tuple]:
    for number in [2, 3, 4, 1]:
        yield (rng.integers(2**40, size=number).tolist(),)


def _in_any(bitsets: list[int]) -> int:
    return reduce(or_, bitsets).bit_count()


def _no_popcount(bitsets: list[int]) -> int:
    return reduce(and_, bitsets)


def _starts_from_zero(bitsets: list[int]) -> int:
    return reduce(and_, bitsets, 0).bit_count()


def _the_word_and(bitsets: list[int]) -> int:
    return reduce(lambda first, second: first and second, bitsets).bit_count()


EXERCISES = [
    Exercise(
        answer=count_pairs,
        hint="Loop over `combinations(basket, 2)`, and add 1 to `counts[frozenset(pair)]`.",
        why="There is no list of candidates here. A pair that is in no basket costs nothing.",
        cases=_lists_of_baskets,
        mistakes={
            "Your keys are tuples, so (a, b) and (b, a) could be counted apart. Use "
            "`frozenset(pair)`.": _tuples_as_keys,
            "Every count is doubled: you took each pair both ways round.": _counted_twice,
            "Every count is 1. Add 1 for each basket that holds the pair.": _never_added_up,
        },
    ),
    Exercise(
        answer=paths_above,
        hint="Start at `node.parent`. The root is the node whose parent is `None`. The weight is "
        "the `.count` of the node that you started from.",
        why="The weight is the count of the node at the bottom. Those higher up also count baskets "
        "that went down other branches, and so never reached this node.",
        cases=_lists_of_nodes,
        accepts=_are_the_paths,
        mistakes={
            "Each path holds the node's own item. Start from its parent.": _with_the_node,
            "Each path ends in `None`, the root's item. Stop one step sooner.": _with_the_root,
            "Every weight is 1, but a node may stand for several baskets. Use its count.": (
                _weights_of_one
            ),
            "A parent also counts baskets that went down its other branches. Use the node's own "
            "count.": _weight_of_the_parent,
            "Every weight is 0, which is the root's count. Use the count of the node that you "
            "started from.": _weight_of_the_root,
        },
    ),
    Exercise(
        answer=fp_growth,
        hint="Call `fp_growth(paths_above(nodes), min_count)`, and store each count that comes "
        "back under the key `others | {item}`.",
        why="The recursion needs no test to end it. Paths get shorter at each call, and when no "
        "item is frequent the tree is empty, so the loop has nothing to do.",
        cases=_weighted_and_min_count,
        mistakes={
            "You found only the single items. Call `fp_growth` on the paths above each item, and "
            "keep what it finds.": _single_items_only,
            "The paths leave out the item itself, so add it to each itemset that comes back.": (
                _item_not_put_back
            ),
            "Those are the paths, in a list. Mine them with `fp_growth`.": _paths_not_mined,
            "You counted an item's nodes. Add up their counts instead.": _counts_the_nodes,
            "You found nothing. Store each item's own count, before you look above it.": (
                _finds_nothing
            ),
        },
    ),
    Exercise(
        answer=count_together,
        hint="Start from the first bitset, and `&` each of the others into it. Then call "
        "`.bit_count()` on the result.",
        why="After each `&`, the result is the bitset of the items so far. Eclat keeps those "
        "results, so that a longer itemset costs only one more `&`.",
        cases=_lists_of_bitsets,
        mistakes={
            "`|` finds the baskets with any of the items. For all of them, use `&`.": _in_any,
            "That is the bitset itself. Count its 1s with `.bit_count()`.": _no_popcount,
            "You always get 0. Did you start from 0? Start from the first bitset.": (
                _starts_from_zero
            ),
            "That counts only the last bitset. Combine them all with `&`: the word `and` does not "
            "work bit by bit.": _the_word_and,
        },
    ),
]
