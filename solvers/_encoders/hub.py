"""A published model's files: from the user's folder, or else from huggingface.co at a pinned revision."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar

from .._core import DownloadFailed, Progress, ShiftlensError, Update, download, sha256_of, silent, user_folder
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

    def in_hub_cache(self, name: str) -> Path:
        """Where Hugging Face's libraries keep it too, so that it is downloaded once for all."""
        from huggingface_hub import constants

        repository = Path(constants.HF_HUB_CACHE, "--".join(["models", *self.repository.split("/")]))
        return repository / "snapshots" / self.revision / name

    def on_disk(self, name: str) -> Path | None:
        cached = self.in_hub_cache(name)
        return self.within(self.folder, name) or (cached if cached.is_file() else None)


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
        found = {name: published.on_disk(name) for name in published.files}
        wanted = {}
        for name, (size, digest) in published.files.items():
            progress(Update(f"Checking {self.title}"))
            if (path := found[name]) is not None and sha256_of(path) == digest:
                continue
            if path not in (None, published.in_hub_cache(name)):  # the user's own copy is not ours to replace
                raise ShiftlensError(
                    f"{path} is damaged, or is not the published {self.title}. Delete it and try again."
                )
            wanted[name] = size
        total = sum(wanted.values())
        start = Update(f"Downloading {self.title} ({total / 1e6:.0f} MB, once)", 0, total, is_steady=True)
        for name, size in wanted.items():
            _download(published, name, progress, start)
            start = replace(start, done=start.done + size)
        return [path or published.in_hub_cache(name) for name, path in found.items()]


def _download(published: Published, name: str, progress: Progress, start: Update) -> None:
    """Into the hub's cache. Where that has a link to a damaged file, the file is replaced."""
    from huggingface_hub import constants

    def report(done: int, _: int) -> None:
        progress(replace(start, done=min(start.done + done, start.total)))

    address = f"{published.repository}/resolve/{published.revision}"
    try:
        if constants.HF_HUB_OFFLINE:
            raise DownloadFailed("HF_HUB_OFFLINE is set")
        url = f"{constants.ENDPOINT}/{address}/{name}"
        download(url, published.files[name][1], published.in_hub_cache(name), report)
    except DownloadFailed as cause:
        base = f"https://huggingface.co/{address}"
        files = " and ".join(
            f"{base}/{own} ({size / 1e6:.0f} MB)" for own, (size, _) in published.files.items()
        )
        raise DownloadFailed(
            f"Could not download {published.repository}: {cause}. Try again, or fetch {files} elsewhere, and "
            f"put what you fetched in {published.folder}. The encoders sift, tfidf and ngrams need no "
            "download."
        ) from cause
