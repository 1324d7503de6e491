"""Fetching the Office-Caltech10 SURF features that the GFK paper used."""

from dataclasses import dataclass
from pathlib import Path

from .._core import Progress, ShiftlensError, Update, user_folder

OFFICE_CALTECH_URL = (
    "https://raw.githubusercontent.com/jindongwang/transferlearning/"
    "73cb050b7e8b969b9d0ebb04a9377aa033043eb2/code/BDA/data/"
)

OFFICE_CALTECH_SHA256 = {
    "amazon_SURF_L10.mat": "df32548b994e18d364c99e1f317e1fae100597259f0423a41b90f4f68187bb1f",
    "Caltech10_SURF_L10.mat": "4f9334c8ced489d5054de97a5fd51a61f017f3bcd1f38c9a85c6d78cb9d7bda5",
    "dslr_SURF_L10.mat": "44d673c68e1d07b837893aa74dba3b986e4a6cc3fd66f0dd357683bdef059216",
    "webcam_SURF_L10.mat": "a6a9c78b4b7181dfbb58bcfd351d4ebd737f171c31247b8884948aa156d3f700",
}

CREDIT = (
    "Office-Caltech10 SURF features: Gong, Shi, Sha and Grauman (2012), from the Office images of "
    "Saenko, Kulis, Fritz and Darrell (2010) and the Caltech-256 images of Griffin, Holub and Perona (2007)."
)

_TIMEOUT_SECONDS = 10


@dataclass
class _Bar:
    """Progress in the shape of the tqdm bar that pooch drives."""

    progress: Progress
    stage: str
    total: int = 0
    done: int = 0

    def update(self, count: int) -> None:
        self.done += count
        self.progress(Update(self.stage, min(self.done, self.total), self.total))

    def reset(self) -> None:
        self.done = 0

    def close(self) -> None:
        """There is nothing to take off a screen."""


def fetch_office_caltech(progress: Progress) -> list[Path]:
    """The four files in the user's cache. Only those that are absent or damaged are downloaded."""
    import pooch  # it brings in requests, and the window imports this module for its constants

    pooch.get_logger().setLevel("WARNING")
    folder = user_folder("cache") / "office-caltech10"
    for number, (name, digest) in enumerate(OFFICE_CALTECH_SHA256.items(), 1):
        stage = f"Downloading {name} ({number} of {len(OFFICE_CALTECH_SHA256)})"
        progress(Update(stage))
        bar = _Bar(progress, stage)
        downloader = pooch.HTTPDownloader(progressbar=bar, chunk_size=1 << 14, timeout=_TIMEOUT_SECONDS)  # pyright: ignore[reportArgumentType]
        try:
            pooch.retrieve(OFFICE_CALTECH_URL + name, f"sha256:{digest}", name, folder, downloader=downloader)  # pyright: ignore[reportArgumentType]
        except (OSError, ValueError) as error:
            raise ShiftlensError(
                f"Could not download {name}: {_cause(error)}. Try again, or get "
                f"{', '.join(OFFICE_CALTECH_SHA256)} from {OFFICE_CALTECH_URL} and put them in {folder}."
            ) from error
    return [folder / name for name in OFFICE_CALTECH_SHA256]


def _cause(error: Exception) -> str:
    from requests import exceptions

    if isinstance(error, exceptions.HTTPError) and error.response is not None:
        return f"the server answered {error.response.status_code} {error.response.reason}"
    if isinstance(error, exceptions.ChunkedEncodingError):
        return "the connection was cut off"
    if isinstance(error, exceptions.RequestException):
        return "the server cannot be reached, so this computer may be offline"
    if isinstance(error, OSError):
        return error.strerror or str(error)
    return "what arrived does not match its checksum"
