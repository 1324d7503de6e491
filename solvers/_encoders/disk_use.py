"""How much of the disk the caches take, and clearing them. What they hold can be made or fetched again."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from .._core import CACHE_LIMITS, folder_bytes, user_folder
from .cache import clear_vectors, vectors_path
from .hub import PublishedEncoder
from .registry import ENCODERS

_FOLDERS = {"pictures": "unpacked", "trials": "trials", "data": "office-caltech10"}
CACHES = {
    "vectors": "Encoded images and text",
    "pictures": "Images unpacked from archives",
    "trials": "Finished benchmark trials",
    "models": "Downloaded encoders",
    "data": "Downloaded example data",
}


@dataclass(frozen=True)
class CacheUse:
    name: str
    holds: str
    bytes: int
    limit: int | None
    """None for a fixed set of files."""

    @property
    def size(self) -> str:
        return _size(self.bytes) + ("" if self.limit is None else f" of at most {_size(self.limit)}")


def _size(count: int) -> str:
    return f"{count / 1e9:.3g} GB" if count >= 1e9 else f"{count / 1e6:.{int(0 < count < 1e7)}f} MB"


def _paths(name: str) -> list[Path]:
    """Of the hub's cache, only the files that Shiftlens uses. Models that the user put in place stay."""
    if name == "models":
        models = [own.published for own in ENCODERS.values() if issubclass(own, PublishedEncoder)]
        return [model.in_hub_cache(file) for model in models for file in model.files]
    return [vectors_path() if name == "vectors" else user_folder("cache") / _FOLDERS[name]]


def cache_uses() -> list[CacheUse]:
    return [
        CacheUse(name, holds, sum(map(folder_bytes, _paths(name))), CACHE_LIMITS.get(_paths(name)[0].name))
        for name, holds in CACHES.items()
    ]


def clear_cache(name: str) -> None:
    """``name`` is that of one of ``cache_uses``."""
    if name == "vectors":
        clear_vectors()
        return
    for path in _paths(name):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.resolve().unlink(missing_ok=True)  # the hub's cache is made of links
            path.unlink(missing_ok=True)
