"""Image files as upright 8-bit RGB, however they were saved."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from .errors import ShiftlensError

if TYPE_CHECKING:
    from PIL.Image import Image

PICTURE_SUFFIXES = (".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".webp", ".tif", ".tiff", ".bmp", ".gif")
MOST_PIXELS = 120_000_000
_FORMATS = ("JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF")


class BadPicture(ShiftlensError):
    """One image cannot be used. The message completes a sentence that begins with its name."""


def open_picture(path: str, side: int) -> "Image":
    """The first frame. A large JPEG is decoded at a smaller scale, which keeps both sides over ``side``."""
    from PIL import Image, ImageOps, UnidentifiedImageError

    too_large = BadPicture(f"is over the limit of {MOST_PIXELS // 1_000_000} megapixels")
    try:
        with Image.open(path, formats=_FORMATS) as image:
            if image.width * image.height > MOST_PIXELS:
                raise too_large
            image.draft(None, (2 * side, 2 * side))
            return _as_rgb(ImageOps.exif_transpose(image))
    except BadPicture:
        raise
    except Image.DecompressionBombError as error:
        raise too_large from error
    except UnidentifiedImageError as error:
        raise BadPicture("is not an image, or is damaged") from error
    except Exception as error:  # each of Pillow's decoders has errors of its own
        cause = getattr(error, "strerror", None)
        raise BadPicture(f"cannot be read ({cause})" if cause else "is cut off or damaged") from error


def _as_rgb(image: "Image") -> "Image":
    from PIL import Image

    if image.mode.startswith(("I", "F")):  # Pillow would clip these at 255
        values = np.nan_to_num(np.asarray(image, np.float32), posinf=0, neginf=0)
        values -= min(values.min(), 0)
        # Cameras of 12 bits save in 16, and floats run to 1.
        depths = (1, 255, 4095, 65535) if image.mode == "F" else (255, 4095, 65535)
        white = next((depth for depth in depths if depth >= values.max()), values.max())
        image = Image.fromarray(np.rint(values * (255 / white)).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")


def small_picture(path: str, size: int) -> np.ndarray | None:
    """Height x width x 3, with ``size`` as the longer side. None if the file cannot be shown."""
    try:
        return _small_picture(path, Path(path).stat().st_mtime_ns, size)
    except (OSError, BadPicture):
        return None


@lru_cache(512)
def _small_picture(path: str, modified: int, size: int) -> np.ndarray:
    from PIL import Image

    image = open_picture(path, size // 2 + 1)
    width, height = (max(1, round(side * size / max(image.size))) for side in image.size)
    return np.asarray(image.resize((width, height), Image.Resampling.BICUBIC, reducing_gap=2))
