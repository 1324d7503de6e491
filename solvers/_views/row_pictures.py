"""A row of pixels as loaded, as adapted and as left over; and a spectrum as a curve."""

import numpy as np

from .._core import Curves, PixelGrid, Series, floats, pixel_grid, take_rows
from .._numerics import Affine
from .._pipeline import Prepared
from .change_charts import ordered_places
from .palette import DIVERGING, ramp
from .scene import Scene

_MOST_MEAN_ROWS = 300


def row_pictures(scene: Scene, index: int) -> tuple[tuple[str, np.ndarray], ...]:
    """RGB bytes by title. Adapted rows are shown as the target's rows would look before preprocessing."""
    samples, prepared, part = scene.samples, scene.backdrop.prepared, int(scene.samples.domain[index])
    if (grid := pixel_grid(samples.domains[part], samples.domains)) is None:
        return ()
    pictures = [
        ("As loaded", grid.picture(floats(take_rows(samples.domains[part], samples.row[[index]]))[0]))
    ]
    if not _keeps_columns(prepared, grid):
        return tuple(pictures)
    place, mean = index - int(np.searchsorted(samples.domain, part)), prepared.target_scaling.mean
    if (adapted := _in_input_space(scene, part, place)) is not None:
        pictures.append(
            ("As adapted", grid.picture(_unscaled(adapted, prepared) + (0 if mean is None else mean)))
        )
    if scene.coupling is not None and not samples.in_target[index]:
        error = grid.arranged(_unscaled(scene.coupling.terms(part, np.array([place]))[2][0], prepared)).mean(
            -1
        )
        pictures.append(("Left over (E)", ramp(DIVERGING, 0.5 + 0.5 * error / (np.abs(error).max() or 1))))
    return tuple(pictures)


def _keeps_columns(prepared: Prepared, grid: PixelGrid) -> bool:
    """Matching columns by name may have dropped or moved some."""
    names = [own.feature_names for own in (*prepared.experiment.domains, prepared.aligned[-1])]
    orders = {tuple(own) for own in names if own is not None}
    return prepared.aligned[-1].X.shape[1] == grid.height * grid.width * grid.channels and len(orders) <= 1


def _in_input_space(scene: Scene, part: int, place: int) -> np.ndarray | None:
    """A linear map's output is turned back onto the pixels, which keeps the model's distances."""
    if (adapted := scene.adapted()) is None:
        return None
    row = [*adapted.sources, adapted.target][part][place]
    if adapted.target is scene.backdrop.prepared.problem.target:
        return row
    mapping = scene.result and scene.whole is None and scene.result.fit.target_map
    if not isinstance(mapping, Affine):
        return None
    if mapping.matrix is None:
        return row
    left, sizes, right = np.linalg.svd(mapping.matrix, full_matrices=False)
    return left @ (right @ row) / (sizes[0] or 1)


def _unscaled(row: np.ndarray, prepared: Prepared) -> np.ndarray:
    matrix, gain = prepared.reduction.matrix, prepared.target_scaling.gain
    row = row if matrix is None else matrix @ row
    return row if gain is None else row / np.where(gain > 0, gain, np.inf)


def row_curve(scene: Scene, index: int) -> Curves | None:
    """Beside the other side's mean, if the features have an order."""
    samples, aligned, part = scene.samples, scene.backdrop.prepared.aligned, int(scene.samples.domain[index])
    if pixel_grid(samples.domains[part], samples.domains) or samples.domains[part].provenance.encoding:
        return None
    other = 0 if samples.in_target[index] else len(aligned) - 1
    count = aligned[other].X.shape[0]
    others = floats(take_rows(aligned[other], np.arange(0, count, 1 + count // _MOST_MEAN_ROWS)))
    if (places := ordered_places(others, aligned[part].feature_names)) is None:
        return None
    series = (
        Series("this row", places[1], floats(take_rows(aligned[part], samples.row[[index]]))[0], colour=part),
        Series(f"mean of {aligned[other].name}", places[1], others.mean(0), colour=other),
    )
    return Curves("As loaded", places[0], "value", series)
