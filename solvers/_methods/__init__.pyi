from .base import Method as Method, Needs as Needs, fit_method as fit_method
from .blending import BLENDED as BLENDED, blend_member as blend_member
from .decision import Decision as Decision
from .diagnostics import (
    Coupling as Coupling,
    Diagnostic as Diagnostic,
    Formula as Formula,
    OutlierScores as OutlierScores,
    Page as Page,
    Workings as Workings,
)
from .from_skada import as_method as as_method, title_of as title_of
from .gfk import GFK as GFK
from .goal import GOAL as GOAL
from .iterations import (
    CONVERGENCE_PAGES as CONVERGENCE_PAGES,
    Iteration as Iteration,
    Snapshot as Snapshot,
    convergence_charts as convergence_charts,
)
from .members import MEMBERS as MEMBERS
from .output_correction import OutputCorrection as OutputCorrection
from .pairs import Pairs as Pairs
from .parameters import AUTO as AUTO, Choice as Choice, Number as Number, Parameter as Parameter
from .plugins import (
    broken_plugins as broken_plugins,
    load_plugin as load_plugin,
    method_entry as method_entry,
    methods as methods,
    plugin_files as plugin_files,
)
from .problem import Problem as Problem
from .rdalr.method import AS_PRINTED as AS_PRINTED, PRINTED_START as PRINTED_START, RDALR as RDALR
from .recentring import ERASES_CHANGE as ERASES_CHANGE, pooled_mean as pooled_mean
from .recommend.method import (
    Recommend as Recommend,
    goal_parameters as goal_parameters,
    lacking_labels as lacking_labels,
)
from .recommend.situation import WIDE as WIDE
from .recommend.weights import RECENTRING as RECENTRING
from .record import Fit as Fit, Fitted as Fitted, snapshot_of as snapshot_of, sources_of as sources_of
from .registry import group_of as group_of
from .skada_adapter import SkadaAdapter as SkadaAdapter
from .subspace import DIMENSION as DIMENSION
