"""Named tensors in a .safetensors file."""

import numpy as np
from safetensors import deserialize

from ..job import Job
from ..limits import check_dense
from ..table import Unreadable, Variables
from .base import Probe

_KINDS = {"F": "f", "I": "i", "U": "u"}


def load(job: Job, probe: Probe) -> Variables:
    check_dense(job.name, (job.path.stat().st_size,), 2)
    tensors = sorted(deserialize(probe.stream.read()), key=lambda pair: pair[0])
    return {name: _array(own["dtype"], own["data"], own["shape"]) for name, own in tensors}


def _array(kind: str, stored: bytearray, shape: list[int]) -> np.ndarray | Unreadable:
    if kind == "BF16":  # the upper half of a float32
        return (np.frombuffer(stored, "<u2").astype("<u4") << 16).view("<f4").reshape(shape)
    if kind == "BOOL":
        return np.frombuffer(stored, bool).reshape(shape)
    if kind[0] not in _KINDS or not kind[1:].isdecimal() or int(kind[1:]) < 8:
        return Unreadable(f"its values are of type {kind}; save them as float32")
    return np.frombuffer(stored, f"<{_KINDS[kind[0]]}{int(kind[1:]) // 8}").reshape(shape)
