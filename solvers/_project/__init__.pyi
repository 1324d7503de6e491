from .description import differences as differences, facts as facts, unusual_settings as unusual_settings
from .document import Document as Document, FileInput as FileInput, Input as Input, Role as Role, Slot as Slot
from .excerpts import Excerpt as Excerpt
from .inputs import (
    MissingFile as MissingFile,
    Resolved as Resolved,
    identify as identify,
    relinked as relinked,
    resolve as resolve,
)
from .kept_results import as_kept as as_kept, from_kept as from_kept
from .migration import MODEL_VERSION as MODEL_VERSION, current_model as current_model
from .recommendation import Recommendation as Recommendation
from .row_labels import RowLabel as RowLabel
from .storage import (
    SUFFIX as SUFFIX,
    Project as Project,
    Record as Record,
    load_project as load_project,
    save_project as save_project,
)
from .sweeping import (
    FLATTERS as FLATTERS,
    Sweep as Sweep,
    document_at as document_at,
    grid_of as grid_of,
    method_to_sweep as method_to_sweep,
    sweep_document as sweep_document,
    sweep_experiment as sweep_experiment,
    sweepable as sweepable,
    usual_values as usual_values,
)
from .view import COLOURINGS as COLOURINGS, PROJECTIONS as PROJECTIONS, ViewSettings as ViewSettings
from .watched import Watched as Watched, with_period as with_period
