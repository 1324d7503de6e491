"""A published model's files: from the user's folder, or else from huggingface.co at a pinned revision."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, ClassVar

from .._core import Progress, ShiftlensError, Update, sha256_of, silent, user_folder
from .base import Encoder


@dataclass(frozen=True)
class Published:
    repository: str
    revision: str
    files: Mapping[str, tuple[int, str]]
    """The size and SHA-256 of each, by its path in the repository."""

    @property
    def folder(self) -> Path:
        """Where a user without a connection puts the files."""
        return user_folder("cache") / "models" / self.repository.partition("/")[2]

    def within(self, folder: Path, name: str) -> Path | None:
        """A file as the repository has it, or as a browser saves it."""
        return next(filter(Path.is_file, (folder / name, folder / Path(name).name)), None)

    def on_disk(self, name: str) -> Path | None:
        from huggingface_hub import try_to_load_from_cache

        cached = try_to_load_from_cache(self.repository, name, revision=self.revision)
        return self.within(self.folder, name) or (Path(cached) if isinstance(cached, str) else None)


class PublishedEncoder(Encoder):
    published: ClassVar[Published]

    @classmethod
    def lies_at(cls, path: Path) -> bool:
        return all(cls.published.within(path, name) for name in cls.published.files)

    def files_digest(self) -> str:
        if self.location is None:
            return "".join(digest for _, digest in self.published.files.values())
        return "".join(map(sha256_of, self.files(silent)))

    def download_bytes(self) -> int:
        wanted = {} if self.location else self.published.files
        return sum(size for name, (size, _) in wanted.items() if not self.published.on_disk(name))

    def files(self, progress: Progress) -> list[Path]:
        """In the order of ``published.files``."""
        published = self.published
        if self.location is not None:
            return [published.within(self.location, name) or self.location / name for name in published.files]
        total, done, paths = self.download_bytes(), 0, []
        for name, (size, digest) in published.files.items():
            if (path := published.on_disk(name)) is None:
                stage = f"Downloading {self.title} ({total / 1e6:.0f} MB, once)"
                path = _download(published, name, progress, Update(stage, done, total, is_steady=True))
                done += size
            if sha256_of(path) != digest:
                raise ShiftlensError(
                    f"{path} is damaged, or is not the published {self.title}. Delete it and try again."
                )
            paths.append(path)
        return paths


def _download(published: Published, name: str, progress: Progress, start: Update) -> Path:
    from huggingface_hub import constants, hf_hub_download
    from tqdm import tqdm

    stops: list[Exception] = []

    class Bar(tqdm):
        def __init__(self, *_: Any, initial: int = 0, **__: Any) -> None:
            super().__init__(initial=initial, file=io.StringIO())

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            try:
                progress(replace(start, done=min(start.done + int(self.n), start.total)))
            except Exception as stop:
                stops.append(stop)
                raise

    progress(start)
    # The Xet transport reports from threads of its own, where raising does not stop the download.
    was_disabled, constants.HF_HUB_DISABLE_XET = constants.HF_HUB_DISABLE_XET, True
    try:
        return Path(hf_hub_download(published.repository, name, revision=published.revision, tqdm_class=Bar))
    except Exception as error:
        if stops:
            raise stops[0] from None
        raise _fetch_by_hand(published, error) from error
    finally:
        constants.HF_HUB_DISABLE_XET = was_disabled


def _fetch_by_hand(published: Published, error: Exception) -> ShiftlensError:
    base = f"https://huggingface.co/{published.repository}/resolve/{published.revision}"
    files = " and ".join(
        f"{base}/{name} ({size / 1e6:.0f} MB)" for name, (size, _) in published.files.items()
    )
    cause = getattr(error, "strerror", None) or "this computer may be offline"
    return ShiftlensError(
        f"Could not download {published.repository}: {cause}. Try again, or fetch {files} elsewhere, and "
        f"put what you fetched in {published.folder}. The encoders sift and tfidf need no download."
    )
