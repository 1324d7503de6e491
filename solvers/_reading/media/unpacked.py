"""Pictures that came in an archive or a table stay unpacked in the cache, to be shown and encoded again."""

import hashlib
import os
import re
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..._core import Domain, Media, file_stamp, trim_cache, user_folder
from ..job import Job
from ..report import Reading

_MAGIC = {
    ".png": rb"\x89PNG",
    ".jpg": rb"\xff\xd8\xff",
    ".gif": rb"GIF8[79]a",
    ".webp": rb"RIFF....WEBP",
    ".tif": rb"II\*\0|MM\0\*",
    ".bmp": rb"BM....\0\0\0\0",
}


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


def picture_suffix(stored: bytes) -> str:
    """Empty if these are not the bytes of an image file."""
    return next((suffix for suffix, magic in _MAGIC.items() if re.match(magic, stored, re.DOTALL)), "")


def keep_pictures(job: Job, cells: Any) -> list[str]:
    """A path for each of Arrow's ``cells`` of bytes; "" for a blank one."""
    digest = hashlib.sha256()
    for cell in cells:
        digest.update(hashlib.sha256(cell.as_py() or b"").digest())
    home = user_folder("cache") / "unpacked" / digest.hexdigest()[:16]
    home.mkdir(parents=True, exist_ok=True)
    paths, is_new = [], False
    for row, cell in enumerate(cells):
        job.tick(row, len(cells))
        stored = cell.as_py() or b""
        path = home / f"{row + 1}{picture_suffix(stored) or '.png'}"
        if stored and (file_stamp(path) or (0, 0))[1] != len(stored):
            path.write_bytes(stored)
            is_new = True
        paths.append(str(path) if stored else "")
    os.utime(home)
    if is_new:
        trim_cache("unpacked")
    return paths
