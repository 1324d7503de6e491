"""Labels as people type them."""

import numpy as np

from .._core import UNLABELLED, Classes, folded


def as_known_labels(labels: np.ndarray, classes: Classes) -> np.ndarray:
    """Each label as the class that it names, in any case, or else as it is."""
    by_name = {
        folded(name): value for name, value in zip(classes.names, classes.values.tolist(), strict=True)
    }
    codes = classes.encode(labels, len(labels))
    found = [
        by_name.get(folded(str(label)), label) if code == UNLABELLED else classes.values.tolist()[code]
        for label, code in zip(labels.tolist(), codes, strict=True)
    ]
    return np.array(found, object)
