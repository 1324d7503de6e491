"""Named columns of any NumPy type, as a table."""

import numpy as np

from ..job import Job
from ..table import Table


def records_table(job: Job, records: np.ndarray) -> Table:
    """An array with named fields, as a table."""
    records = records.reshape(-1)
    names, blocks, texts = [], [], {}
    for name in records.dtype.names or ():
        field = records[name].reshape(len(records), -1)
        if field.dtype.kind not in "biuf":
            texts[len(names)] = np.array([text or None for text in strings(field[:, 0])], object)
            field = np.full((len(records), 1), np.nan)
        blocks.append(field)
        names += [name] if field.shape[1] == 1 else [f"{name} {at}" for at in range(field.shape[1])]
    return Table(job.name, np.hstack(blocks, dtype=float), names, texts)


def strings(values: np.ndarray) -> list[str]:
    """Text of any of NumPy's kinds, without its padding."""
    items = values.tolist()
    return [
        (item.decode(errors="replace") if isinstance(item, bytes) else str(item)).strip() for item in items
    ]
