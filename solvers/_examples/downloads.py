"""Fetching the Office-Caltech10 SURF features that the GFK paper used."""

from pathlib import Path

from .._core import DownloadFailed, Progress, Update, download, sha256_of, user_folder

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


def fetch_office_caltech(progress: Progress) -> list[Path]:
    """The four files in the user's cache. Only those that are absent or damaged are downloaded."""
    folder = user_folder("cache") / "office-caltech10"
    for number, (name, digest) in enumerate(OFFICE_CALTECH_SHA256.items(), 1):
        stage, path = f"Downloading {name} ({number} of {len(OFFICE_CALTECH_SHA256)})", folder / name
        if path.is_file() and sha256_of(path) == digest:
            continue
        try:
            download(
                OFFICE_CALTECH_URL + name, digest, path, lambda *done, at=stage: progress(Update(at, *done))
            )
        except DownloadFailed as cause:
            raise DownloadFailed(
                f"Could not download {name}: {cause}. Try again, or get "
                f"{', '.join(OFFICE_CALTECH_SHA256)} from {OFFICE_CALTECH_URL} and put them in {folder}."
            ) from cause
    return [folder / name for name in OFFICE_CALTECH_SHA256]
