"""The chains of misclassification, which on noisy data peels a node a row or two at a time.

A cut gains only if some rival class outnumbers the majority on one side of it, and it gains that excess. So, from
each end of each feature, every row of a rival is matched with a row of the majority that comes before it, as a
closing bracket is with an opening one. While all are matched, nothing gains. A row that leaves upsets one match, so
a link costs the same however large its node is.
"""

from collections.abc import Iterable
from itertools import chain, count, product
from struct import pack
from typing import NamedTuple

import numpy as np

from boundary_lab.ml.arrays import Bools, Floats, Ints
from boundary_lab.ml.cancellation import checked, checkpoint
from boundary_lab.ml.fast.choosing import RandomFeatures

# What lies at a place in one end's order. A row of any other class, or one that has left, is 0.
FREE, MATCHED, RIVAL = 1, 2, 3
LEADS = bytes([0, 1, 1, 255]).ljust(256)  # what each adds to the majority's lead, as a signed byte
LINKS_A_BLOCK = 256  # whose features are drawn at once
LONG_SCAN = 48  # from here on, NumPy repays its overhead


class Chain(NamedTuple):
    """A node's best question, then that of one of its sides, and so on."""

    parted: Ints  # the rows that leave, link after link, each link's from the outside in
    sizes: Ints  # how many leave at each link
    feature: Ints
    yes: Ints  # their answer
    beyond: Ints  # the nearest row on the other side of the cut


def peel(columns: Floats, y: Ints, orders: Ints, fewest: int, random: RandomFeatures | None) -> Chain | None:
    """A node's chain, until it has under `fewest` rows, or most leave at once, or it has a new majority."""
    values, rows = columns.take(orders + np.arange(0, columns.size, len(y))[:, None]), orders[0]
    varying = np.flatnonzero(values[:, 0] < values[:, -1])
    if not (features := len(varying)):
        return None
    number = np.empty(len(y), np.intp)
    number[rows] = np.arange(len(rows))
    node = _Node(values[varying], y.take(rows), number.take(orders[varying]))
    every = [list(range(features))] * LINKS_A_BLOCK
    blocks = (random.subsets(features, LINKS_A_BLOCK) if random else every for _ in count())
    found = node.peel(fewest, chain.from_iterable(blocks), bool(random and random.most > 1))
    # `pack` reads a list twice as quickly as NumPy does.
    parted, links = (np.frombuffer(pack(f"{len(numbers)}n", *numbers), np.intp) for numbers in found)
    sizes, end, beyond = links.reshape(-1, 3).T
    return Chain(rows[parted], sizes, varying[end >> 1], ~end & 1, rows[beyond]) if len(links) else None


class _Node:
    """End 2f runs up feature f, and end 2f + 1 down it. Each end has a matching for each rival.

    Python's own numbers and bytes hold the state, since a call to NumPy costs more than a whole link.
    """

    def __init__(self, values: Floats, y: Ints, orders: Ints) -> None:
        total, rows = np.bincount(y), len(y)
        self.y, self.total = y, total.tolist()
        # Of equally large classes, the one that the first feature's low end reaches last is the likeliest to stay so.
        self.majority = y.item(rows - 1 - int(total.take(y[::-1]).argmax()))
        self.rivals = [label for label, some in enumerate(self.total) if some and label != self.majority]
        orders, values = (np.concatenate([part, part[:, ::-1]], 1).reshape(-1, rows) for part in (orders, values))
        is_last = np.ones(orders.shape, bool)
        np.not_equal(values[:, :-1], values[:, 1:], out=is_last[:, :-1])
        ends = is_last.ravel().nonzero()[0] + 1
        past, labels = ends.repeat(ends - np.append(0, ends[:-1])).reshape(-1, rows), y.take(orders)
        if ((labels[:, :-1] != labels[:, 1:]) & ~is_last[:, :-1]).any():
            # Among equal values the majority comes first, so that its lead is never least in their midst.
            orders = orders.take((2 * past + (labels != self.majority)).argsort(None, kind="stable")).reshape(-1, rows)
            labels = y.take(orders)
        starts, places = np.arange(0, orders.size, rows)[:, None], np.empty_like(orders)
        places.ravel()[orders + starts] = np.arange(rows)
        self.orders = [order.data for order in orders]
        self.past = [row.data for row in past - starts]  # for each place, the first with another value
        self.gone, self.first = [False] * rows, [0] * len(orders)  # before `first`, all of an end's rows have left
        matched = [_match(labels == self.majority, labels == rival) for rival in checked(self.rivals)]
        pairs = list(product(range(len(orders)), matched))
        # Each has the state at every place, the place of every row, and its own number.
        self.matchings = [(bytearray(states[end]), places[end].data, i) for i, (end, (states, _)) in enumerate(pairs)]
        self.watching = np.arange(len(pairs)).reshape(len(orders) // 2, -1).tolist()  # each feature's matchings
        self.unmatched = [short[end] for end, (_, short) in pairs]  # may be more than need be, until `_excess` looks

    def peel(self, fewest: int, draws: Iterable[list[int]], several: bool) -> tuple[list[int], list[int]]:
        """The rows that leave, and three numbers a link: how many leave, from which end, and the row beyond them."""
        gone, first, total, unmatched, majority = self.gone, self.first, self.total, self.unmatched, self.majority
        upsets = {rival: self.matchings[i :: len(self.rivals)] for i, rival in enumerate(self.rivals)}
        y, matchings, orders, past = self.y.tolist(), self.matchings, self.orders, self.past
        left, ours, total[majority] = len(gone), total[majority], 0  # from here on, `total` counts the rivals
        parted: list[int] = []
        links: list[int] = []
        for features in draws:
            if left < fewest or ours == left or (2 * ours < left and ours < max(total)):
                break
            if several and not all(map(self._varies, features)):
                break  # and the node draws again, from the features that can split it
            if any(unmatched) and (best := self._best_cut(features)):
                end, stop = best
                order, spot = orders[end], first[end]
            else:  # nothing gains, so the lowest cut of the first feature is asked
                end = 2 * features[0]
                order, spot = orders[end], first[end]
                while gone[order[spot]]:
                    spot += 1
                stop = past[end][spot]
            before = left
            while spot < stop:
                row = order[spot]
                spot += 1
                if gone[row]:
                    continue
                gone[row] = True
                parted.append(row)
                left -= 1
                if y[row] == majority:
                    ours -= 1
                    for states, place, number in matchings:
                        if states[at := place[row]] == MATCHED:
                            if (other := states.rfind(FREE, 0, at)) < 0:
                                unmatched[number] += 1
                            else:
                                states[other] = MATCHED
                        states[at] = 0
                else:
                    total[y[row]] -= 1
                    for states, place, number in upsets[y[row]]:
                        states[at := place[row]] = 0
                        if (other := states.rfind(MATCHED, 0, at)) < 0:
                            unmatched[number] -= 1
                        else:
                            states[other] = FREE
                if not left & 15:
                    checkpoint()
            if not left:  # the feature has ceased to vary
                del parted[-before:]
                break
            while gone[row := order[spot]]:
                spot += 1
            first[end] = spot
            links += before - left, end, row
            if before > 2 * left:
                break
        return parted, links

    def _varies(self, feature: int) -> bool:
        for end in (2 * feature, 2 * feature + 1):
            while self.gone[self.orders[end][self.first[end]]]:
                self.first[end] += 1
        return bool(self.past[end][self.first[end]] + self.first[end - 1] < len(self.gone))

    def _best_cut(self, features: list[int]) -> tuple[int, int] | None:
        """An end, and the place in it before which all rows leave. None if no cut gains."""
        most, best, rivals, rows, unmatched = 0, None, len(self.rivals), len(self.gone), self.unmatched
        for feature in features:
            found, low, high = None, 0, 0
            for number in self.watching[feature]:
                if unmatched[number]:
                    end = number // rivals
                    if cut := self._excess(number, end):
                        stop, far = cut
                        if rivals > 1:
                            low, high = (low, max(high, far)) if end & 1 else (max(low, far), high)
                        offer = -unmatched[number], rows - stop if end & 1 else stop, end, stop
                        found = min(found, offer) if found else offer
            if found:
                loss, _, end, stop = self._score(2 * feature) if low + high >= rows else found
                if -loss > most:
                    most, best = -loss, (end, stop)
        return best

    def _excess(self, number: int, end: int) -> tuple[int, int] | None:
        """Matches all that it can. If a rival is left in excess: the best cut, and the place past which it is not."""
        states, start, free = self.matchings[number][0], self.first[end], []
        far = start - 1
        for _ in range(self.unmatched[number]):
            free.append(far := states.find(FREE, far + 1))
        lead = least = last = 0
        for place in range(start, min(far, start + LONG_SCAN)):
            if state := states[place]:
                lead += -1 if state == RIVAL else 1
            if lead < least or (end & 1 and lead == least):  # the lowest threshold wins a tie
                least, last = lead, place
                if least == -len(free) and not end & 1:
                    break
        else:
            if far > start + LONG_SCAN:
                leads = np.frombuffer(states[start:far].translate(LEADS), np.int8).cumsum(dtype=np.int32)
                last = far - 1 - int(leads[::-1].argmin()) if end & 1 else start + int(leads.argmin())
                least = min(0, leads.item(last - start))
        self.unmatched[number] = -least
        for place in free[: len(free) + least]:
            states[place] = MATCHED
        if not least:
            return None
        while self.gone[self.orders[end][last]]:
            last -= 1
        return self.past[end][last], far

    def _score(self, end: int) -> tuple[int, int, int, int]:
        """Every cut of one feature, for when each side may go to a rival."""
        order = np.asarray(self.orders[end])
        places = np.flatnonzero(~np.array(self.gone).take(order))
        running = (self.y.take(order.take(places)) == np.arange(len(self.total))[:, None]).cumsum(axis=1)
        yes, total = running[:, :-1], running[:, -1:]
        right = yes.max(axis=0) + (total - yes).max(axis=0)
        stops = np.asarray(self.past[end]).take(places[:-1])
        best = (right * (stops <= places[1:])).argmax()
        return int(total.max()) - right.item(best), 0, end, stops.item(best)


def _match(ours: Bools, theirs: Bools) -> tuple[Ints, list[int]]:
    """Each end's states, and its rivals without a match. A row is free if the lead never falls back after it."""
    lead = (ours.view(np.int8) - theirs.view(np.int8)).cumsum(axis=1, dtype=np.int32)
    least = np.minimum.accumulate(lead[:, ::-1], axis=1)[:, ::-1]
    is_free = ours & (lead == least)
    return ours * np.uint8(MATCHED) + theirs * np.uint8(RIVAL) - is_free, np.maximum(-least[:, 0], 0).tolist()
