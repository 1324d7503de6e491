from .applying import Applied as Applied, apply_model as apply_model, read_for_model as read_for_model
from .description import differences as differences, facts as facts, unusual_settings as unusual_settings
from .document import Document as Document, FileInput as FileInput, Input as Input, Role as Role, Slot as Slot
from .inputs import (
    MissingFile as MissingFile,
    Resolved as Resolved,
    identify as identify,
    relinked as relinked,
    resolve as resolve,
)
from .model import MODEL_KINDS as MODEL_KINDS, FittedModel as FittedModel
from .script import as_python as as_python
from .storage import (
    SUFFIX as SUFFIX,
    Project as Project,
    Record as Record,
    load_project as load_project,
    save_project as save_project,
)
from .view import COLOURINGS as COLOURINGS, PROJECTIONS as PROJECTIONS, ViewSettings as ViewSettings
