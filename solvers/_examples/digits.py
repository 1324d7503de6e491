"""scikit-learn's digits, dealt into four domains and spoiled in three ways."""

import numpy as np

from .._core import Domain, Provenance


def spoiled_digits(rng: np.random.Generator, blur: float, thickness: int, noise: float) -> list[Domain]:
    from scipy import ndimage  # slow to import, and seldom needed
    from sklearn.datasets import load_digits

    pixels, labels = map(np.asarray, load_digits(return_X_y=True))
    doubling = ndimage.zoom(np.eye(8), (2, 1), order=1)
    images = np.asarray(doubling @ pixels.reshape(-1, 8, 8) @ doubling.T) / 16
    faults = {
        "plain": lambda batch: batch,
        "blurred": lambda batch: ndimage.gaussian_filter(batch, (0, blur, blur)),
        "thickened": lambda batch: ndimage.grey_dilation(batch, (1, thickness, thickness)),
        "noisy": lambda batch: batch + noise * rng.standard_normal(batch.shape),
    }
    hands = np.array_split(rng.permutation(len(images)), len(faults))
    return [
        Domain(
            name,
            spoil(images[rows]).reshape(len(rows), -1),
            labels[rows],
            provenance=Provenance(image_shape=(16, 16)),
        )
        for (name, spoil), rows in zip(faults.items(), hands, strict=True)
    ]
