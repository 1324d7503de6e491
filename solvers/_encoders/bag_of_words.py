"""The papers' pipeline, with SIFT for their SURF: local descriptors, counted on an 800-word codebook."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from .._core import Encoding, Progress, ShiftlensError, Update, install_command, open_picture, row_blocks
from .base import CountingEncoder, Describe

_WORDS = 800
_SIDE = 300
_MOST_POINTS = 600
_SAMPLED = 80_000
_ROUNDS = 15


class BagOfWords(CountingEncoder):
    id, kind, title = "sift", "image", "SIFT bag of words"
    summary = "Counts of local patterns, as in the papers. Much weaker than a network."

    def start(self, progress: Progress) -> Describe:
        try:
            import cv2
        except ImportError as error:
            raise ShiftlensError(
                f"The encoder sift needs OpenCV. Install it with: {install_command('opencv-python-headless')}"
            ) from error

        def describe(path: str) -> np.ndarray:
            image = open_picture(path, _SIDE).convert("L")
            width, height = (max(16, round(side * _SIDE / max(image.size))) for side in image.size)
            sift = cv2.SIFT.create(_MOST_POINTS, contrastThreshold=0.02)
            _, descriptors = sift.detectAndCompute(np.asarray(image.resize((width, height))), None)
            return np.empty((0, 128), np.uint8) if descriptors is None else descriptors.astype(np.uint8)

        return describe

    def fit(self, described: Sequence[np.ndarray], progress: Progress) -> tuple[np.ndarray, None]:
        """Lloyd's k-means on an equal sample from each image. It is written out so that it can be stopped."""
        rng = np.random.default_rng(0)
        images = rng.permutation(len(described))[: _SAMPLED // 8]
        sample = []
        for done, image in enumerate(images):
            progress(Update("Sampling descriptors", done, len(images)))
            sample.append(rng.permutation(described[image])[: _SAMPLED // len(images)])
        points = _rooted(np.concatenate(sample))
        if not len(points):
            raise ShiftlensError("SIFT finds no detail in any of the images. Choose another encoder.")
        centres = rng.permutation(points)[:_WORDS].copy()
        for done in range(_ROUNDS):
            progress(Update("Fitting the codebook", done, _ROUNDS))
            nearest = np.concatenate(
                [_nearest(points[rows], centres) for rows in row_blocks(len(points), _WORDS)]
            )
            members = sparse.csr_array(
                (np.ones(len(points), np.float32), (nearest, np.arange(len(points)))),
                (len(centres), len(points)),
            )
            sizes = members.sum(1)[:, None]
            np.divide(members @ points, sizes, out=centres, where=sizes > 0)
        return centres, None

    def count(self, described: Sequence[np.ndarray], encoding: Encoding, progress: Progress) -> np.ndarray:
        assert encoding.words is not None
        counts = np.zeros((len(described), encoding.width), np.uint16)
        for row, descriptors in enumerate(described):
            progress(Update("Counting visual words", row, len(counts)))
            counts[row] = np.bincount(
                _nearest(_rooted(descriptors), encoding.words), minlength=encoding.width
            )
        return counts


def _rooted(descriptors: np.ndarray) -> np.ndarray:
    """RootSIFT (Arandjelović and Zisserman 2012): Euclidean distance becomes Hellinger's."""
    values = descriptors.astype(np.float32)
    return np.sqrt(values / np.maximum(values.sum(1, keepdims=True), 1))


def _nearest(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    return np.argmax(points @ centres.T - (centres**2).sum(1) / 2, 1)
