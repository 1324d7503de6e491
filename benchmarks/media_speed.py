"""Images and text: the encoders' fidelity, speed and memory, Recommend on their vectors, and the gallery."""

import gc
import os
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import psutil
from safetensors.numpy import load_file

from shiftlens.solvers import load_domains
from shiftlens.solvers._core import Media, Update, silent
from shiftlens.solvers._encoders import MiniLM
from shiftlens.solvers._encoders.base import Describe
from shiftlens.solvers._encoders.dinov2 import Dinov2
from shiftlens.solvers._encoders.pixels import Framing
from shiftlens.solvers._encoders.runtime import onnx_session
from shiftlens.solvers._encoders.vision_transformer import build_graph
from shiftlens.solvers._reading import ReadOptions, read

from .measuring import seconds, surf_path


def _data(name: str) -> Path:
    return surf_path("").parents[1] / name


def _images(count: int) -> list[Path]:
    files = sorted(_data("office-caltech-images").glob("*/*/*.jpg"))
    return [files[at * len(files) // count] for at in range(count)]


@contextmanager
def _unseen(files: list[Path]) -> Iterator[Path]:
    """A folder of copies, each with a tail of its own, and an empty cache."""
    with tempfile.TemporaryDirectory() as scratch, patch.dict(os.environ, SHIFTLENS_HOME=scratch):
        (folder := Path(scratch, "copies")).mkdir()
        for number, file in enumerate(files):
            (folder / f"{number:06}.jpg").write_bytes(file.read_bytes() + str(number).encode())
        yield folder


def _float32() -> Describe:
    session = onnx_session(build_graph(load_file(Dinov2().files(silent)[0]), quantised=False))
    return lambda path: session.run(None, {"pixels": Framing(is_cropped=True).pixels(path)})[0][0]


def _cosines(describe: Describe, items: Any, vectors: Any) -> str:
    own = np.array([describe(str(item)) for item in items])
    cosines = np.sum(own * vectors, 1) / np.linalg.norm(own, axis=1) / np.linalg.norm(vectors, axis=1)
    return f"least cosine {cosines.min():.4f}, mean {cosines.mean():.4f}, of {len(cosines)}"


def encoder_fidelity() -> Iterator[str]:
    references = np.load(_data("encoder-references.npz"))
    paths = [_data("office-caltech-images") / path for path in references["image_paths"]]
    rounded, plain = Dinov2().with_recipe(1).start(silent), _float32()  # cropped, as the references are
    yield f"DINOv2 against transformers: {_cosines(rounded, paths, references['image_vectors'])}"
    yield f"the same before rounding: {_cosines(plain, paths, references['image_vectors'])}"
    more = _images(200)
    yield f"rounded against unrounded: {_cosines(rounded, more, [plain(str(path)) for path in more])}"
    texts = references["texts"], references["text_vectors"]
    yield f"MiniLM against transformers: {_cosines(MiniLM().start(silent), *texts)}"


def encoding() -> Iterator[str]:
    """Ours is all of ``load_domains``: hashing, checking the weights, decoding and the cache."""
    files, plain, rates = _images(300), _float32(), []
    Dinov2().start(silent)
    for _ in range(3):  # in turn, so that both meet the same machine
        baseline = 50 / seconds(lambda: [plain(str(file)) for file in files[::6]])
        with _unseen(files) as folder:
            first, again = (seconds(lambda: load_domains(folder)) for _ in range(2))
        rates.append((len(files) / first, baseline, len(files) / again))
    ours, baseline, cached = np.median(rates, axis=0)
    yield f"{ours:.1f} images a second; float32, one at a time on one thread: {baseline:.1f}"
    yield f"{ours / baseline:.2f} times as fast; from the cache, {cached:,.0f} a second"


def _most_resident(count: int) -> int:
    """Once the model is built, since building it takes more memory than encoding does."""
    process, most = psutil.Process(), 0
    Dinov2().start(silent)

    def watch(_: Update) -> None:
        nonlocal most
        most = max(most, process.memory_info().rss)

    with _unseen(_images(count)) as folder:
        reading = read(folder, ReadOptions(), watch)
        watch(Update(reading.domains[0].name))
    return most


def encoding_memory() -> Iterator[str]:
    few, many = 250, 2500
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        small, large = (size / 1e6 for size in pool.map(_most_resident, (few, many)))
    yield f"{few} images: {small:.1f} MB; {many:,}: {large:.1f} MB, {large / small:.3f} times as much"
    yield f"growth {large - small:.1f} MB, of which the vectors are {(many - few) * 384 * 4 / 1e6:.1f} MB"


def gallery() -> Iterator[str]:
    from PyQt6.QtWidgets import QApplication

    from shiftlens.gui._media.gallery import Gallery
    from shiftlens.gui._media.tiles import Tile

    if not os.environ.get("DISPLAY"):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    gc.freeze()  # as the window does once its libraries are loaded
    for count in (1000, 10_000):
        with _unseen(_images(count)) as folder:
            media, view, frames = Media.of("image", sorted(folder.iterdir())), Gallery(), []
            view.resize(1200, 700)
            view.show()
            started = time.perf_counter()
            view.show_tiles(count, lambda row: Tile(media, row, f"row {row}"))  # noqa: B023
            application.processEvents()
            opening, bar = time.perf_counter() - started, view.verticalScrollBar()
            for position in np.linspace(0, bar.maximum(), 300).astype(int):
                started = time.perf_counter()
                bar.setValue(int(position))
                application.processEvents()
                frames.append(time.perf_counter() - started)
                time.sleep(max(0, 1 / 60 - frames[-1]))
            view.close()
        yield (
            f"{count:,} images: opens in {1000 * opening:.0f} ms; scrolled from top to bottom, a frame takes "
            f"{1000 * np.median(frames):.1f} ms, and at most {1000 * max(frames):.0f}"
        )
