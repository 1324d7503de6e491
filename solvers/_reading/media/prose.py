"""Telling prose from names, categories and numbers."""

import re
from collections.abc import Sequence

from ..._core import words

_SAMPLED = 200
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]{1,2}|(?<!\S)\W*[^\W\d_][^\s\d_]*(?!\S)")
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


def wordiness(cells: Sequence[str | None], name: str = "") -> float:
    """The mean number of words in a cell of prose; 0 for any other column."""
    sample = [cell for cell in cells[:: len(cells) // _SAMPLED + 1] if cell]
    mean = sum(map(count_words, sample)) / max(len(sample), 1)
    is_varied = len(set(sample)) * 2 > len(sample)
    return mean if mean >= (1.5 if names_prose(name) else 2.5 if is_varied else 5) else 0
