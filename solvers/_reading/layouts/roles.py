"""Which columns of a table are ids, which holds the labels and which the domains."""

import re
from collections.abc import Sequence

import numpy as np

from ..._core import folded
from ..options import LabelUnclear
from ..table import Table
from ..vocabulary import (
    column_label_rank,
    is_domain_column,
    is_unnamed,
    names_id,
    names_rows,
    names_serial,
    side,
)
from .label_shapes import (
    group_alike,
    is_class_codes,
    is_class_text,
    is_date,
    is_even,
    is_grouped,
    is_whole,
    peers_of,
    repeats,
    stands_out,
)

MOST_DOMAINS = 100
_TOO_FEW_TO_REPEAT = 6
_FEWEST_WAVELENGTHS = 20

_MOST_LEVELS = 10
_CODE = re.compile(r"[^\W\d_][\w ./#-]*\d[\w./-]*|\d+[-/ ]?[A-Z]{1,2}\d*|\d+([-/]\d+)+")
NO_VALUE = re.compile(r"(?i)none|missing|unknown|[-–—.*]+|#[a-z/0_]+[!?]?")
"""Words that mark a gap among numbers, though among words they could be a class."""


def is_text(table: Table, column: int) -> bool:
    """Whether a column has more words than numbers."""
    words = table.words(column)
    if not words.any():
        return False
    numbers = np.count_nonzero(~np.isnan(table.column(column)))
    if not numbers:
        return True
    return sum(not NO_VALUE.fullmatch(cell) for cell in table.texts[column][words]) > int(numbers)


def holds_codes(table: Table, column: int) -> bool:
    """Whether whole numbers stand among codes such as QX 2229, or among a few levels such as "3+"."""
    words, numbers = table.words(column), table.column(column)
    if not words.any() or not is_whole(numbers):
        return False
    cells = [cell for cell in table.texts[column][words] if not NO_VALUE.fullmatch(cell)]
    codes = sum(bool(_CODE.fullmatch(cell)) for cell in cells)
    if codes >= max(2, 0.01 * len(table), len(cells) / 2):
        return True
    levels = len(set(cells)) + len(np.unique(numbers[~words]))
    return levels <= _MOST_LEVELS and len(cells) >= max(3, 0.05 * len(table), 2 * len(set(cells)))


def is_in_order(numbers: np.ndarray) -> bool:
    """Whether enough rows to show it never fall, or never rise."""
    steps = np.diff(numbers.astype(float))
    return len(numbers) >= 10 and bool((steps >= 0).all() or (steps <= 0).all())


def is_serial(table: Table, column: int) -> bool:
    """Whether a column gives each row a number of its own: by its name, or by counting them in turn."""
    name, numbers = table.name(column), table.column(column)
    if len(table) <= _TOO_FEW_TO_REPEAT or not is_whole(numbers[:20]):
        return False
    if len(table) >= 12 and np.all(np.diff(numbers[:20]) == 1) and np.all(np.diff(numbers) == 1):
        return True
    if (
        not names_serial(name)
        or not is_whole(numbers)
        or len(set(cells := table.strings(column))) < 0.95 * len(table)
    ):
        return False
    is_dense = np.nanmax(numbers) - np.nanmin(numbers) < 10 * len(table)
    # A "Reynolds number" is new in each row too, but has no order and comes in all sizes.
    return (
        not name.lower().endswith("number")
        or is_dense
        or is_in_order(numbers)
        or len(set(map(len, cells))) == 1
    )


def is_empty(table: Table, column: int) -> bool:
    return bool(np.isnan(table.column(column)).all() and not table.words(column).any())


def is_stray(table: Table, column: int) -> bool:
    """Whether this is a cell or two, jotted beside a table with a header."""
    has_no_name = table.names is not None and not any(table.names[column:])
    return has_no_name and len(table) >= 10 and int(np.count_nonzero(~np.isnan(table.column(column)))) <= 2


def names_each_row(table: Table, column: int) -> bool:
    """Whether a column has a new word, or the next number, in every row. Such a column is no label."""
    if len(table) <= _TOO_FEW_TO_REPEAT:
        return False
    if is_text(table, column):
        cells = table.texts[column]
        return all(len(set(part.tolist()) - {None}) == len(part) for part in (cells[:1000], cells))
    numbers = table.column(column)
    is_count = is_whole(numbers) and np.ptp(numbers) == len(table) - 1
    return bool(is_count and len(np.unique(numbers)) == len(table))


def is_id(table: Table, column: int, others: Sequence[int]) -> bool:
    """Whether a column of numbers only identifies the rows. ``others`` are the other numeric columns."""
    name = table.names[column] if table.names else None
    is_so_named = name is not None and (names_id(name) or (is_unnamed(name) and (name != "" or column == 0)))
    if not (is_so_named or column == 0 or (name and names_rows(name))):
        return False
    numbers = table.numbers[:, column].astype(float)
    if is_so_named or not is_whole(numbers):
        return is_so_named and is_whole(numbers)
    distinct = len(set(table.strings(column)) if table.spelled(column) else np.unique(numbers))
    if name and names_rows(name):
        return distinct == len(table)
    peers = peers_of(table, list(others))
    among_fractions = bool(peers) and not any(map(is_whole, peers))
    if distinct == len(table) and numbers[0] in (0, 1) and np.all(np.diff(numbers) == 1):
        return len(table) >= 10 or (len(table) >= 3 and name is None and among_fractions)
    if name is not None or len(table) < 20 or distinct < 0.9 * len(table) or not peers:
        return False
    is_shuffled_count = distinct == len(table) and numbers.min() in (0, 1) and np.ptp(numbers) == distinct - 1
    dwarfs_the_rest = np.median(numbers) > max(1e5, 100 * max(np.median(np.abs(peer)) for peer in peers))
    return bool(is_shuffled_count or dwarfs_the_rest)


def domain_column(table: Table, columns: Sequence[int]) -> int | None:
    """A column called "domain", or one that says "source" and "target"."""
    for at in columns:
        is_so_named = table.names is not None and is_domain_column(table.names[at])
        if is_so_named or at in table.texts:
            cells = table.values(at) if is_so_named else table.texts[at]
            values = set(cells[:: len(table) // 20_000 + 1].tolist())
            if is_so_named and len(values) <= MOST_DOMAINS and repeats(len(values), len(table)):
                return at
            if len(values) == 2 and {len(word or "") > 1 and side(word) for word in values} == {
                "source",
                "target",
            }:
                return at
    return None


def ask_for_label(table: Table, columns: Sequence[int]) -> LabelUnclear:
    answers = {table.name(at): table.name(at) if table.names else at + 1 for at in columns}
    described = " or ".join(table.describe(at) for at in columns)
    return LabelUnclear(
        f"The labels of {table.owner} could be {described}.", "label", answers | {"No labels": False}
    )


def named_label(table: Table, columns: Sequence[int]) -> int | None:
    """The column whose name says most surely that it holds the labels."""
    if table.names is None:
        return None
    ranks = {at: rank for at in columns if (rank := column_label_rank(table.names[at])) is not None}
    has_x = any(folded(name) == "x" for name in table.names)
    for at in list(ranks):
        # A y may be a coordinate, and a "category" or "target" of fractions is no class.
        is_doubtful = ranks[at] > 1 or folded(table.names[at]) == "y"
        if is_doubtful and not is_text(table, at):
            numbers = table.column(at)
            if not (is_class_codes(numbers) if has_x else is_whole(numbers)):
                del ranks[at]
    if not ranks:
        return None
    surest = [at for at in ranks if ranks[at] == min(ranks.values())]
    best = min(surest, key=lambda at: (is_empty(table, at), len(table.name(at))))
    rivals = [
        at for at in surest if at != best and not is_empty(table, at) and not same_classes(table, at, best)
    ]
    if rivals:
        raise ask_for_label(table, sorted([best, *rivals]))
    return best


def same_classes(table: Table, one: int, other: int) -> bool:
    return group_alike(table.strings(one), table.strings(other))


def guessed_label(table: Table, texts: Sequence[int], numeric: Sequence[int]) -> int | None:
    """The column that looks like labels: repeated words, or class codes in the first or last place."""
    edges = {min([*texts, *numeric], default=0), max([*texts, *numeric], default=0)}
    worded = [at for at in texts if is_class_text(table.texts[at])]
    if len(table) <= _TOO_FEW_TO_REPEAT and texts and texts[-1] > max(numeric, default=0) and not worded:
        worded = [] if is_date(table.strings(texts[-1])[0]) else [texts[-1]]
    varied = [at for at in worded if len(set(table.texts[at][:: len(table) // 20_000 + 1].tolist())) > 1]
    worded = varied or (worded if table.names is None else [])
    edges |= {min([*worded, *numeric], default=0), max([*worded, *numeric], default=0)}
    coded = [at for at in sorted(edges) if at in numeric and _looks_coded(table, at, numeric)]
    outer = [at for at in worded if at in edges]
    if outer and outer[-1] > max(numeric, default=-1):  # words after all the numbers are the usual layout
        coded = []
    candidates = sorted([*outer, *coded]) or worded
    if len(candidates) == 2 and same_classes(table, *candidates):
        return outer[0] if outer else candidates[0]
    if len(coded) == 2:
        if table.names is not None and not any(is_grouped(table.numbers[:, at]) for at in coded):
            return coded[1]  # named tables put the outcome last, and often a yes or no first
        for is_surer in (is_grouped, is_even):
            surer = [at for at in coded if is_surer(table.numbers[:, at])]
            if len(surer) == 1:
                return surer[0]
    if len(candidates) > 1:
        raise ask_for_label(table, candidates)
    return candidates[0] if candidates else _quantity(table, numeric)


def _quantity(table: Table, numeric: Sequence[int]) -> int | None:
    """A number to predict: the one word among wavelengths."""
    if table.names is None or len(numeric) < 2:
        return None
    names = {at: folded(table.names[at]) for at in numeric}
    worded = [at for at, name in names.items() if not re.fullmatch(r"[\d.,]+ ?(nm|cm-1)?", name)]
    is_lone = (
        len(worded) == 1 and len(numeric) > _FEWEST_WAVELENGTHS and worded[0] in (numeric[0], numeric[-1])
    )
    return worded[0] if is_lone and not is_unnamed(table.names[worded[0]]) else None


def _looks_coded(table: Table, column: int, numeric: Sequence[int]) -> bool:
    numbers = table.numbers[:, column]
    if len(numeric) < 2 or not is_whole(numbers[:100]) or not is_whole(numbers):
        return False
    others = [at for at in numeric if at != column]
    peers = peers_of(table, others)
    whole = float(np.mean([is_whole(peer) for peer in peers])) if peers else 1.0
    if whole == 0:  # the only whole numbers among many fractions need not count from 1, nor repeat often
        distinct = len(np.unique(numbers))
        is_loosely_coded = len(peers) >= 20 or (table.names is None and distinct <= min(20, len(table) / 5))
        if 1 < distinct < len(table) and is_loosely_coded:
            return True
    if not is_class_codes(numbers):
        return False
    if _stem(table, column) and _stem(table, column) == _stem(table, others[len(others) // 2]):
        is_plainly_labels = whole == 0 and column > others[-1]  # though it is named as one of a series
        return is_plainly_labels or (is_grouped(numbers) and stands_out(numbers, peers))
    if column > others[0]:
        is_among_fractions = whole < 0.9
    else:  # a first column of whole numbers is often a plain feature, such as an age
        is_among_fractions = whole == 0 or (
            whole <= 0.5 and (table.names is None or len(np.unique(numbers)) <= 10)
        )
    return is_among_fractions or _breaks_series(table, column, others) or stands_out(numbers, peers)


def _stem(table: Table, column: int) -> str:
    """ "pixel" for "pixel17"; empty for a name that is only a number, or has none."""
    name = table.names[column] if table.names else ""
    return re.sub(r"\d+", "", name) if re.search(r"\d", name) else ""


def _breaks_series(table: Table, column: int, others: Sequence[int]) -> bool:
    """Whether this is the "digit" beside pixel0, pixel1 and so on."""
    if table.names is None or len(others) < 3 or re.search(r"\d", table.names[column]):
        return False
    return all(re.search(r"\d", table.names[at]) for at in others)
