"""A picture as an image network expects it."""

from dataclasses import dataclass

import numpy as np

from .._core import open_picture

_KEPT = 224 / 256


@dataclass(frozen=True)
class Framing:
    """The whole picture, stretched to fit: padding it instead leaves fewer pixels, and scores lower."""

    height: int = 224
    width: int = 224
    is_cropped: bool = False
    """As for models of format 2: the short side to 256, then 224 x 224 from the centre."""
    mean: tuple[float, ...] = (0.485, 0.456, 0.406)
    spread: tuple[float, ...] = (0.229, 0.224, 0.225)

    def framed(self, path: str) -> np.ndarray:
        """Height x width x 3 bytes."""
        from PIL import Image

        image = open_picture(path, round(max(self.height, self.width) / _KEPT))
        if not self.is_cropped:
            return np.asarray(image.resize((self.width, self.height), Image.Resampling.BICUBIC))
        scale = max(self.width / image.width, self.height / image.height) / _KEPT
        wide, high = (int(side * scale + 1e-6) for side in image.size)
        left, top = (wide - self.width) // 2, (high - self.height) // 2
        corners = np.array([left, top, left + self.width, top + self.height])
        x0, y0, x1, y1 = (corners * np.tile(image.size, 2) / np.tile([wide, high], 2)).tolist()
        return np.asarray(image.resize((self.width, self.height), Image.Resampling.BICUBIC, (x0, y0, x1, y1)))

    def pixels(self, path: str) -> np.ndarray:
        """1 x 3 x height x width, normalised."""
        planes = self.framed(path).transpose(2, 0, 1).astype(np.float32, order="C")
        planes -= 255 * np.array(self.mean, np.float32)[:, None, None]
        planes /= 255 * np.array(self.spread, np.float32)[:, None, None]
        return planes[None]
