"""The svmlight and LIBSVM text format: a label, then index:value pairs."""

import io
import re
from typing import Any

import numpy as np
from scipy import sparse

from ..._core import ShiftlensError
from ..job import Job
from ..limits import MOST_SPARSE_FEATURES
from ..role import Role
from ..table import Table
from .base import Probe
from .records import columns_table

_PAIR = r"(?:qid|\d+):[-+.\w]+"
# Before the pairs stands a label, several whole ones (1,4), or a label and a quantity (1;10.5).
_LINE = re.compile(rf"\s*(?:(?:[^\s:,;|]+(?:;[-+.\d]+)?|\d+(?:,\d+)+)\s+)?{_PAIR}(?:\s+{_PAIR})*\s*")
_CLOCKS = re.compile(r"[^:]*?(?:\s*\b\d\d?:[0-5]\d\b)+")
# scikit-learn's parser holds the GIL, so it gets a little at a time.
_BLOCK_CHARACTERS = 1 << 18


def is_svmlight(start: str) -> bool:
    """``start`` is the beginning of a file, and may end in the middle of a line."""
    lines = [line.partition("#")[0].split()[:20] for line in start.splitlines()]
    # A lone word says nothing: it may be the label of a sample that is all zeros.
    telling = [" ".join(words) for words in lines if len(words) > 1 or ":" in "".join(words)][:20]
    if all(_CLOCKS.fullmatch(line) for line in telling[len(telling) > 1 :]):  # 06:10 is no index and value
        return False
    return sum(bool(_LINE.fullmatch(line)) for line in telling) * 2 > len(telling)


def load(job: Job, probe: Probe) -> Table:
    blocks, labels = [], []
    line = 1
    while lines := probe.text.readlines(_BLOCK_CHARACTERS):
        rows = {
            at: _label_and_pairs(row) for at, row in enumerate(lines, line) if row.partition("#")[0].strip()
        }
        line += len(lines)
        if not lines[-1].endswith("\n"):
            job.note(f"The last line of {job.name} has no line end, so the file may be cut off.")
        if rows:
            labels += [label for label, _ in rows.values()]
            blocks.append(_parse(job, {at: pairs for at, (_, pairs) in rows.items()}))
    if any(label and ";" in label for label in labels):
        job.note(
            f"The lines of {job.name} start with several values, such as {labels[0]}; the first is the label."
        )
        labels = [label and label.partition(";")[0] for label in labels]
    width = max(block.shape[1] for block in blocks)
    for block in blocks:
        block.resize(block.shape[0], width)
    X: Any = sparse.csr_array(sparse.vstack(blocks))
    # Indices count from 1 unless a 0 occurs. The names keep them, so files of either kind can be aligned.
    first = int(X.nnz > 0 and X.indices.min() > 0)
    table = Table(job.name, X[:, first:] if first else X, list(map(str, range(first, width))), is_pure=True)
    if any(labels):
        table.about = columns_table("the start of each line", [("labels", np.array(labels, object))])
        table.about.stated[0] = Role.LABEL
    return table


def _label_and_pairs(line: str) -> tuple[str | None, str]:
    first, *rest = line.removeprefix("\ufeff").partition("#")[0].split(maxsplit=1)
    return (None, " ".join([first, *rest]).strip()) if ":" in first else (first, "".join(rest).strip())


def _parse(job: Job, rows: dict[int, str]) -> Any:
    """``rows`` holds the pairs of each line, by its number."""
    from sklearn.datasets import load_svmlight_file  # a second's import, which no other format needs

    data = "".join(f"0 {pairs}\n" for pairs in rows.values()).encode()
    try:
        block: Any = load_svmlight_file(io.BytesIO(data), zero_based=True)[0]  # pyright: ignore[reportArgumentType]
        if block.shape[1] > MOST_SPARSE_FEATURES:
            raise OverflowError
    except (ValueError, OverflowError) as error:
        if len(rows) > 1:  # find the line at fault
            for line, pairs in rows.items():
                _parse(job, {line: pairs})
        too_large = f"an index is too large; the limit is {MOST_SPARSE_FEATURES:,} features"
        cause = too_large if isinstance(error, OverflowError) else str(error).rstrip(".")
        raise ShiftlensError(f"Line {min(rows)} of {job.name} is not valid svmlight: {cause}.") from None
    return block
