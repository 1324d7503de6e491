"""Comparing and listing the names that people type."""

import re
import unicodedata
from collections.abc import Iterable


def folded(name: str) -> str:
    """``name`` without the differences that typing makes: letter case, padding, and _ for a space."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split())


def text_of(stored: bytes) -> str:
    """UTF-8, or else Latin-1, in which no two names can come out the same."""
    try:
        return stored.decode()
    except UnicodeDecodeError:
        return stored.decode("latin-1")


def words(name: str) -> list[str]:
    """The lower-case words of ``name``: "trainLabels_2" has train, labels and 2."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name))
    return re.findall(r"[^\W\d_]+|\d+", spaced.casefold())


def listed(names: Iterable[object], most: int = 6) -> str:
    texts = [str(name) for name in names]
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
