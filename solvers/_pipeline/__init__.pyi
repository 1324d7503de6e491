from .alignment import align as align
from .categories import without_indicators as without_indicators
from .preparation import Prepared as Prepared, prepare as prepare
from .preprocess import RECIPES as RECIPES, Scaling as Scaling
from .ranking import (
    SourceAdvice as SourceAdvice,
    advice_chart as advice_chart,
    advise_sources as advise_sources,
    rank_domains as rank_domains,
    shared_recipe as shared_recipe,
    unusual_rows as unusual_rows,
)
from .running import (
    Result as Result,
    as_loaded as as_loaded,
    as_recorded as as_recorded,
    preview as preview,
    run as run,
)
from .scoring import Outcome as Outcome
from .scripting import run_experiment as run_experiment
from .settings import Experiment as Experiment, Settings as Settings, Split as Split
from .splits import per_class as per_class
from .tasks import TASK_KINDS as TASK_KINDS
from .wide_sparse import scaled_and_reduced as scaled_and_reduced
