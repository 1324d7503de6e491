"""paraphrase-multilingual-MiniLM-L12-v2 (Reimers and Gurevych 2019), with its weights rounded to integers."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from .._core import Progress, ShiftlensError, Update
from .base import Describe
from .hub import Published, PublishedEncoder
from .runtime import built_session, first_line
from .tokens import tokeniser

_MOST_TOKENS = 128


class Multilingual(PublishedEncoder):
    id, kind, title = "multilingual", "text", "Multilingual MiniLM"
    summary = "A network that places sentences of 50 languages by meaning. It reads about the first 80 words."
    published = Published(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        {
            "model.safetensors": (
                470_641_600,
                "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
            ),
            "tokenizer.json": (9_081_518, "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8"),
        },
    )

    def start(self, progress: Progress) -> Describe:
        weights, tokens = self.files(progress)
        progress(Update(f"Loading {self.title}"))
        return embedder(weights, tokens, self.fingerprint)


@lru_cache(1)
def embedder(weights: Path, tokens: Path, fingerprint: str) -> Describe:
    """The table of word vectors is four fifths of the model, and stays on the disk."""
    from safetensors import safe_open

    def embed(text: str) -> np.ndarray:
        ids = ids_of(text)
        x = np.concatenate([words[token : token + 1] for token in ids]) + places[: len(ids)]
        mean = session.run(None, {"tokens": x[None].astype(np.float32)})[0][0].mean(0)
        return mean / np.linalg.norm(mean)

    session = built_session("text_transformer", weights, Multilingual.title)
    try:
        ids_of, file = tokeniser(tokens, _MOST_TOKENS), safe_open(weights, "numpy")
        words = file.get_slice("embeddings.word_embeddings.weight")
        places = file.get_tensor("embeddings.position_embeddings.weight")
        places = places + file.get_tensor("embeddings.token_type_embeddings.weight")[0]
        embed("a first try")
    except Exception as error:
        raise ShiftlensError(f"{weights} cannot be run as a sentence model ({first_line(error)}).") from error
    return embed
