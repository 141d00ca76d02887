"""Following a chain: a long line of questions, each of which parts a few rows from all the rest.

Misclassification grows such chains on any noisy data, and every criterion does on alternating labels. Scoring every
cut at every link would take rows² steps. But few cuts can win before `REACH` more rows have left, and a link need
only update the counts of those.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from boundary_lab.ml.arrays import Bools, Floats, Ints
from boundary_lab.ml.cancellation import checked, checkpoint
from boundary_lab.ml.fast.splits import TreeRules
from boundary_lab.ml.impurity import TIE, Criterion, first_best, gain, impurity

REACH = 96
FEWEST_ROWS = 16  # smaller nodes are quicker to grow together
MOST_COUNTS = 200_000  # contending cuts times classes. With more, little is saved


class Link(NamedTuple):
    feature: int
    parted: list[int]  # the rows that leave the chain
    yes: bool  # their answer
    below: float  # the values on either side of the cut
    above: float


def can_follow(rules: TreeRules, n_classes: int) -> bool:
    """Whether the rules only ask for the largest gain between two neighbouring values."""
    plain = rules.thresholds in ("midpoints", "observed") and rules.rank == "gain" and rules.min_leaf == 1
    unstopped = rules.min_gain == 0 and rules.purity == 1 and rules.min_split <= FEWEST_ROWS
    return plain and unstopped and (rules.criterion == "error" or n_classes == 2)


def follow(columns: Floats, y: Ints, orders: Ints, criterion: Criterion) -> Iterator[Link]:
    """A node's best question, then that of its larger side, and so on. `orders` is (features, the node's rows)."""
    stays = np.ones(len(y), bool)
    while orders.shape[1] >= FEWEST_ROWS:
        links = list(_Stretch(columns, y, orders, criterion).links())
        yield from links
        if len(links) < (1 if criterion == "error" else 2):  # choosing the contenders costs as much as a link
            return
        stays[[row for link in links for row in link.parted]] = False
        orders = orders[stays.take(orders)].reshape(len(orders), -1)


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
            if criterion == "error":
                contends &= _near_a_new_majority(running, total)
            elif (middle := REACH + np.flatnonzero(contends[REACH:-REACH])).size > REACH:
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
                if self.criterion == "error" and (run := self._run(f, majority, self.total[majority] - fewest)):
                    yield from run
                    continue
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
                self._count([row], -1)

    def _link(self, f: int, at: int) -> Link | None:
        """The cut before a place in one feature's order. None if a side is empty."""
        yes, no = self.orders[f, self.low[f] : at], self.orders[f, at : self.high[f]]
        is_yes = len(yes) <= len(no)
        near, far = (yes, no) if is_yes else (no[::-1], yes[::-1])
        parted = [row for row in near.tolist() if row not in self.gone]
        beyond = next((row for row in far if row not in self.gone), None)
        if not parted or beyond is None:
            return None
        gap = self.columns.item(f, parted[-1]), self.columns.item(f, beyond)
        return Link(f, parted, is_yes, *(gap if is_yes else gap[::-1]))

    def _run(self, f: int, majority: int, most: int) -> list[Link]:
        """The links that part the majority's lowest rows, value by value, while misclassification cannot fall.

        Such rows only narrow the majority's leads. So if no cut gains before the last of these links, none did earlier.
        """
        ahead = slice(self.low[f], self.low[f] + min(most, sum(self.total) - FEWEST_ROWS) + 1)
        links: list[Link] = []
        group: list[int] = []
        value = -np.inf
        for row, above in zip(self.orders[f, ahead].tolist(), self.values[f][ahead].tolist(), strict=True):
            if row not in self.gone:
                if group and above > value:
                    links.append(Link(f, group, True, value, above))
                    group = []
                if self.y.item(row) != majority:
                    break
                group.append(row)
                value = above
        while len(links) > 1 and max(self.total) == self.total[majority]:
            early = [row for link in links[:-1] for row in link.parted]
            self._count(early, -1)
            if self._best_cut() is None and max(self.total) == self.total[majority]:
                self._count(links[-1].parted, -1)
                self.gone.update(early, links[-1].parted)
                self.low[f] = int(self.values[f].searchsorted(links[-1].above))
                return links
            self._count(early, 1)
            del links[len(links) // 2 :]
        return []

    def _count(self, rows: list[int], sign: int) -> None:
        """Count rows of one class in, or out."""
        label, spots = self.y.item(rows[0]), self.columns.take(rows, axis=1).T
        answers = spots.repeat(self.each, axis=1) <= self.last_yes
        change = answers[0] if len(rows) == 1 else np.add.reduce(answers, dtype=np.int32)
        (np.add if sign > 0 else np.subtract)(self.yes[label], change, out=self.yes[label])
        self.total[label] += sign * len(rows)

    def _best_cut(self) -> int | None:
        """None if no cut gains anything."""
        total = np.array(self.total, np.int32)
        no = total[:, None] - self.yes
        if self.criterion == "error":  # the gain, in whole rows, is how many more the two sides get right
            right = np.maximum.reduce(self.yes) + np.maximum.reduce(no)
            best = int(right.argmax())
            return best if right.item(best) > max(self.total) else None
        gains = gain(impurity(total, self.criterion), np.stack([self.yes, no], axis=1, dtype=float), self.criterion)
        return int(first_best(gains)) if gains.max() > TIE else None


def _near_a_new_majority(running: Ints, total: Ints) -> Bools:
    """A cut lowers misclassification only if a side has another majority. Each row that leaves narrows a lead by 1."""
    majority, others = total.argmax(), np.arange(len(total)) != total.argmax()
    lead = running[majority] - running[others]
    most = (total[majority] - total[others] - REACH).astype(np.int32)
    return np.asarray(((lead < REACH) | (lead > most[:, None])).any(axis=0))


def _on_the_outline(lead: Ints) -> Bools:
    """Gain is convex in a side's class counts, so it peaks where one class's lead is a record, from either end.

    Rows that leave from beyond these cuts shift every lead alike, and the records stay where they are.
    """
    record = np.zeros(len(lead), bool)
    for way in (slice(None), slice(None, None, -1)):
        for signed in (lead[way], -lead[way]):
            record[way] |= np.diff(np.maximum.accumulate(signed), prepend=signed[0] - 1) > 0
    return record
