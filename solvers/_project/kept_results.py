"""Results inside a project file, as text."""

import base64
import io
import json
import zipfile
import zlib
from typing import Any, TypeVar

import numpy as np

from .._core import ShiftlensError, packed, unpacked

Kept = TypeVar("Kept")


def as_kept(value: Any) -> str:
    """Anything storable, as a compressed .npz of plain arrays in Base64."""
    arrays: dict[str, np.ndarray] = {}
    header, stream = json.dumps(packed(value, arrays, "value")), io.BytesIO()
    np.savez_compressed(stream, allow_pickle=False, header=header, **arrays)
    return base64.b64encode(stream.getvalue()).decode()


def from_kept(text: str, kind: type[Kept]) -> Kept:
    try:
        with np.load(io.BytesIO(base64.b64decode(text)), allow_pickle=False) as stored:
            value = unpacked(json.loads(stored["header"].item()), stored, finite=False)
        if isinstance(value, kind):
            return value
        raise ValueError("it holds something else")
    except (
        ValueError,
        TypeError,
        LookupError,
        AttributeError,
        EOFError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise ShiftlensError("A result that the project kept is damaged. Run it again.") from error
