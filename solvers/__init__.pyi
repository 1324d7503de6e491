from ._core import Domain as Domain, ShiftlensError as ShiftlensError, ShiftlensWarning as ShiftlensWarning
from ._examples import load_example as load_example
from ._measures import rank_of_domain as rank_of_domain
from ._methods import GFK as GFK, RDALR as RDALR, SkadaAdapter as SkadaAdapter
from ._pipeline import run_experiment as run_experiment
from ._reading import load_domains as load_domains
from ._recommend import recommend as recommend
