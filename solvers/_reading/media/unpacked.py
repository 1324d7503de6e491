"""Pictures that came in an archive stay unpacked in the cache, to be shown and encoded again."""

import hashlib
import os
import shutil
from dataclasses import replace
from pathlib import Path

from ..._core import Domain, Media, trim_cache, user_folder
from ..report import Reading


def with_pictures_kept(reading: Reading, archive: Path, scratch: Path) -> Reading:
    """``reading`` of the folder ``scratch``, which is about to be deleted."""
    prefix = f"{scratch}{os.sep}"

    def inside(domain: Domain) -> bool:
        media = domain.provenance.media
        return media is not None and media.kind == "image" and any(p.startswith(prefix) for p in media.items)

    if not any(map(inside, reading.domains)):
        return reading
    home = user_folder("cache") / "unpacked" / hashlib.sha256(os.fsencode(archive.resolve())).hexdigest()[:16]
    kept = home / f"{archive.stat().st_size}-{archive.stat().st_mtime_ns}"
    if not kept.is_dir():
        shutil.rmtree(home, ignore_errors=True)  # of an earlier version of the archive
        home.mkdir(parents=True, exist_ok=True)
        Path(shutil.move(scratch, home / "arriving")).rename(kept)
        trim_cache("unpacked")
    os.utime(home)  # so that it is the last to go

    def moved(domain: Domain) -> Domain:
        if domain.provenance.media is None or not inside(domain):
            return domain
        paths = (path.replace(prefix, f"{kept}{os.sep}", 1) for path in domain.provenance.media.items)
        return replace(domain, provenance=replace(domain.provenance, media=Media.of("image", paths)))

    return replace(reading, domains=[moved(domain) for domain in reading.domains])
