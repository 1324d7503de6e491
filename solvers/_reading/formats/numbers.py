"""Numbers as people and spreadsheets write them."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from ..options import NeedsChoice

BLANKS = frozenset({"", "nan", "-nan", "na", "n/a", "#n/a", "<na>", "null", "?"})
"""In lower case, what stands for no value in any column."""

_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}([, '’]\d{3})+(\.\d*)?"),  # noqa: RUF001
    ",": re.compile(r"[-+]?[1-9]\d{0,2}([. '’]\d{3})+(,\d*)?"),  # noqa: RUF001
}
_NEGATIVE = re.compile(r"\(([\d.,' ]+)\)|([\d.,' ]+)-")
_TRUTH = {"true": 1.0, "false": 0.0}


def tidy(cell: Any) -> str:
    """A cell without padding or invisible marks; empty if it stands for no value."""
    text = str(cell).strip().strip("\0\ufeff\u200b")
    return "" if text.lower() in BLANKS else text


@dataclass(frozen=True)
class Notation:
    decimal: str = "."
    grouped: bool = False
    """Whether the other mark separates thousands, which is safe only once the decimal mark is known."""

    def number(self, cell: Any) -> float:
        """The value of a cell; NaN if it has none."""
        if not isinstance(cell, str):
            return float(cell) if isinstance(cell, int | float) else math.nan
        text = cell.strip()
        if not text.isascii():
            text = unicodedata.normalize("NFKC", tidy(text)).replace("−", "-").replace("–", "-")
        value = self._plain(text)
        if value == value:
            return value
        if negative := _NEGATIVE.fullmatch(text):
            return -self.number(negative[1] or negative[2])
        if self.grouped and _GROUPED[self.decimal].fullmatch(text):
            return self._plain(re.sub(f"[^-+\\d{self.decimal}]", "", text))
        return _TRUTH.get(text.lower(), math.nan)

    def _plain(self, text: str) -> float:
        if "_" in text or (self.decimal == "," and "." in text):  # Python would read "1_1" as eleven
            return math.nan
        try:
            return float(text.replace(self.decimal, "."))
        except ValueError:
            return math.nan


_POINT, _COMMA = Notation(".", grouped=True), Notation(",", grouped=True)


def any_number(cell: Any) -> float:
    """The value of a cell in either notation; NaN if it has none."""
    value = _POINT.number(cell)
    return _COMMA.number(cell) if math.isnan(value) else value


def is_number(cell: Any) -> bool:
    return not math.isnan(any_number(cell))


def choose_notation(rows: Iterable[Sequence[Any]], delimiter: str, given: str | None, owner: str) -> Notation:
    """The decimal mark that the cells bear out. Where each could be either, as 1,234 could, ask."""
    if given:
        return Notation(given, grouped=True)
    marked = [cell for row in rows for cell in row if isinstance(cell, str) and ("." in cell or "," in cell)]
    points = commas = 0
    doubtful = ""
    for cell in marked[:: len(marked) // 1000 + 1]:
        as_point, as_comma = (not math.isnan(notation.number(cell)) for notation in (_POINT, _COMMA))
        points += as_point and not as_comma
        commas += as_comma and not as_point
        if as_point and as_comma and "," in cell:
            doubtful = cell.strip()
    if points or commas:
        return _COMMA if commas > points else _POINT
    if doubtful and delimiter != ";":
        raise NeedsChoice(
            f"In {owner}, the comma of {doubtful} could mark decimals or thousands.",
            "decimal",
            {"Decimals": ",", "Thousands": "."},
        )
    return _COMMA if doubtful else Notation()
