"""Telling prose and the paths of images from names, categories and numbers."""

import re
from collections.abc import Sequence

import numpy as np

from ..._core import PICTURE_SUFFIXES, words
from ..._encoders import UNSPACED_ALPHABETS
from ..formats.numbers import is_number
from ..table import cell_text

_SAMPLED = 200
_WORD = re.compile(
    rf"[\u3040-\u30ff\u3400-\u9fff]{{1,2}}|[{UNSPACED_ALPHABETS}]{{1,6}}|(?<!\S)\W*[^\W\d_][^\s\d_]*(?!\S)"
)
_TITLES = {
    "text",
    "body",
    "review",
    "sentence",
    "comment",
    "message",
    "tweet",
    "content",
    "document",
    "abstract",
}


def count_words(text: str) -> int:
    return len(_WORD.findall(text[:2000]))


def names_prose(name: str) -> bool:
    return not _TITLES.isdisjoint(word.removesuffix("s") for word in words(name))


def wordiness(cells: Sequence[str | None] | np.ndarray, name: str = "") -> float:
    """The mean number of words in a cell of prose; 0 for any other column."""
    sample = [cell for cell in cells[:: len(cells) // _SAMPLED + 1] if cell]
    mean = sum(map(count_words, sample)) / max(len(sample), 1)
    is_varied = len(set(sample)) * 2 > len(sample)
    return mean if mean >= (1.5 if names_prose(name) else 2.5 if is_varied else 5) else 0


def is_picture_name(name: str) -> bool:
    return name.strip().lower().endswith(PICTURE_SUFFIXES)


def names_pictures(cells: Sequence[str | None] | np.ndarray) -> bool:
    sample = [cell for cell in cells[:: len(cells) // 200 + 1] if cell]
    return 2 * sum(map(is_picture_name, sample)) > len(sample)


def titles_media(rows: Sequence[Sequence[object]]) -> bool:
    """Whether the first row names columns of prose or image paths, with no number below to show it."""
    if len(rows) < 2:
        return False
    first = [cell_text(cell).strip() for cell in rows[0]]
    columns = [[cell_text(row[at]).strip() for row in rows[1:] if at < len(row)] for at in range(len(first))]
    if any(
        is_number(title) or (title and title in cells) for title, cells in zip(first, columns, strict=True)
    ):
        return False
    return any(
        (names_pictures(cells) and not names_pictures([title]))
        or (
            0 < count_words(title) <= 2
            and title[-1].isalnum()
            and wordiness(cells, title) > 0
            and (names_prose(title) or len(first) > 1)
        )
        for title, cells in zip(first, columns, strict=True)
    )
