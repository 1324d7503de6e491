from ._core import (
    Curves as Curves,
    Domain as Domain,
    Series as Series,
    ShiftlensError as ShiftlensError,
    ShiftlensWarning as ShiftlensWarning,
)
from ._examples import load_example as load_example
from ._export import (
    compare_methods as compare_methods,
    monitor as monitor,
    recommend as recommend,
    run_experiment as run_experiment,
    sweep as sweep,
)
from ._measures import rank_of_domain as rank_of_domain
from ._methods import (
    GFK as GFK,
    RDALR as RDALR,
    Choice as Choice,
    Fit as Fit,
    Iteration as Iteration,
    Method as Method,
    Number as Number,
    OutlierScores as OutlierScores,
    Problem as Problem,
    SkadaAdapter as SkadaAdapter,
)
from ._monitor import take_periods as take_periods
from ._numerics import Affine as Affine
from ._reading import load_domains as load_domains
from ._views import describe_shift as describe_shift
