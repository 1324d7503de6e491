from .alignment import align as align
from .categories import without_indicators as without_indicators
from .preparation import Prepared as Prepared, prepare as prepare
from .preprocess import (
    RECIPES as RECIPES,
    Scaling as Scaling,
    fit_pooled_scaling as fit_pooled_scaling,
    looks_like_amounts as looks_like_amounts,
)
from .ranking import rank_domains as rank_domains
from .running import Result as Result, run as run
from .scripting import run_experiment as run_experiment
from .settings import Experiment as Experiment, Settings as Settings, Split as Split
from .splits import per_class as per_class
