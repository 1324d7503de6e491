"""Words counted and weighted by how rare they are, on one vocabulary."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from scipy import sparse

from .._core import Encoding, Progress, ShiftlensError, Update, folded
from .base import CountingEncoder, Describe
from .languages import UNSPACED_ALPHABETS

_MOST_WORDS = 4000
_NO_WORD = "(no known word)"  # a row of zeros would be every other row's nearest neighbour
_IDEOGRAPHS = r"\u3040-\u30ff\u3400-\u9fff"
_EARLIER_WORD = re.compile(rf"[{_IDEOGRAPHS}]|[^\W{_IDEOGRAPHS}]{{2,40}}")


@cache
def _word_pattern() -> re.Pattern[str]:
    """A run of a script that leaves no spaces, or a word with its vowel signs, which are no letters."""
    marks = "".join(mark for mark in map(chr, range(0x300, 0x12000)) if unicodedata.category(mark)[0] == "M")
    unspaced = _IDEOGRAPHS + UNSPACED_ALPHABETS
    return re.compile(rf"([{unspaced}]+)|((?:[^\W{unspaced}]|[{marks}\u200c\u200d]){{1,40}})")


def _pieces(text: str, lengths: Sequence[int]) -> list[str]:
    return [text[at : at + length] for length in lengths for at in range(len(text) - length + 1)]


class Tfidf(CountingEncoder):
    id, kind, title = "tfidf", "text", "tf-idf"
    summary = "Counts of words, in any language and over the whole text. Each feature is a word."
    recipe = 2

    def start(self, progress: Progress) -> Describe:
        terms = _EARLIER_WORD.findall if self.recipe == 1 and self.id == Tfidf.id else self._terms
        return lambda text: np.frombuffer(" ".join(terms(folded(text))).encode(), np.uint8)

    def _terms(self, text: str) -> list[str]:
        """Where no spaces show the words, short runs of characters stand for them."""
        terms = []
        for run, word in _word_pattern().findall(text):
            terms += _pieces(run, (1, 2) if run >= "\u3040" else (2, 3)) if run else self._of_word(word)
        return terms

    def _of_word(self, word: str) -> list[str]:
        return [word] if len(word) > 1 else []

    def fit(self, described: Sequence[np.ndarray], progress: Progress) -> tuple[np.ndarray, np.ndarray]:
        """The words that most texts have. One that a single text has links no two rows, so it is left out."""
        texts: Counter[str] = Counter()
        for done, description in enumerate(described):
            progress(Update("Choosing the vocabulary", done, len(described)))
            texts.update(set(_words(description)))
        ranked = sorted(texts, key=lambda word: (-texts[word], word))[:_MOST_WORDS]
        words = sorted([word for word in ranked if texts[word] > 1] or ranked)
        if not words:
            raise ShiftlensError("The texts hold no words.")
        words.append(_NO_WORD)
        return np.array(words), 1 + np.log((1 + len(described)) / (1 + np.array([texts[w] for w in words])))

    def count(self, described: Sequence[np.ndarray], encoding: Encoding, progress: Progress) -> Any:
        """1 + log of each count, times the word's weight, in rows of unit length."""
        places = {word: at for at, word in enumerate(self.feature_names(encoding))}
        columns, values = [], []
        for row, description in enumerate(described):
            progress(Update("Counting words", row, len(described)))
            known = [places[word] for word in _words(description) if word in places] or [places[_NO_WORD]]
            used, counts = np.unique(np.array(known, np.int32), return_counts=True)
            weighted = (1 + np.log(counts)) * np.asarray(encoding.weights)[used]
            columns.append(used)
            values.append((weighted / np.linalg.norm(weighted)).astype(np.float32))
        starts = np.cumsum([0, *map(len, columns)]).astype(np.int32)
        parts = (np.concatenate(values), np.concatenate(columns), starts)
        return sparse.csr_array(parts, (len(described), encoding.width))

    def feature_names(self, encoding: Encoding) -> Sequence[str]:
        return tuple(np.asarray(encoding.words).tolist())


class Ngrams(Tfidf):
    id, title = "ngrams", "Character n-grams"
    summary = "Counts of short runs of letters, which suit any script and any inflection."
    recipe = 1

    def _of_word(self, word: str) -> list[str]:
        return _pieces(f"<{word}>", (2, 3, 4))


def _words(description: np.ndarray) -> list[str]:
    return description.tobytes().decode().split()
