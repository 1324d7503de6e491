"""A run's replay as an animated GIF."""

from pathlib import Path

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from .._core import Progress, ShiftlensError, Update, check_animation_name, quietly, replacing, silent
from .._project import ViewSettings
from .._review import verdict
from .figures import draw_figure, lettered
from .moments import moment_work, scene_at
from .plots import moment_at, replay_length, stage_charts, step_milliseconds
from .scene import Scene
from .sizes import FigureSize
from .summary import heading

_SIZE = FigureSize("an animation", 9.0, 4.7, 11, 100)
_MOST_PICTURES = 30
_PAUSE_MILLISECONDS = 1200


def save_animation(scene: Scene, settings: ViewSettings, path: Path, progress: Progress = silent) -> None:
    """Before beside each moment, at the speed of the playback, with a pause at both ends."""
    check_animation_name(path)
    last = replay_length(scene)
    if not last or scene.result is None:
        raise ShiftlensError("This method has no iterations and no geodesic, so there is nothing to animate.")
    steps = np.unique(np.linspace(0, last, _MOST_PICTURES).round().astype(int)).tolist()
    pictures = []
    with lettered(_SIZE):
        for done, step in enumerate(steps):
            progress(drawing := Update("Drawing the animation", done, len(steps)))
            moment = moment_at(scene, step)
            if moment is not None and (score := moment_work(scene, moment)):
                score(quietly(progress, drawing))
                moment = moment_at(scene, step)
            then = scene_at(scene, moment)
            said = verdict(then.result).line if then.result and then.result.predictions else " "
            charts = stage_charts(then, settings, moment)[-2:]
            canvas = FigureCanvasAgg(draw_figure([charts], f"{heading(scene.result)}\n{said}", _SIZE))
            canvas.draw()
            pictures.append(Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB"))
    # One palette for all, or the colours would flicker.
    colours = Image.fromarray(np.hstack([np.asarray(pictures[at]) for at in (0, -1)])).quantize(
        255, Image.Quantize.FASTOCTREE
    )
    first, *rest = (picture.quantize(palette=colours, dither=Image.Dither.NONE) for picture in pictures)
    each = max(20, round(step_milliseconds(last, settings.speed) * last / len(steps)))
    durations = [_PAUSE_MILLISECONDS, *[each] * (len(rest) - 1), 2 * _PAUSE_MILLISECONDS]
    with replacing(path) as scratch:
        first.save(scratch, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
