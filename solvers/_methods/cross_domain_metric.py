"""The symmetric transform of Saenko, Kulis, Fritz and Darrell (ECCV 2010): "Metric" and "DAML"."""

import numpy as np

from .itml import ITML


class CrossDomainMetric(ITML):
    """Learn a distance under which a source row is near the target rows of its class and far from others.

    It is ITML with no constraint inside a domain, so all that it learns goes to bridging them.
    """

    fails_when = "It needs labelled target rows, and can overfit a few."

    def needs_target_labels(self) -> bool:
        return True

    def _pairs(self, source_rows: int, target_rows: int) -> tuple[np.ndarray, np.ndarray]:
        first, second = np.indices((source_rows, target_rows)).reshape(2, -1)
        return first, source_rows + second
