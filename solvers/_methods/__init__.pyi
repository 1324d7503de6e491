from .base import Method as Method, NeedsTargetLabels as NeedsTargetLabels, Problem as Problem
from .diagnostics import (
    Coupling as Coupling,
    Diagnostic as Diagnostic,
    OutlierScores as OutlierScores,
    Page as Page,
    convergence_pages as convergence_pages,
)
from .gfk import GFK as GFK
from .parameters import AUTO as AUTO, Choice as Choice, Number as Number, Parameter as Parameter
from .rdalr.alm import Iteration as Iteration
from .rdalr.method import RDALR as RDALR
from .registry import METHODS as METHODS, method_entry as method_entry
from .skada_adapter import SkadaAdapter as SkadaAdapter
from .subspace import DIMENSION as DIMENSION
