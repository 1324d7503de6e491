from .change_effects import (
    MOST_EFFECT_ROWS as MOST_EFFECT_ROWS,
    NOTABLE_EFFECT as NOTABLE_EFFECT,
    Effects as Effects,
    effect_in_words as effect_in_words,
)
from .change_words import ColumnChange as ColumnChange, column_change as column_change
from .class_map import (
    MOST_CORNERS as MOST_CORNERS,
    MOST_VOTERS as MOST_VOTERS,
    VOTERS as VOTERS,
    ClassMap as ClassMap,
    Votes as Votes,
    stacked_rows as stacked_rows,
)
from .column_summary import ColumnSummary as ColumnSummary
from .embedding import tsne as tsne
from .feature_shift import (
    GAPS_SUFFIX as GAPS_SUFFIX,
    FeatureShift as FeatureShift,
    most_shifted as most_shifted,
)
from .nearness import (
    closeness_sample as closeness_sample,
    nearest_distances as nearest_distances,
    unusual_scores as unusual_scores,
)
from .projection import Projection as Projection, facing as facing, project as project
from .recorded import Recorded as Recorded
from .rod import RodMatrix as RodMatrix, rank_of_domain as rank_of_domain, rod_matrix as rod_matrix
from .sdm import (
    LARGEST_AUTOMATIC as LARGEST_AUTOMATIC,
    THRESHOLD as THRESHOLD,
    automatic_dimension as automatic_dimension,
    disagreement as disagreement,
    sdm_chart as sdm_chart,
    subspace as subspace,
)
from .separation import shift_plane as shift_plane
from .shift import (
    FEWEST_ROWS as FEWEST_ROWS,
    MOST_ROWS as MOST_ROWS,
    Shift as Shift,
    column_name as column_name,
    measure_shift as measure_shift,
    median_kernel as median_kernel,
    sample_rows as sample_rows,
)
from .usual_rows import Drift as Drift, UsualRows as UsualRows
