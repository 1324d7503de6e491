"""The class map as a picture: its outline, and the names of its classes."""

from dataclasses import replace

import numpy as np

from .._core import Landmark, Shape
from .._measures import MOST_CORNERS, VOTERS, ClassMap, Projection
from .samples import Samples

BY_VOTES = f"its {VOTERS} nearest source rows"


def class_view(
    layout: ClassMap,
    samples: Samples,
    points: np.ndarray,
    rows: np.ndarray,
    *,
    by: str = BY_VOTES,
) -> Projection:
    """``points`` are those of the target's ``rows``. A source row is at its class, and is not drawn."""
    drawn = np.flatnonzero(samples.in_target)[rows]
    everything, shown = np.zeros((len(samples), 2)), np.zeros(len(samples), bool)
    known = np.isin(samples.truth, layout.classes) & ~samples.in_target
    everything[known] = layout.places[np.searchsorted(layout.classes, samples.truth[known])]
    everything[drawn], shown[drawn] = points, True
    names = [samples.class_names[code] for code in layout.classes]
    named = list(zip(names, layout.places.tolist(), layout.classes.tolist(), strict=True))
    total = np.count_nonzero(samples.in_target)
    view = Projection(everything, "", "", "", shown=shown)
    if len(rows) < total:
        view = replace(view, description=f"{len(rows):,} of {total:,} rows")
    if len(named) == 2:
        return replace(
            view,
            x_label="leaning to a class",
            y_label="near ←  → far from the source",
            caption=f"Each point is a target row, leaning toward the class of {by}. "
            "Pure colours at the sides are good.",
            shapes=(Shape([np.array([[0, -1], [0, 1.1]])]),),
            marks=tuple(Landmark(name, x, 1.02, code, (-x, 1)) for name, (x, _), code in named),
            isotropic=False,
            reach=np.array([[-1, -0.9], [1, 1.15]]),
        )
    if len(named) <= MOST_CORNERS:
        ring = layout.places[np.argsort(np.arctan2(*layout.places.T))]
        return replace(
            view,
            caption=f"Each point is a target row, drawn toward the classes of {by}. "
            "Pure colours at the corners are good.",
            shapes=(Shape([np.vstack([ring, ring[:1]])], stroke=0.45, fill=0.07),),
            marks=tuple(Landmark(name, 1.14 * x, 1.14 * y, code, (x, y)) for name, (x, y), code in named),
            reach=np.array([[-1.5, -1.22], [1.5, 1.22]]),
        )
    square = 0.47 * np.array([[-1, -1], [1, -1], [1, 1], [-1, 1], [-1, -1]])
    return replace(
        view,
        caption=f"Each point is a target row, in the cell of the class of {by}. Cells "
        "of one colour are good; zoom for names.",
        shapes=(Shape(list(layout.places[:, None] + square), stroke=0, fill=0.12),),
        marks=tuple(Landmark(name, x, y + 0.47, code, (0, -1)) for name, (x, y), code in named),
        reach=np.array([layout.places.min(0) - 0.5, layout.places.max(0) + 0.5]),
    )
