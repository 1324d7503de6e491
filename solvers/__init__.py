"""Headless domain adaptation. The names in ``__all__`` are the whole public interface."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

if _TYPE_CHECKING:
    from ._data.examples import load_example
    from ._data.loading import load_domains
    from ._domain import Domain
    from ._errors import ShiftlensError, ShiftlensWarning
    from ._experiment.recommend.api import recommend
    from ._experiment.scripting import run_experiment
    from ._measures.rod import rank_of_domain
    from ._methods.gfk import GFK
    from ._methods.rdalr import RDALR
    from ._methods.skada_adapter import SkadaAdapter

__all__ = [
    "GFK",
    "RDALR",
    "Domain",
    "ShiftlensError",
    "ShiftlensWarning",
    "SkadaAdapter",
    "load_domains",
    "load_example",
    "rank_of_domain",
    "recommend",
    "run_experiment",
]

# Loaded on first use, so that the window and --help need not wait for scikit-learn and pandas.
_HOMES = {
    "GFK": "._methods.gfk",
    "RDALR": "._methods.rdalr",
    "Domain": "._domain",
    "ShiftlensError": "._errors",
    "ShiftlensWarning": "._errors",
    "SkadaAdapter": "._methods.skada_adapter",
    "load_domains": "._data.loading",
    "load_example": "._data.examples",
    "rank_of_domain": "._measures.rod",
    "recommend": "._experiment.recommend.api",
    "run_experiment": "._experiment.scripting",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(_import_module(_HOMES[name], __name__), name)


def __dir__() -> list[str]:
    return list(__all__)
