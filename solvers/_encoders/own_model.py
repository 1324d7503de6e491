"""The user's own image network, as an ONNX file."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from .._core import Progress, ShiftlensError, Update, sha256_of
from .base import Describe, Encoder
from .pixels import Framing
from .runtime import first_line, onnx_session

_SETTINGS = "preprocessor_config.json"
_TYPES = {"tensor(float)": np.float32, "tensor(float16)": np.float16, "tensor(uint8)": np.uint8}
_POOLED = ("image_embeds", "pooler_output", "embedding", "embeddings", "features")


class OwnModel(Encoder):
    id, kind, title = "onnx", "image", "Your own ONNX model"
    summary = "A network that takes one image and gives its features."
    needs_location = True
    recipe = 2

    def __init__(self, location: Path | None = None) -> None:
        if location is None:
            raise ShiftlensError("To use your own model, give the path of its .onnx file as the encoder.")
        super().__init__(location)
        self._file, self.title = location, location.name

    @classmethod
    def lies_at(cls, path: Path) -> bool:
        return path.suffix.lower() == ".onnx" and path.is_file()

    def files_digest(self) -> str:
        beside = [self._file.with_name(self._file.name + end) for end in (".data", "_data")]
        digests = [sha256_of(path) for path in (self._file, *beside) if path.is_file()]
        return repr((digests, self._colours))

    @cached_property
    def _colours(self) -> dict[str, Any]:
        """The mean and spread of each channel, where a file beside the model states them."""
        path = self._file.with_name(_SETTINGS)
        if not path.is_file():
            return {}
        try:
            stated = json.loads(path.read_bytes())
            if not stated.get("do_normalize", True):
                return {"mean": (0.0,) * 3, "spread": (1.0,) * 3}
            keys = {"mean": "image_mean", "spread": "image_std"}
            return {
                name: tuple(np.broadcast_to(np.array(stated[key], float), 3).tolist())
                for name, key in keys.items()
            }
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise ShiftlensError(f"{path} must give image_mean and image_std, three numbers each.") from error

    def notes(self) -> list[str]:
        assumed = f"No {_SETTINGS} lies beside {self.title}, so pixels are normalised as for ImageNet."
        return [] if self._colours else [assumed]

    def start(self, progress: Progress) -> Describe:
        progress(Update(f"Loading {self.title}"))
        try:
            session = onnx_session(self._file)
        except Exception as error:
            raise ShiftlensError(f"{self.title} is not an ONNX model ({first_line(error)}).") from error
        entry, *others = session.get_inputs() or [None]
        shape = [size if isinstance(size, int) else 0 for size in entry.shape] if entry else []
        if entry is None or others or len(shape) != 4 or entry.type not in _TYPES:
            raise ShiftlensError(f"{self.title} must have one input: a batch of images, with four axes.")
        is_planar = shape[1] in (1, 3) or shape[3] not in (1, 3)
        channels, height, width = shape[1:] if is_planar else (shape[3], *shape[1:3])
        framing = Framing(height or 224, width or 224, self.recipe == 1, **self._colours)
        names = [output.name for output in session.get_outputs()]
        output = next((name for name in _POOLED if name in names), names[0])

        def describe(path: str) -> np.ndarray:
            dtype = _TYPES[entry.type]
            x = framing.framed(path).transpose(2, 0, 1)[None] if dtype is np.uint8 else framing.pixels(path)
            x = x.mean(1, keepdims=True) if channels == 1 else x
            x = np.repeat(x if is_planar else x.transpose(0, 2, 3, 1), shape[0] or 1, 0).astype(dtype)
            try:
                values = np.asarray(session.run([output], {entry.name: x})[0][0], np.float32)
            except Exception as error:
                raise ShiftlensError(f"{self.title} failed on an image ({first_line(error)}).") from error
            if values.ndim == 3:  # a map of features
                values = values.mean((1, 2) if is_planar else (0, 1))
            elif values.ndim == 2:  # a transformer's tokens, the class token first
                values = values[0]
            if not np.isfinite(values).all():
                raise ShiftlensError(f"{self.title} gave missing or infinite values for {path}.")
            return values.ravel()

        return describe
