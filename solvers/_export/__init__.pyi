from .applying import Applied as Applied, apply_model as apply_model, read_for_model as read_for_model
from .command import recommend_command as recommend_command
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
from .predictions import (
    check_report_name as check_report_name,
    export_answer as export_answer,
    export_own_table as export_own_table,
    export_unusual as export_unusual,
)
from .recommendation import recommend as recommend
from .report import write_report as write_report
from .rows import export_rows as export_rows
from .script import as_python as as_python
