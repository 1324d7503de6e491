"""Telling English from other languages, which is all that choosing an encoder needs."""

import re
from collections.abc import Sequence

import numpy as np

UNSPACED_ALPHABETS = r"\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff"
"""Thai, Lao, Tibetan, Burmese and Khmer, as part of a character class."""

_SAMPLED = 400
_WORD = re.compile(r"[^\W\d_]+")
_ENGLISH = frozenset(
    "the and of to is was it this that with for not you my are have has but be been from they we he she "  # noqa: SIM905
    "his her very will would there what which were can at on its our your an or by".split()
)
# Common words of languages that can go for a sentence without any letter that English lacks.
_FOREIGN = frozenset(
    "der die das und ist nicht ein eine sehr mit ich auf zu den war es aber le la les et est une des du "  # noqa: SIM905
    "pas pour je qui avec dans el los las que muy por con una del para pero de en y il di che non per "
    "molto sono um uma muito com foi mais het een van niet zijn ik heel och att det som inte og ikke er "
    "yang dan ini tidak dengan saya sangat untuk itu na ya wa kwa ni sana ang ng mga sa nie jest bardzo "
    "bir ve bu ja ei oli se si hai nahi".split()
)


def is_english(texts: Sequence[str] | np.ndarray) -> bool:
    """False if one text in ten shows another language, or if long and varied texts show no English."""
    sample = [_WORD.findall(text[:1000].lower()) for text in texts[:: len(texts) // _SAMPLED + 1]]
    if sum(map(_is_foreign, sample)) >= 0.1 * len(sample):
        return False
    words = [word for own in sample for word in own]
    is_prose = len(words) >= 6 * len(sample) and len(set(words)) > 100
    return not is_prose or sum(word in _ENGLISH for word in words) > 0.02 * len(words)


def _is_foreign(words: list[str]) -> bool:
    foreign = sum(word in _FOREIGN or not word.isascii() for word in words)
    return foreign > sum(word in _ENGLISH for word in words) and (foreign > 1 or 2 * foreign >= len(words))
