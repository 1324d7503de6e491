import numpy as np
import pytest
from PyQt6.QtGui import QTransform

from shiftlens.gui._plots.points import PointImage


@pytest.mark.parametrize("count", [300, 90_000])
def test_each_point_in_view_colours_its_pixel_and_the_last_lies_on_top(qapp, count):
    rng = np.random.default_rng(0)
    points = rng.uniform(-50, 250, (count, 2)) if count > 1000 else 10.0 * rng.integers(-3, 25, (count, 2))
    rgba = rng.integers(1, 256, (count, 4), np.uint8)
    layer = PointImage()
    layer.set_points(points, rgba, np.zeros(count, int))
    drawn = layer.pixels(QTransform(2, 0, 0, -1, 5, 200), 400, 200)[4:-4, 4:-4]

    plain = np.zeros((200, 400), np.uint32)
    for (x, y), colour in zip(points, rgba.view(np.uint32)[:, 0], strict=True):
        if 0 <= 2 * x + 5 < 400 and 0 <= 200 - y < 200:
            plain[int(200 - y), int(2 * x + 5)] = colour
    assert np.array_equal(drawn[plain > 0], plain[plain > 0])
    assert np.count_nonzero(drawn) > 2 * np.count_nonzero(plain)
