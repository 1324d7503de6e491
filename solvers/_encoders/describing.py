"""Running an encoder over the rows that the cache lacks, on every core."""

from collections import deque
from collections.abc import Generator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing

import numpy as np

from .._core import BadPicture, Media, Progress, Update
from .base import Describe, Encoder
from .cache import Cache, content_of_text

_MOST_THREADS = 8


def describe_rows(
    media: Media, encoder: Encoder, cache: Cache, progress: Progress
) -> tuple[list[bytes], dict[int, str]]:
    """Each row's key in the cache, and by row what is wrong with each picture that could not be used."""
    contents, faults, wanted = [], {}, {}
    noun = "images" if media.kind == "image" else "texts"
    for row, item in enumerate(media.items):
        if row % 50 == 0:
            progress(Update(f"Looking for {noun} that are encoded already", row, len(media)))
        try:
            content = cache.content_of(item) if media.kind == "image" else content_of_text(item)
        except OSError as error:
            content, faults[row] = b"", f"cannot be read ({error.strerror})"
        contents.append(content)
        if content and content not in wanted and content not in cache:
            wanted[content] = item
    bad = {}
    if wanted:
        describe, stage = encoder.start(progress), f"Encoding {len(wanted):,} {noun} with {encoder.title}"
        progress(Update(stage, 0, len(wanted), is_steady=True))
        with closing(_in_threads(describe, wanted)) as results:
            for done, (content, result) in enumerate(results, 1):
                try:
                    cache[content] = result.result()
                except BadPicture as fault:
                    bad[content] = str(fault)
                progress(Update(stage, done, len(wanted), is_steady=True))
    return contents, faults | {row: bad[content] for row, content in enumerate(contents) if content in bad}


def _in_threads(
    describe: Describe, items: Mapping[bytes, str]
) -> Generator[tuple[bytes, Future[np.ndarray]], None, None]:
    """In order, and never more than a few ahead. Decoders and ONNX Runtime release the interpreter lock."""
    from joblib import cpu_count

    threads = min(cpu_count(), _MOST_THREADS)
    pool, ahead = ThreadPoolExecutor(threads, "shiftlens-encoder"), deque()
    try:
        for content, item in items.items():
            ahead.append((content, pool.submit(describe, item)))
            if len(ahead) > 4 * threads:
                yield ahead.popleft()
        yield from ahead
    finally:
        pool.shutdown(cancel_futures=True)
