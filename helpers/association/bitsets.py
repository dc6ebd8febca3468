"""The miner: depth first over bitsets (Eclat), within the baskets of one item at a time."""

from typing import Any, cast

import numpy as np
from numba import njit
from numba.extending import intrinsic
from numpy import ndarray as Array
from scipy.sparse import csc_array

from helpers.progress import progress

# An itemset is stored as an earlier one (its parent) plus one last item.
ITEMSET = np.dtype([(field, np.int32) for field in ("parent", "last", "count", "length")])
WORDS_PER_TURN = 200_000_000  # then back to Python, where the stop button is heard


@cast(Any, intrinsic)  # Numba supplies the first argument itself
def popcount(typing_context: Any, word: Any) -> Any:
    """The number of 1s in a word: one instruction on most processors."""
    return word(word), lambda context, builder, signature, words: builder.ctpop(words[0])


@njit(cache=True)
def find_partners(item: int, holders: Array, baskets: tuple, stack: Array, min_count: int) -> int:
    """Stack the commoner items that are with this one often enough. Gives their number."""
    starts, contents, tally, row_of = baskets  # each basket lists its commonest item first
    n_partners = 0
    for basket in holders:
        at = starts[basket]
        while contents[at] != item:
            other, at = contents[at], at + 1
            tally[other] += 1
            if tally[other] == min_count:
                stack[n_partners], row_of[other] = other, n_partners
                n_partners += 1
    return n_partners


@njit(cache=True)
def set_bits(item: int, holders: Array, baskets: tuple, partners: Array, bits: Array) -> None:
    """Give each partner a bit for each holder: is it in that basket too?"""
    starts, contents, tally, row_of = baskets
    bits[: len(partners)], bits[len(partners)] = 0, ~0
    for bit, basket in enumerate(holders):
        at = starts[basket]
        while contents[at] != item:
            other, at = contents[at], at + 1
            tally[other] = 0
            if row_of[other] >= 0:
                bits[row_of[other], bit // 64] |= 1 << (bit % 64)
    for partner in partners:  # leave `row_of`, like `tally`, clean for the next item
        row_of[partner] = -1


@njit(cache=True)
def grow(bits: Array, stack: Array, found: Array, state: tuple, limits: tuple) -> tuple:
    """Pop an itemset, join it with each sibling below it, and push the frequent unions."""
    n_partners, top, n_found, work = state
    min_count, max_len, max_itemsets = limits
    popped, end_of_turn = bits[-1], work + WORDS_PER_TURN
    while top > n_partners and n_found <= max_itemsets and work < end_of_turn:
        top = eldest = top - 1
        this = stack[top]
        if found[this].length == max_len:
            continue
        for word in range(len(popped)):  # its row is about to be reused
            popped[word] = bits[top, word]
        while eldest > 0 and found[stack[eldest - 1]].parent == found[this].parent:
            eldest -= 1  # walk down to its first sibling
        for sibling in range(eldest, top):
            count = 0
            for word in range(len(popped)):
                bits[top, word] = in_both = popped[word] & bits[sibling, word]
                count += popcount(in_both)
            work += len(popped)
            if count >= min_count:
                union = found[n_found]
                union.parent, union.last = this, found[stack[sibling]].last
                union.count, union.length = count, found[this].length + 1
                stack[top], top, n_found = n_found, top + 1, n_found + 1
    return top, n_found, work


def mine(matrix: csc_array, min_count: int, max_len: int, max_itemsets: int) -> tuple[Array, int]:
    """The itemsets (too many, if it gave up) and the words joined. Columns go commonest first."""
    n_found = n_items = matrix.shape[1]
    max_len = min(max_len, max_itemsets.bit_length() + 1)  # a longer set has too many subsets
    found = np.empty(max_itemsets + n_items + 1, ITEMSET)
    found[:n_items] = [(-1, item, n, 1) for item, n in enumerate(np.diff(matrix.indptr).tolist())]
    rows, holders, ends = matrix.tocsr(), matrix.indices.astype(np.uint32), matrix.indptr.tolist()
    scratch = np.zeros(n_items, np.int32), np.full(n_items, -1, np.int32)
    baskets = rows.indptr.astype(np.uint32), rows.indices.astype(np.uint32), *scratch
    stack = np.empty((n_items + 1) * max_len, np.uint32)
    limits, work = (min_count, max_len, max_itemsets), 0
    for item in progress(range(n_items - 1 if max_len > 1 else 0, 0, -1), "Mining itemsets"):
        own = holders[ends[item] : ends[item + 1]]
        bottom = find_partners(item, own, baskets, stack, min_count)
        # The spare rows are for `grow`: at most one family of siblings for each length.
        bits = np.empty(((bottom + 2) * max_len, (len(own) + 63) // 64), np.int64)
        set_bits(item, own, baskets, stack[:bottom], bits)
        stack[bottom], top = item, bottom + 1
        while top > bottom:
            top, n_found, work = grow(bits, stack, found, (bottom, top, n_found, work), limits)
            if n_found > max_itemsets:
                return found[:n_found], work
    return found[:n_found], work
