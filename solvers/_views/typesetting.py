"""Formulas as outlines, which a window can fill at any size and in any colour."""

from functools import lru_cache

import numpy as np
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextPath

_SIZE = 200
"""Curves are cut into lines at this size, which leaves no corner to be seen."""


@lru_cache(64)
def outlines(tex: str) -> list[np.ndarray]:
    """Closed rings, in ems from the start of the baseline, with y up."""
    font = FontProperties(math_fontfamily="stix")
    return [np.asarray(ring) / _SIZE for ring in TextPath((0, 0), f"${tex}$", _SIZE, font).to_polygons()]
