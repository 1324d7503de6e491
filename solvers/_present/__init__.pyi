from .figures import save_figure as save_figure
from .matrices import Confusion as Confusion, confusion as confusion
from .palette import (
    GREY as GREY,
    MARKED as MARKED,
    SCORES as SCORES,
    category_colour as category_colour,
    cell_ink as cell_ink,
    drawing_order as drawing_order,
    heat_scale as heat_scale,
    marker_shape as marker_shape,
    point_colours as point_colours,
    ramp as ramp,
    region_pixels as region_pixels,
    rgb as rgb,
    top_score as top_score,
)
from .predictions import export_answer as export_answer
from .recommendation import recommend as recommend
from .rows import export_rows as export_rows
from .samples import Samples as Samples, Side as Side
from .scene import (
    SAME_AXES as SAME_AXES,
    Scene as Scene,
    scene_of as scene_of,
    watch as watch,
    with_tsne as with_tsne,
)
from .summary import accuracy_line as accuracy_line, heading as heading, whole_figure as whole_figure
from .timeline import Frame as Frame
