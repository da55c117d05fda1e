"""Letters that two groups share unless they differ on a variable."""

from functools import cache
from string import ascii_letters

import numpy as np

from ...common.arrays import Floats, Mask
from ..f_tests import LEVEL, holm


def letters_of(pair_p: Floats, differs: Mask, means: Floats) -> tuple[tuple[str, ...], ...]:
    """For each variable, from a column of its pairs' p. No pair differs unless the variable does."""
    r = len(means)

    # Among thousands of variables, few patterns are distinct.
    @cache
    def letters(pairs_differ: tuple[bool, ...], highest_first: tuple[int, ...]) -> tuple[str, ...]:
        differ = np.zeros((r, r), dtype=bool)
        differ[np.triu_indices(r, 1)] = pairs_differ
        return compact_letters((differ | differ.T).tolist(), list(highest_first))

    rejected = ((holm(pair_p) < LEVEL) & differs).T.tolist()
    orders = np.argsort(-means, axis=0, kind="stable").T.tolist()
    return tuple(letters(tuple(pairs), tuple(order)) for pairs, order in zip(rejected, orders, strict=True))


def compact_letters(differ: list[list[bool]], order: list[int]) -> tuple[str, ...]:
    """Letters that two groups share unless they differ. The first letter starts with the first in order.

    Each pair that is alike and shares no letter yet starts one, which then takes in every group that
    differs from none of its members (Gramm and others 2007).
    """
    alike = [{other for other in order if not differ[group][other]} for group in range(len(order))]
    unlettered = [set(others) for others in alike]
    letters: list[list[int]] = [[] for _ in order]
    count = 0
    for first in order:
        while unlettered[first]:
            second = next((other for other in order if other != first and other in unlettered[first]), first)
            sharing, possible = {first, second}, alike[first] & alike[second]
            for other in order:
                if other in possible:
                    sharing.add(other)
                    possible &= alike[other]
            for group in sharing:
                letters[group].append(count)
                unlettered[group] -= sharing
            count += 1
    if count > len(ascii_letters):
        return tuple(",".join(str(letter + 1) for letter in own) for own in letters)
    return tuple("".join(ascii_letters[letter] for letter in own) for own in letters)
