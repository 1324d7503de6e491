"""Target rows placed among the classes, by the votes of their nearest source rows. No target label
is used.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .._core import UNLABELLED, Progress, ShiftlensError, Update, row_blocks
from .._numerics import smallest, squared_gaps

VOTERS = 10
MOST_CORNERS = 12
MOST_VOTERS = 4000
_SHARPNESS = 3
"""Shares are raised to this power, or every doubtful row would fall in the middle."""
_PILE = 0.09
"""The radius of the disc that the surest rows of a class are spread over."""


@dataclass(frozen=True, eq=False)
class Votes:
    """Each row's leading classes, as columns of the map, and their ``shares``, the largest first."""

    columns: np.ndarray
    shares: np.ndarray
    margin: np.ndarray
    """With two classes: how far it leans to the second."""
    distance: np.ndarray
    """To its nearest source row."""


def nearest_votes(
    rows: np.ndarray, voters: np.ndarray, columns: np.ndarray, progress: Progress, *, own: bool = False
) -> Votes:
    """A nearer voter counts for more. With ``own``, the rows are the voters, and none votes for itself."""
    count, centre = max(1, min(VOTERS, len(voters) - own)), voters.mean(0)
    voters, classes = (voters - centre).astype(np.float32), int(columns.max()) + 1
    parts = []
    for block in row_blocks(len(rows), max(len(voters), rows.shape[1]), 1 << 20):
        progress(Update("Placing rows among the classes", block.start, len(rows)))
        X = (rows[block] - centre).astype(np.float32)
        gaps = squared_gaps(X, voters)
        if own and len(voters) > 1:
            np.fill_diagonal(gaps[:, block], np.inf)
        who, near = smallest(gaps, count)
        first, last = near.min(1, keepdims=True), near.max(1, keepdims=True)
        weights = 1.25 - (near - first) / np.where(last > first, last - first, 1)
        tally = np.zeros((len(X), classes), np.float32)
        np.add.at(tally, (np.arange(len(X))[:, None], columns[who]), weights)
        margin = np.zeros(len(X))
        if classes == 2:
            sides = (smallest(gaps[:, columns == side], VOTERS // 2)[1] for side in (0, 1))
            to_first, to_second = (np.sqrt(side).mean(1) for side in sides)
            margin = (to_first - to_second) / (to_first + to_second + 1e-30)
        parts.append((*_leading(tally), margin, np.sqrt(first[:, 0])))
    return Votes(*map(np.concatenate, zip(*parts, strict=True)))


def _leading(tally: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    columns = np.argsort(-tally, axis=1, kind="stable")[:, :VOTERS]
    shares = np.take_along_axis(tally, columns, 1) ** _SHARPNESS
    return columns, shares / shares.sum(1, keepdims=True)


@dataclass(frozen=True, eq=False)
class ClassMap:
    """Where each class stands: at the ends of a strip, the corners of a polygon, or the cells of a grid."""

    classes: np.ndarray
    """The code of each column."""
    places: np.ndarray
    voters: np.ndarray
    """Indices into all the sources' rows."""
    voter_columns: np.ndarray

    @classmethod
    def of(
        cls, sources: Sequence[np.ndarray], source_codes: Sequence[np.ndarray], progress: Progress
    ) -> "ClassMap":
        """Classes that are taken for each other become neighbours, so that a doubtful row stays near both."""
        codes = np.concatenate(source_codes)
        voters = np.flatnonzero(codes != UNLABELLED)
        classes, firsts = np.unique(codes[voters], return_index=True)
        if len(classes) < 2:
            raise ShiftlensError("The class map needs source labels of two classes. Choose another view.")
        if len(voters) > MOST_VOTERS:
            voters = np.union1d(
                voters[firsts], np.random.default_rng(0).choice(voters, MOST_VOTERS, replace=False)
            )
        columns = np.searchsorted(classes, codes[voters])
        if len(classes) == 2:
            return cls(classes, np.array([[-1.0, 0], [1, 0]]), voters, columns)
        rows = stacked_rows(sources, voters)
        votes, confused = (
            nearest_votes(rows, rows, columns, progress, own=True),
            np.zeros((len(classes),) * 2),
        )
        np.add.at(confused, (columns[:, None], votes.columns), votes.shares ** (1 / _SHARPNESS))
        confused /= confused.sum(1, keepdims=True)
        confused = (confused + confused.T) * (1 - np.eye(len(classes)))
        return cls(classes, (_polygon if len(classes) <= MOST_CORNERS else _grid)(confused), voters, columns)

    def votes(self, sources: Sequence[np.ndarray], target: np.ndarray, progress: Progress) -> Votes:
        return nearest_votes(target, stacked_rows(sources, self.voters), self.voter_columns, progress)

    def opinions(self, classes: np.ndarray, scores: np.ndarray, distance: np.ndarray) -> Votes:
        """A classifier's ``scores`` for ``classes``, in place of votes."""
        own = scores[:, np.isin(classes, self.classes)]
        if own.min() < 0 or not np.allclose(scores.sum(1), 1):
            own = np.exp((own - own.max(1, keepdims=True)) / (float(own.std(1).mean()) or 1.0))
        tally = np.full((len(scores), len(self.classes)), 1e-9)
        tally[:, np.isin(self.classes, classes)] += own
        tally /= tally.sum(1, keepdims=True)
        return Votes(*_leading(tally), tally[:, -1] - tally[:, 0], distance)

    def place(self, votes: Votes) -> np.ndarray:
        if len(self.classes) == 2:
            lean = np.tanh(votes.margin / (1.5 * np.sqrt(np.mean(votes.margin**2)) or 1.0))
            low, middle, high = np.percentile(votes.distance, [10, 50, 90])
            return np.column_stack([lean, np.tanh((votes.distance - middle) / (1.2 * (high - low) or 1.0))])
        home = self.places[votes.columns[:, 0]]
        pull = np.einsum("ij,ijk->ik", votes.shares, self.places[votes.columns] - home[:, None])
        sure = votes.shares[:, :1]
        # Rows of equal votes would hide each other, so each has a fixed offset, as in a sunflower's seeds.
        turns = np.arange(len(home))
        disc = np.sqrt(turns * 0.7548777 % 1)[:, None] * _circle(turns * 0.5698403)
        if len(self.classes) <= MOST_CORNERS:
            return home + pull + _PILE * disc * sure**2
        away = pull / np.linalg.norm(pull, axis=1, keepdims=True).clip(1e-9)
        return home + 0.2 * disc + 0.3 * (1 - sure) * away  # it stays in its cell


def stacked_rows(parts: Sequence[np.ndarray], rows: np.ndarray) -> np.ndarray:
    """``np.concatenate(parts)[rows]`` for rising ``rows``, without copying the rest."""
    starts = np.cumsum([0, *map(len, parts)])
    return np.concatenate(
        [X[rows[(rows >= a) & (rows < a + len(X))] - a] for X, a in zip(parts, starts, strict=False)]
    )


def _circle(turns: np.ndarray) -> np.ndarray:
    """Clockwise from the top."""
    return np.column_stack([np.sin(2 * np.pi * turns), np.cos(2 * np.pi * turns)])


def _polygon(confused: np.ndarray) -> np.ndarray:
    """Pairs of corners are swapped for as long as that shortens the way between confused classes."""
    places = _circle(np.arange(len(confused)) / len(confused))

    def cost(order: np.ndarray) -> float:
        return float(np.sum(confused * np.linalg.norm(places[order][:, None] - places[order], axis=2)))

    order, improved = np.arange(len(confused)), True
    while improved:
        improved = False
        for pair in map(list, itertools.combinations(range(len(order)), 2)):
            swapped = order.copy()
            swapped[pair] = order[pair[::-1]]
            if cost(swapped) < cost(order) - 1e-9:
                order, improved = swapped, True
    return places[order]


def _grid(confused: np.ndarray) -> np.ndarray:
    """Each class takes the free cell nearest to its place in a spectral layout of the confusions."""
    from scipy.optimize import linear_sum_assignment  # slow to import

    count, side = len(confused), int(np.ceil(np.sqrt(len(confused))))
    cells = np.column_stack([np.arange(count) % side, -(np.arange(count) // side)]).astype(float)
    if not confused.any():
        return cells
    links = confused + confused.mean() / 10  # so that the graph is connected
    wanted = np.linalg.eigh(np.diag(links.sum(1)) - links)[1][:, 1:3].argsort(0).argsort(0) / count
    wanted = cells.min(0) + wanted * np.ptp(cells, axis=0)
    return cells[linear_sum_assignment(((wanted[:, None] - cells) ** 2).sum(2))[1]]
