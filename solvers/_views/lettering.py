"""Names and numbers that have to fit a plot."""

import itertools
import re
import textwrap
import unicodedata
from collections.abc import Sequence


def short_names(names: Sequence[str], most: int = 22) -> list[str]:
    """Long names without the beginning and the end that they all share, cut in the middle to ``most``."""
    distinct = [name for name in dict.fromkeys(names) if name]
    start = end = 0
    if len(distinct) > 1 and max(map(len, distinct)) > 0.75 * most:
        start = _shared_words(distinct)
        end = _shared_words([name[start:][::-1] for name in distinct])
        if start and max(map(len, distinct)) - start - end <= 3:  # a bare number says too little
            start = _shared_words([distinct[0][:start]] * 2)

    def shortened(name: str) -> str:
        text = ("…" if start else "") + name[start : len(name) - end] + ("…" if end else "")
        return text if len(text) <= most else f"{text[: most // 2]}…{text[most // 2 - most + 1 :]}"

    return [name and shortened(name) for name in names]


def _shared_words(names: Sequence[str]) -> int:
    """The length of the common beginning, up to its last separator and never a whole name. 0 if it
    is short.
    """
    shared = "".join(
        a
        for a, _ in itertools.takewhile(
            lambda pair: pair[0] == pair[1], zip(min(names), max(names), strict=False)
        )
    )[: min(map(len, names)) - 1]
    length = len(re.sub(r"[^\W_]*$", "", shared))
    length = length if len(shared) - length < 8 else len(shared.rstrip("0123456789"))
    return length if length > 3 else 0


def short_number(value: float) -> str:
    """For a tick: 200k, and not 200000."""
    for size, letter in ((1e12, ""), (1e9, "G"), (1e6, "M"), (1e4, "k")):
        if abs(value) >= size:
            return f"{value / (1e3 if letter == 'k' else size):.5g}{letter}" if letter else f"{value:.3g}"
    return f"{value:.5g}"


def as_text(text: str) -> str:
    """For matplotlib, which would typeset it as a formula."""
    return text.replace("$", r"\$")


def letters_wide(text: str) -> float:
    """In average letters. Chinese takes two for each, and capitals a half more."""
    return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1.4 if c.isupper() else 1 for c in text)


def wrapped(text: str, letters: float) -> str:
    """In lines no wider than so many average letters."""
    return textwrap.fill(text, max(4, int(letters * len(text) / (letters_wide(text) or 1))))
