"""Published splits, in the layout of Hoffman et al. 2013: one MATLAB file for each pair of domains."""

from pathlib import Path
from typing import Any

import numpy as np

from .._core import Domain, ShiftlensError, words
from .._pipeline import Split
from .papers import identify


def read_splits(folder: Path, source: Domain, target: Domain, trials: int) -> list[Split]:
    """The first ``trials`` splits from the file of ``folder`` whose name has SOURCE-TARGET in it."""
    from scipy.io import loadmat  # slow to import

    path = _file_of_pair(folder, source, target)
    try:
        stored = loadmat(path, squeeze_me=False, struct_as_record=False)
        train, test = stored["train"].item(), stored["test"].item()
        lists = [list(np.ravel(cells)) for cells in (train.source, train.target, test.target)]
    except Exception as error:  # SciPy has no one error for a damaged file
        raise ShiftlensError(
            f"{path.name} is not a MATLAB file with the cells train.source, train.target and test.target."
        ) from error
    if (held := min(map(len, lists))) < trials:
        raise ShiftlensError(f"{path.name} holds {held} trials, and {trials} were asked for.")
    return [
        Split(
            (_rows(lists[0][trial], source, path),),
            _rows(lists[1][trial], target, path),
            _rows(lists[2][trial], target, path),
        )
        for trial in range(trials)
    ]


def _file_of_pair(folder: Path, source: Domain, target: Domain) -> Path:
    if not folder.is_dir():
        raise ShiftlensError(f"{folder} is not a folder of split files.")
    pair = "-".join(identify(domain).office or domain.name for domain in (source, target))
    wanted = f" {' '.join(words(pair))} "
    found = [path for path in sorted(folder.glob("*.mat")) if wanted in f" {' '.join(words(path.stem))} "]
    if len(found) != 1:
        raise ShiftlensError(f"{folder} needs one .mat file with {pair} in its name, and has {len(found)}.")
    return found[0]


def _rows(cell: Any, domain: Domain, path: Path) -> np.ndarray:
    numbers, rows = np.ravel(cell), domain.X.shape[0]
    if numbers.dtype.kind not in "iuf" or not np.isin(numbers, np.arange(1, rows + 1)).all():
        raise ShiftlensError(f"{path.name} does not fit {domain.name}, whose rows count from 1 to {rows}.")
    return np.unique(numbers.astype(int) - 1)
