from .affine import Affine as Affine
from .columnwise import Ranking as Ranking, Standardising as Standardising
from .damping import DAMPED_DIRECTIONS as DAMPED_DIRECTIONS, Damping as Damping
from .folds import deal as deal, folds_of as folds_of
from .geodesic import Geodesic as Geodesic
from .lanczos import leading_eigenpairs as leading_eigenpairs
from .logdet import (
    Constraints as Constraints,
    learn_metric as learn_metric,
    squared_distances as squared_distances,
)
from .mixing import shortest_mix as shortest_mix
from .neighbours import nearest as nearest, smallest as smallest, squared_gaps as squared_gaps
from .pca import (
    Principal as Principal,
    principal as principal,
    scatter as scatter,
    total_variance as total_variance,
)
from .perturbation import perturbation_weights as perturbation_weights
from .pls import pls_basis as pls_basis
from .residue import without_residue as without_residue
from .reuse import (
    Trained as Trained,
    reused as reused,
    reused_by_content as reused_by_content,
    reused_last as reused_last,
    reusing as reusing,
    trained_once as trained_once,
    training as training,
)
from .ridge import RidgeSystem as RidgeSystem
from .roc import auc as auc
from .span import gram as gram, row_norms as row_norms, row_span as row_span
from .spread import content_order as content_order, shuffled_rows as shuffled_rows, spread_rows as spread_rows
from .threads import (
    allowed_threads as allowed_threads,
    on_one_thread as on_one_thread,
    scipy_on_one_thread as scipy_on_one_thread,
)
