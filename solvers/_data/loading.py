"""From a path to domains."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import scipy.io

from .._domain import Domain
from .._progress import Progress, Update, silent
from .options import ReadOptions
from .report import Contents, Layout, Reading


def load_domains(path: str | Path, **options: Any) -> list[Domain]:
    return read(Path(path), ReadOptions.from_json(options), silent).domains


def read(path: Path, options: ReadOptions, progress: Progress) -> Reading:
    progress(Update(f"Reading {path.name}"))
    if path.suffix in (".mat", ".npz"):
        stored = scipy.io.loadmat(path) if path.suffix == ".mat" else np.load(path)
        arrays = sorted((stored[key] for key in stored if key[0] != "_"), key=lambda array: -array.size)
        domain = Domain(path.stem, arrays[0], arrays[1] if len(arrays) > 1 else None)
    else:
        frame = pd.read_csv(path, sep=None, engine="python")
        last = frame.columns[-1]
        y = None if frame[last].dtype.kind == "f" and last != "label" else frame.pop(last).to_numpy()
        domain = Domain(path.stem, frame.to_numpy(), y, feature_names=list(frame.columns))
    return Reading([domain], [Layout(path.suffix)], [], [path], [], Contents())
