"""k-means by Lloyd's algorithm: assign each row to its nearest centre, move each centre to its rows' mean.

`cells` is (columns, rows), in the memory order that `empty_cells` gives, and is roughly centred on zero.
Centres are (K, columns). Labels count from 0.
"""

from dataclasses import dataclass

import numpy as np

from ml_explorer.common import progress
from ml_explorer.common.arrays import NO_ROWS, Floats, Ints, generator, spread
from ml_explorer.common.lazy import cached_property
from ml_explorer.maths.track import Track

MOST_ITERATIONS = 1000
TIE = 1e-10  # squared distances that differ by less than this share are equal, and the first centre wins
_DOUBT = 1e-9  # of |x|² + |c|²: a distance found as |x|² − 2x·c + |c|² is not trusted any finer
_BLOCK_CELLS = 1 << 16  # so that a block's distances stay in the processor's cache
_MANY_COLUMNS = 24
_ROWS_THAT_JUDGE = 2500  # between the candidates for a starting centre


@dataclass(frozen=True, eq=False)
class Change:
    """The rows that one step gave to another cluster."""

    rows: Ints
    labels: Ints


_NO_CHANGE = Change(NO_ROWS, NO_ROWS)


@dataclass(frozen=True, eq=False)
class Clustering(Track):
    """A whole run. Step 0 is the start, odd steps assign and even steps move; the last one assigns.

    A cost is the mean squared distance from a row to its centre; at step 0, to the nearest one.
    """

    centres: Floats  # (iterations, K, columns): those that each assignment used
    first_labels: Ints
    labels: Ints  # at the end
    changes: tuple[Change, ...]  # one for each step; a move has one only where it refilled an empty cluster
    settled: bool  # the last assignment changed nothing

    @property
    def iterations(self) -> int:
        """The number of assignments."""
        return len(self.centres)

    @property
    def cost(self) -> float:
        return float(self.costs[-1])

    @cached_property
    def refills(self) -> int:
        return sum(len(change.rows) for change in self.changes[::2])

    def centres_at(self, step: int) -> Floats:
        centres: Floats = self.centres[step // 2]
        return centres

    def labels_at(self, step: int) -> Ints:
        if step >= self.last_step:
            return self.labels
        labels = self.first_labels.copy()
        for change in self.changes[: step + 1]:
            labels[change.rows] = change.labels
        return labels


def empty_cells(columns: int, rows: int) -> Floats:
    """Few columns are summed quickest if each lies together. Long rows are picked quickest if each does."""
    return np.empty((columns, rows), order="C" if columns < _MANY_COLUMNS else "F")


def picked(cells: Floats, rows: Ints) -> Floats:
    """These rows, in the same memory order."""
    return cells.take(rows, axis=1) if cells.flags.c_contiguous else cells.T.take(rows, axis=0).T


def _squared_lengths(cells: Floats) -> Floats:
    lengths: Floats = np.einsum("ij,ij->j", cells, cells)
    return lengths


def _blocks(count: int, cells_each: int) -> list[slice]:
    size = max(_BLOCK_CELLS // cells_each, 64)
    return [slice(first, first + size) for first in range(0, count, size)]


def _own_distances(cells: Floats, centres: Floats, labels: Ints) -> Floats:
    """Squared, from each row to its own centre."""
    distances = np.empty(len(labels))
    middles = empty_cells(*centres.T.shape)
    middles[:] = centres.T
    for span in _blocks(len(labels), len(cells)):
        distances[span] = _squared_lengths(cells[:, span] - picked(middles, labels[span]))
    return distances


def _nearest(cells: Floats, lengths: Floats, centres: Floats) -> tuple[Ints, Floats]:
    """Each row's nearest centre, and at least how much farther the next nearest is."""
    count = len(lengths)
    sizes = _squared_lengths(centres.T)
    scores = (-2 * centres) @ cells
    scores += sizes[:, None]  # the squared distances, less the row's own squared length
    best = scores.min(axis=0)
    # Much quicker than argmin down so short an axis. A tie gives nonsense, which is put right below.
    labels = (np.arange(len(centres), dtype=np.float32) @ (scores == best).astype(np.float32)).astype(np.intp)
    np.minimum(labels, len(centres) - 1, out=labels)
    scores.ravel()[labels * count + np.arange(count)] = np.inf
    second = scores.min(axis=0)
    doubt = _DOUBT * (lengths + sizes.max())
    best += lengths + doubt
    second += lengths - doubt
    margins = np.sqrt(np.maximum(second, best)) - np.sqrt(best)
    if len(close := np.flatnonzero(margins == 0)):
        distances = np.array([_squared_lengths(cells[:, close] - centre[:, None]) for centre in centres])
        labels[close] = (distances <= distances.min(axis=0) * (1 + TIE)).argmax(axis=0)
    return labels, margins


def _sums(cells: Floats, labels: Ints, count: int) -> Floats:
    """(count, columns): the total of each cluster's rows."""
    sums = np.zeros((count, len(cells)))
    clusters = np.arange(count)[:, None]
    for span in _blocks(len(labels), max(count, len(cells))):
        sums += (labels[span] == clusters).astype(np.float64) @ cells[:, span].T
    return sums


class _Members:
    """Which rows each cluster has.

    A row cannot change cluster until the centres have travelled as far as its margin, so most rows are
    not looked at in most iterations. The result is that of looking at them all.
    """

    def __init__(self, cells: Floats, centres: Floats) -> None:
        self._cells = cells
        self._lengths = _squared_lengths(cells)
        self._travelled = 0.0
        self._safe_until = np.zeros(len(self._lengths))
        self.labels = self._look_at(None, centres)
        self.counts = np.bincount(self.labels, minlength=len(centres))
        self.sums = _sums(cells, self.labels, len(centres))

    def _look_at(self, rows: Ints | None, centres: Floats) -> Ints:
        """The nearest centres of these rows, or of all."""
        labels = np.empty(len(self._lengths if rows is None else rows), np.intp)
        for span in _blocks(len(labels), max(len(centres), 4)):
            which = span if rows is None else rows[span]
            cells = self._cells[:, span] if rows is None else picked(self._cells, rows[span])
            labels[span], margins = _nearest(cells, self._lengths[which], centres)
            self._safe_until[which] = self._travelled + margins
        return labels

    def _hand_over(self, change: Change, centres: Floats) -> float:
        """Returns the fall in the sum of squared distances."""
        cells = picked(self._cells, change.rows)
        old = self.labels[change.rows]
        count = len(centres)
        self.labels[change.rows] = change.labels
        self.counts += np.bincount(change.labels, minlength=count) - np.bincount(old, minlength=count)
        self.sums += _sums(cells, change.labels, count) - _sums(cells, old, count)
        falls = _own_distances(cells, centres, old) - _own_distances(cells, centres, change.labels)
        return max(float(falls.sum()), 0.0)

    def assign(self, centres: Floats) -> tuple[Change, float]:
        """What changed, and the fall in the sum of squared distances."""
        rows = np.flatnonzero(self._safe_until <= self._travelled)
        if 2 * len(rows) > len(self.labels):  # picking them out would cost more than it saves
            labels = self._look_at(None, centres)
            rows = np.flatnonzero(labels != self.labels)
            change = Change(rows, labels[rows])
        else:
            labels = self._look_at(rows, centres)
            differ = labels != self.labels[rows]
            change = Change(rows[differ], labels[differ])
        return change, self._hand_over(change, centres) if len(change.rows) else 0.0

    def _refill(self, centres: Floats) -> tuple[Change, float]:
        """Each empty cluster takes the row farthest from its centre, and `centres` is changed to suit."""
        distances = _own_distances(self._cells, centres, self.labels)
        rows = []
        fall = 0.0
        for cluster in np.flatnonzero(self.counts == 0):
            distances[self.counts[self.labels] == 1] = 0  # taking these would only empty another cluster
            row = int(distances.argmax())
            if distances[row] <= (TIE**2) * self._lengths[row]:
                break  # every row lies on its centre
            centres[cluster] = self._cells[:, row]
            fall += self._hand_over(Change(np.array([row]), np.array([cluster])), centres)
            self._safe_until[row] = 0
            rows.append(row)
        taken = np.array(rows, np.intp)
        return Change(taken, self.labels[taken]), fall

    def move(self, centres: Floats) -> tuple[Floats, Change, float]:
        """The new centres, any rows given to empty clusters, and the fall in the sum of squared distances."""
        refilled = centres.copy()
        change, fall = (_NO_CHANGE, 0.0) if self.counts.all() else self._refill(refilled)
        counts = self.counts[:, None]
        means = np.divide(self.sums, counts, out=refilled.copy(), where=counts > 0)
        fall += float(self.counts @ _squared_lengths((means - refilled).T))
        # At worst a row's own centre went straight away from it, and another came straight towards it.
        self._travelled += float(np.sort(np.sqrt(_squared_lengths((means - centres).T)))[-2:].sum())
        return means, change, fall


def lloyd(cells: Floats, start: Floats, most_iterations: int = MOST_ITERATIONS) -> Clustering:
    """Until an assignment changes nothing."""
    members = _Members(cells, start)
    first_labels = members.labels.copy()
    centres = [start]
    changes = [_NO_CHANGE, _NO_CHANGE]
    falls = [0.0]
    settled = False
    while not settled and len(centres) < most_iterations:
        progress.report()
        means, refill, fall_by_moving = members.move(centres[-1])
        change, fall_by_assigning = members.assign(means)
        centres.append(means)
        changes += [refill, change]
        falls += [fall_by_moving, fall_by_assigning]
        settled = not len(change.rows)
    # Counting back from the end adds positive numbers only, so a small final cost keeps its digits.
    last = _own_distances(cells, centres[-1], members.labels).sum()
    costs = np.cumsum([last, *reversed(falls)])[::-1] / len(first_labels)
    steps = np.arange(len(costs))
    return Clustering(steps, costs, np.array(centres), first_labels, members.labels, tuple(changes), settled)


def _distances_to(cells: Floats, lengths: Floats, row: int) -> Floats:
    """Squared, from every row to this one; exactly 0 for its duplicates."""
    distances: Floats = (-2 * cells[:, row]) @ cells
    distances += lengths
    distances += lengths[row]
    close = np.flatnonzero(distances <= _DOUBT * lengths[row])
    distances[close] = _squared_lengths(cells[:, close] - cells[:, [row]])
    return distances


def seeded_rows(cells: Floats, count: int, seed: int, spread_out: bool = True) -> Ints:
    """Different rows to start from: `count` of them, or as many as there are.

    `spread_out` is greedy k-means++: 2 + ln K candidates are drawn, each with a chance in proportion to its
    squared distance from the nearest centre so far, and the one that leaves the least cost is kept.
    Without it every row has the same chance.
    """
    chance = generator("k-means", seed)
    lengths = _squared_lengths(cells)
    judges = spread(len(lengths), _ROWS_THAT_JUDGE)
    judges_cells = cells[:, judges]
    rows = [int(chance.integers(len(lengths)))]
    nearest = np.full(len(lengths), np.inf)
    while len(rows) < count:
        progress.report()
        np.minimum(nearest, _distances_to(cells, lengths, rows[-1]), out=nearest)
        totals = np.cumsum(nearest if spread_out else nearest > 0)
        if not totals[-1]:
            break
        draws = chance.random(2 + int(np.log(count)) if spread_out else 1)
        candidates = np.searchsorted(totals, (1 - draws) * totals[-1])
        distances = lengths[candidates, None] - 2 * cells[:, candidates].T @ judges_cells + lengths[judges]
        rows.append(int(candidates[np.minimum(distances, nearest[judges]).sum(axis=1).argmin()]))
    return np.array(rows)


def region(centres: Floats, cluster: int, corners: Floats) -> Floats:
    """The part of a convex polygon, (corners, 2), that is nearest to one of some centres in the plane."""
    own = centres[cluster].tolist()
    polygon: list[list[float]] = corners.tolist()
    for place, other in enumerate(centres.tolist()):
        if other == own:
            polygon = polygon if place >= cluster else []  # the first of equal centres has it all
            continue
        across, up = other[0] - own[0], other[1] - own[1]
        halfway = (across * (other[0] + own[0]) + up * (other[1] + own[1])) / 2
        beyond = [across * x + up * y - halfway for x, y in polygon]
        kept = []
        for corner, (x, y) in enumerate(polygon):
            last_x, last_y = polygon[corner - 1]
            before = beyond[corner - 1]
            now = beyond[corner]
            if (before > 0) != (now > 0):
                share = before / (before - now)
                kept.append([last_x + share * (x - last_x), last_y + share * (y - last_y)])
            if now <= 0:
                kept.append([x, y])
        polygon = kept
    return np.array(polygon).reshape(-1, 2)
