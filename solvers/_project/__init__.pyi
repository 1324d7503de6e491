from .applying import Applied as Applied, apply_model as apply_model, read_for_model as read_for_model
from .command import recommend_command as recommend_command
from .description import differences as differences, facts as facts, unusual_settings as unusual_settings
from .document import Document as Document, FileInput as FileInput, Input as Input, Role as Role, Slot as Slot
from .inputs import (
    MissingFile as MissingFile,
    Resolved as Resolved,
    identify as identify,
    relinked as relinked,
    resolve as resolve,
)
from .keeping import as_kept as as_kept, from_kept as from_kept
from .label_files import (
    read_labels as read_labels,
    write_labels as write_labels,
    write_rows_to_label as write_rows_to_label,
)
from .model import MODEL_KINDS as MODEL_KINDS, FittedModel as FittedModel
from .own_columns import (
    OWN_TABLE_KINDS as OWN_TABLE_KINDS,
    Additions as Additions,
    check_own_table_name as check_own_table_name,
    write_own_table as write_own_table,
)
from .row_labels import RowLabel as RowLabel
from .script import as_python as as_python
from .storage import (
    SUFFIX as SUFFIX,
    Project as Project,
    Record as Record,
    load_project as load_project,
    save_project as save_project,
)
from .view import COLOURINGS as COLOURINGS, PROJECTIONS as PROJECTIONS, ViewSettings as ViewSettings
