from .animation import save_animation as save_animation
from .backdrop import Frame as Frame
from .changes import (
    Changes as Changes,
    ShiftDescription as ShiftDescription,
    change_in_words as change_in_words,
    describe_shift as describe_shift,
    effect_text as effect_text,
    find_changes as find_changes,
)
from .figures import save_figure as save_figure
from .inspection import (
    Relatives as Relatives,
    RowFacts as RowFacts,
    inspect_row as inspect_row,
    row_title as row_title,
    row_values as row_values,
    selection_facts as selection_facts,
)
from .lettering import short_names as short_names, short_number as short_number
from .lineup import (
    Entry as Entry,
    entry_of as entry_of,
    line_up as line_up,
    lineup_figure as lineup_figure,
    ranked as ranked,
    usual_methods as usual_methods,
)
from .matrices import (
    COUPLING_PAGE as COUPLING_PAGE,
    Confusion as Confusion,
    confusion as confusion,
    coupling_page as coupling_page,
    equation as equation,
)
from .moments import (
    curve_work as curve_work,
    dimension_work as dimension_work,
    moment_work as moment_work,
    scene_at as scene_at,
)
from .number_views import value_charts as value_charts
from .overlays import with_class_names as with_class_names
from .pacing import Pacer as Pacer
from .palette import (
    DIVERGING as DIVERGING,
    GREY as GREY,
    MARKED as MARKED,
    category_colour as category_colour,
    cell_ink as cell_ink,
    drawing_order as drawing_order,
    heat_scale as heat_scale,
    line_dashes as line_dashes,
    marker_shape as marker_shape,
    point_colours as point_colours,
    ramp as ramp,
    rgb as rgb,
    score_stops as score_stops,
)
from .plots import (
    FLOW_STEPS as FLOW_STEPS,
    Moment as Moment,
    colourings as colourings,
    moment_at as moment_at,
    replay_length as replay_length,
    shares_axes as shares_axes,
    stage_bounds as stage_bounds,
    stage_chart as stage_chart,
    stage_charts as stage_charts,
    step_milliseconds as step_milliseconds,
    suited_colouring as suited_colouring,
)
from .reliability import reliability_chart as reliability_chart
from .samples import NumberSamples as NumberSamples, Samples as Samples, Side as Side
from .scene import (
    Preview as Preview,
    Scene as Scene,
    scene_of as scene_of,
    scene_renamed as scene_renamed,
    watch as watch,
)
from .sizes import FIGURE_SIZES as FIGURE_SIZES
from .solver_charts import (
    SCORE as SCORE,
    Pin as Pin,
    in_parts as in_parts,
    overlaid as overlaid,
    scored_pages as scored_pages,
    swing as swing,
    trace_charts as trace_charts,
    trace_so_far as trace_so_far,
)
from .space import Viewpoint as Viewpoint
from .summary import heading as heading, whole_figure as whole_figure
from .timeline import Timeline as Timeline
from .turn import shows_turn as shows_turn, with_turn as with_turn
from .typesetting import outlines as outlines
from .views import Stage as Stage
