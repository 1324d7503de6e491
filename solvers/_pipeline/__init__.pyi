from .alignment import align as align
from .baseline import baselines as baselines, is_unadapted as is_unadapted, unadapted as unadapted
from .categories import without_indicators as without_indicators
from .class_mix import source_shares as source_shares, told_shares as told_shares
from .grid import Axis as Axis, Grid as Grid
from .leaderboard import Candidate as Candidate, Leaderboard as Leaderboard
from .preparation import Prepared as Prepared, aligned_domains as aligned_domains, prepare as prepare
from .preprocess import (
    RECIPES as RECIPES,
    ROW_STEPS as ROW_STEPS,
    Scaling as Scaling,
    fit_scaling as fit_scaling,
)
from .ranking import (
    SourceAdvice as SourceAdvice,
    advice_chart as advice_chart,
    advise_sources as advise_sources,
    rank_domains as rank_domains,
    unusual_rows as unusual_rows,
)
from .recipe_choice import shared_recipe as shared_recipe
from .result import Result as Result, recipe_of as recipe_of
from .running import (
    as_loaded as as_loaded,
    as_recorded as as_recorded,
    flattery as flattery,
    preview as preview,
    renamed as renamed,
    run as run,
    with_baseline as with_baseline,
)
from .settings import Experiment as Experiment, Settings as Settings, Split as Split
from .splits import per_class as per_class
from .tracing import (
    SNAPSHOT_BYTES as SNAPSHOT_BYTES,
    Trace as Trace,
    Tracer as Tracer,
    can_predict as can_predict,
    main_score as main_score,
    predict_with as predict_with,
    trace_of as trace_of,
)
from .wide_sparse import scaled_and_reduced as scaled_and_reduced
