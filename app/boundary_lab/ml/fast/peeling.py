"""The chains of misclassification, which on noisy data peels a node a row or two at a time.

A cut gains only if some rival class outnumbers the majority on one side of it, and it gains that excess. So, from
each end of each feature, every row of a rival is matched with a row of the majority that comes before it, as a
closing bracket is with an opening one. While all are matched, nothing gains. A row that leaves upsets one match, so
a link costs the same however large its node is.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate, repeat
from typing import NamedTuple

import numpy as np

from boundary_lab.ml.arrays import Floats, Ints
from boundary_lab.ml.cancellation import checked, checkpoint
from boundary_lab.ml.fast.choosing import RandomFeatures

# What lies at a place in one end's order. A row of any other class, or one that has left, is 0.
FREE, MATCHED, RIVAL = 1, 2, 3
LEADS = bytes([0, 1, 1, 255]).ljust(256)  # what each adds to the majority's lead, as a signed byte
LONG_SCAN = 100  # from here on, NumPy repays its overhead


class Chain(NamedTuple):
    """A node's best question, then that of one of its sides, and so on."""

    parted: Ints  # the rows that leave, link after link, each link's from the outside in
    sizes: Ints  # how many leave at each link
    feature: Ints
    yes: Ints  # their answer
    beyond: Ints  # the nearest row on the other side of the cut


def peel(columns: Floats, y: Ints, orders: Ints, fewest: int, random: RandomFeatures | None) -> Chain | None:
    """Ends below `fewest` rows, or if most rows leave at once, or the majority changes. `orders` is (features, rows)."""
    values = np.take_along_axis(columns, orders, axis=1)
    varying, rows = np.flatnonzero(values[:, 0] < values[:, -1]), orders[0]
    if not len(varying):
        return None
    number = np.empty(len(y), np.intp)
    number[rows] = np.arange(len(rows))
    node = _Node(values[varying], y[rows], number[orders[varying]])
    every = range(len(varying))
    parted, links = node.peel(fewest, random.subsets(len(every)) if random else repeat(every), bool(random))
    if not links:
        return None
    sizes, end, beyond = np.array(links).reshape(-1, 3).T
    return Chain(rows[parted], sizes, varying[end // 2], 1 - end % 2, rows[beyond])


class _Node:
    """End 2f runs up feature f, and end 2f + 1 down it. Each end has a matching for each rival."""

    def __init__(self, values: Floats, y: Ints, orders: Ints) -> None:
        self.y, self.total, rows = y, np.bincount(y).tolist(), len(y)
        self.majority = self.total.index(max(self.total))
        self.rivals = [label for label, count in enumerate(self.total) if count and label != self.majority]
        self.gone, self.first = bytearray(rows), [0] * 2 * len(orders)  # before `first`, all of an end's rows have left
        self.orders: list[memoryview] = []
        self.past: list[memoryview] = []  # for each place, the first with another value
        self.matchings: list[tuple[bytearray, memoryview, int]] = []  # states, each row's place, and its own number
        self.unmatched: list[int] = []  # for each matching. It may be more than need be, until `_excess` looks
        places = np.arange(rows)
        for order, ascending in zip(checked(orders), values, strict=True):
            for way in (1, -1):
                new_value = ascending[::way][1:] != ascending[::way][:-1]
                group = np.append(0, new_value.cumsum())
                # Among equal values the majority comes first, so that its lead is never least in their midst.
                ordered = order[::way][(2 * group + (y.take(order[::way]) != self.majority)).argsort(kind="stable")]
                place, labels = np.empty_like(places), y.take(ordered)
                place[ordered] = places
                self.orders.append(ordered.data)
                self.past.append(np.bincount(group).cumsum().take(group).data)
                for rival in self.rivals:
                    self._match(labels == self.majority, labels == rival, place)

    def _match(self, ours: Ints, theirs: Ints, place: Ints) -> None:
        """A row is free if the lead never falls back to what it was before that row."""
        lead = (ours.view(np.int8) - theirs.view(np.int8)).cumsum(dtype=np.int32)
        least = np.minimum.accumulate(lead[::-1])[::-1]
        states = ours * np.uint8(MATCHED) + theirs * np.uint8(RIVAL) - (ours & (lead == least))
        self.matchings.append((bytearray(states), place.data, len(self.matchings)))
        self.unmatched.append(max(0, -least.item(0)))

    def peel(self, fewest: int, draws: Iterator[Sequence[int]], at_random: bool) -> tuple[list[int], list[int]]:
        """The rows that leave, and three numbers a link: how many leave, from which end, and the row beyond them."""
        gone, first, total, unmatched, majority = self.gone, self.first, self.total, self.unmatched, self.majority
        upsets = {rival: self.matchings[i :: len(self.rivals)] for i, rival in enumerate(self.rivals)}
        y, left, matchings, orders, past = self.y.tolist(), len(gone), self.matchings, self.orders, self.past
        parted: list[int] = []
        links: list[int] = []
        for features in checked(draws, 64):
            if left < fewest or total[majority] == left or left > 2 * total[majority] < 2 * max(total):
                break
            if at_random and len(features) > 1 and not all(map(self._varies, features)):
                break  # and the node draws again, from the features that can split it
            if any(unmatched) and (best := self._best_cut(features)):
                end, last = best
            else:  # nothing gains, so the lowest cut of the first feature is asked
                end = 2 * features[0]
                last = first[end]
                while gone[orders[end][last]]:
                    last += 1
            order, stop, size = orders[end], past[end][last], 0
            for row in order[first[end] : stop]:
                if gone[row]:
                    continue
                gone[row], label = 1, y[row]
                parted.append(row)
                total[label] -= 1
                size += 1
                if label == majority:
                    for states, place, number in matchings:
                        at = place[row]
                        if states[at] == MATCHED:
                            if (other := states.rfind(FREE, 0, at)) < 0:
                                unmatched[number] += 1
                            else:
                                states[other] = MATCHED
                        states[at] = 0
                else:
                    for states, place, number in upsets[label]:
                        at = place[row]
                        if (other := states.rfind(MATCHED, 0, at)) < 0:
                            unmatched[number] -= 1
                        else:
                            states[other] = FREE
                        states[at] = 0
                if not size % 256:
                    checkpoint()
            left -= size
            if not left:  # the feature has ceased to vary
                del parted[-size:]
                break
            while gone[order[stop]]:
                stop += 1
            first[end] = stop
            links += size, end, order[stop]
            if size > left:
                break
        return parted, links

    def _varies(self, feature: int) -> bool:
        for end in (2 * feature, 2 * feature + 1):
            while self.gone[self.orders[end][self.first[end]]]:
                self.first[end] += 1
        return bool(self.past[end][self.first[end]] + self.first[end - 1] < len(self.gone))

    def _best_cut(self, features: Sequence[int]) -> tuple[int, int] | None:
        """An end, and a place with the last value that leaves from it. None if no cut gains."""
        most, best, rivals, rows = 0, None, len(self.rivals), len(self.gone)
        for feature in features:
            found, reach = [], [0, 0]
            for number in range(2 * feature * rivals, 2 * (feature + 1) * rivals):
                if self.unmatched[number]:
                    end = number // rivals
                    excess, last, stop = self._excess(number, end)
                    if excess:
                        reach[end % 2] = max(reach[end % 2], stop)
                        past = self.past[end][last]
                        found.append((-excess, rows - past if end % 2 else past, end, last))
            if found:
                loss, _, end, last = self._score(2 * feature) if rivals > 1 and sum(reach) >= rows else min(found)
                if -loss > most:
                    most, best = -loss, (end, last)
        return best

    def _excess(self, number: int, end: int) -> tuple[int, int, int]:
        """By how much a rival can outnumber the majority, up to which place, and the place where it no longer does."""
        states, start, free = self.matchings[number][0], self.first[end], []
        stop = start - 1
        for _ in range(self.unmatched[number]):
            stop = states.find(FREE, stop + 1)
            free.append(stop)
        steps = memoryview(states[start : stop + 1].translate(LEADS)).cast("b")
        way = -1 if end % 2 else 1  # the lowest threshold wins a tie
        if len(steps) < LONG_SCAN:
            leads = list(accumulate(steps))[::way]
            at = leads.index(least := min(leads))
        else:
            many = np.frombuffer(steps, np.int8).cumsum(dtype=np.int32)[::way]
            least = many.item(at := int(many.argmin()))
        excess = self.unmatched[number] = max(0, -least)
        for place in free[: len(free) - excess]:
            states[place] = MATCHED
        last = stop - at if end % 2 else start + at
        while excess and self.gone[self.orders[end][last]]:
            last -= 1
        return excess, last, stop

    def _score(self, end: int) -> tuple[int, int, int, int]:
        """Every cut of one feature, for when each side may go to a rival."""
        order = np.asarray(self.orders[end])
        places = np.flatnonzero(np.frombuffer(self.gone, np.uint8).take(order) == 0)
        yes = (self.y.take(order.take(places[:-1])) == np.arange(len(self.total))[:, None]).cumsum(axis=1)
        right = yes.max(axis=0) + (np.array(self.total)[:, None] - yes).max(axis=0)
        best = (right * (np.asarray(self.past[end]).take(places[:-1]) <= places[1:])).argmax()
        return self.total[self.majority] - right.item(best), 0, end, places.item(best)
