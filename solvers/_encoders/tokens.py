"""A text as the numbers of its tokens."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

_MOST_CHARACTERS = 20_000  # far more than a model reads, and it spares tokenising a book


def tokeniser(path: Path, most: int) -> Callable[[str], list[int]]:
    """From a tokenizer.json. The ids are unpadded, and a long text keeps the token that ends it."""
    from tokenizers import Tokenizer

    settings = json.loads(path.read_bytes()) | {"padding": None, "truncation": None}
    loaded: Any = Tokenizer.from_str(json.dumps(settings))
    ready = loaded.compile() if hasattr(loaded, "compile") else loaded  # from version 1.0

    def ids_of(text: str) -> list[int]:
        ids = list(ready.encode(text[:_MOST_CHARACTERS]).ids)
        return ids if len(ids) <= most else [*ids[: most - 1], ids[-1]]

    return ids_of
