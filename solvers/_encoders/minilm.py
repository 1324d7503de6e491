"""all-MiniLM-L6-v2, from Sentence Transformers (Reimers and Gurevych 2019)."""

from functools import lru_cache
from pathlib import Path

import numpy as np

from .._core import Progress, ShiftlensError, Update
from .base import Describe
from .hub import Published, PublishedEncoder
from .runtime import first_line, onnx_session
from .tokens import tokeniser

_MOST_TOKENS = 256


class MiniLM(PublishedEncoder):
    id, kind, title = "minilm", "text", "all-MiniLM-L6-v2"
    summary = "A network that places English sentences by meaning. It reads about the first 200 words."
    published = Published(
        "Xenova/all-MiniLM-L6-v2",
        "751bff37182d3f1213fa05d7196b954e230abad9",
        {
            "onnx/model.onnx": (
                90_387_606,
                "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
            ),
            "tokenizer.json": (711_661, "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0"),
        },
    )

    def start(self, progress: Progress) -> Describe:
        model, tokens = self.files(progress)
        progress(Update(f"Loading {self.title}"))
        return _embedder(model, tokens, self.fingerprint)


@lru_cache(1)
def _embedder(model: Path, tokens: Path, fingerprint: str) -> Describe:
    def embed(text: str) -> np.ndarray:
        # One text at a time needs no padding, so the mean is over every token.
        ids = np.array([ids_of(text)], np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = session.run(None, {name: known[name] for name in inputs})[0][0].mean(0)
        return mean / np.linalg.norm(mean)

    try:
        ids_of = tokeniser(tokens, _MOST_TOKENS)
        session = onnx_session(model)
        inputs = [one.name for one in session.get_inputs()]
        embed("a first try")
    except Exception as error:
        raise ShiftlensError(f"{model} cannot be run as a sentence model ({first_line(error)}).") from error
    return embed
