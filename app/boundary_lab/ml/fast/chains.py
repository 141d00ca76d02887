"""Following a chain: a long line of questions, each of which parts a few rows from all the rest.

Misclassification grows such chains on any noisy data, and `peeling.py` follows those. Entropy and Gini grow them on
alternating labels. Scoring every cut at every link would take rows² steps. But few cuts can win before `REACH` more
rows have left, and a link need only update the counts of those.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from boundary_lab.ml.arrays import Bools, Floats, Ints
from boundary_lab.ml.cancellation import checked, checkpoint
from boundary_lab.ml.fast.choosing import Examples, RandomFeatures
from boundary_lab.ml.fast.peeling import Chain, peel
from boundary_lab.ml.fast.splits import TreeRules
from boundary_lab.ml.impurity import TIE, Criterion, first_best, gain, impurity

REACH = 96
FEWEST_ROWS = 16  # smaller nodes are quicker to grow together
MOST_COUNTS = 200_000  # contending cuts times classes. With more, little is saved


class Link(NamedTuple):
    parted: list[int]
    feature: int
    yes: bool
    beyond: int


def can_follow(examples: Examples, rules: TreeRules, random: RandomFeatures | None) -> bool:
    """Whether the rules only ask for the largest gain between two neighbouring values."""
    plain = rules.thresholds in ("midpoints", "observed") and rules.rank == "gain" and rules.min_leaf == 1
    unstopped = rules.min_gain == 0 and rules.purity == 1 and rules.min_split <= FEWEST_ROWS
    known = rules.criterion == "error" or (examples.n_classes == 2 and not random)
    return plain and unstopped and known and not any(examples.n_values)


def follow(columns: Floats, y: Ints, orders: Ints, criterion: Criterion, random: RandomFeatures | None) -> Chain | None:
    """The chain that starts at a node, if there is one. `orders` is (features, the node's rows)."""
    if criterion == "error":
        return peel(columns, y, orders, FEWEST_ROWS, random)
    stays = np.ones(len(y), bool)
    chain: list[Link] = []
    while orders.shape[1] >= FEWEST_ROWS:
        links = list(_Stretch(columns, y, orders, criterion).links())
        chain += links
        if len(links) < 2:  # choosing the contenders costs as much as a link
            break
        stays[[row for link in links for row in link.parted]] = False
        orders = orders[stays.take(orders)].reshape(len(orders), -1)
    if not chain:
        return None
    parted, *others = zip(*chain, strict=True)
    return Chain(np.concatenate(parted), np.array(list(map(len, parted))), *map(np.array, others))


class _Stretch:
    """The part of a chain that one choice of contending cuts is good for."""

    def __init__(self, columns: Floats, y: Ints, orders: Ints, criterion: Criterion) -> None:
        self.columns, self.y, self.orders, self.criterion = columns, y, orders, criterion
        self.values = [column.take(order) for column, order in zip(columns, orders, strict=True)]
        self.gone: set[int] = set()
        self.low, self.high = [0] * len(orders), [orders.shape[1]] * len(orders)  # all beyond these have gone
        self.outlined: list[tuple[int, float, float]] = []  # a feature, and the values whose cuts were thinned
        total = np.bincount(y.take(orders[0]))
        self.total = total.tolist()
        counts = []
        for f, (order, values) in enumerate(zip(checked(orders), self.values, strict=True)):
            running = np.cumsum(y.take(order[:-1]) == np.arange(len(total))[:, None], axis=1, dtype=np.int32)
            contends = values[1:] > values[:-1]
            if (middle := REACH + np.flatnonzero(contends[REACH:-REACH])).size > REACH:
                contends[middle] = _on_the_outline(running[0, middle] - running[-1, middle])
                self.outlined.append((f, values[REACH], values[-REACH - 1]))
            counts.append((np.flatnonzero(contends), running.compress(contends, axis=1)))
            if sum(some.size for _, some in counts) > MOST_COUNTS:
                counts = [(np.zeros(0, int), running[:, :0])]
                break
        cuts, yes = zip(*counts, strict=True)
        self.feature, self.at = np.repeat(np.arange(len(cuts)), list(map(len, cuts))), np.concatenate(cuts) + 1
        self.each = np.bincount(self.feature, minlength=len(orders))
        self.last_yes = columns[self.feature, orders[self.feature, self.at - 1]]
        self.yes = np.hstack(yes)  # (classes, cuts)

    def links(self) -> Iterator[Link]:
        rows, majority = self.orders.shape[1], int(np.argmax(self.total))
        fewest = self.total[majority] - REACH
        while len(self.at) and fewest <= self.total[majority] and max(self.total) < sum(self.total) >= FEWEST_ROWS:
            checkpoint()
            best = self._best_cut()
            if best is None:
                if self.outlined:
                    return
                # Nothing gains, so the lowest cut of the first feature is asked.
                f = next(f for f, values in enumerate(self.values) if values[0] < values[-1])
                lowest = next(i for i in range(self.low[f], rows) if self.orders.item(f, i) not in self.gone)
                at = int(self.values[f].searchsorted(self.values[f][lowest], "right"))
            else:
                f, at = self.feature.item(best), self.at.item(best)
            if (self.outlined and REACH < at <= rows - REACH) or not (link := self._link(f, at)):
                return
            yield link
            in_the_middle = (
                low <= self.columns.item(g, row) <= high for g, low, high in self.outlined for row in link.parted
            )
            if len(link.parted) > REACH or any(in_the_middle):
                return
            (self.low if link.yes else self.high)[f] = at
            self.gone.update(link.parted)
            for row in link.parted:
                self._count_out(row)

    def _link(self, f: int, at: int) -> Link | None:
        """The cut before a place in one feature's order. None if a side is empty."""
        yes, no = self.orders[f, self.low[f] : at], self.orders[f, at : self.high[f]]
        is_yes = len(yes) <= len(no)
        near, far = (yes, no) if is_yes else (no[::-1], yes[::-1])
        parted = [row for row in near.tolist() if row not in self.gone]
        beyond = next((row for row in far if row not in self.gone), None)
        if not parted or beyond is None:
            return None
        return Link(parted, f, is_yes, beyond)

    def _count_out(self, row: int) -> None:
        label = self.y.item(row)
        self.yes[label] -= self.columns[:, row].repeat(self.each) <= self.last_yes
        self.total[label] -= 1

    def _best_cut(self) -> int | None:
        """None if no cut gains anything."""
        total = np.array(self.total, np.int32)
        sides = np.stack([self.yes, total[:, None] - self.yes], axis=1, dtype=float)
        gains = gain(impurity(total, self.criterion), sides, self.criterion)
        return int(first_best(gains)) if gains.max() > TIE else None


def _on_the_outline(lead: Ints) -> Bools:
    """Gain is convex in a side's class counts, so it peaks where one class's lead is a record, from either end.

    Rows that leave from beyond these cuts shift every lead alike, and the records stay where they are.
    """
    record = np.zeros(len(lead), bool)
    for way in (slice(None), slice(None, None, -1)):
        for signed in (lead[way], -lead[way]):
            record[way] |= np.diff(np.maximum.accumulate(signed), prepend=signed[0] - 1) > 0
    return record
