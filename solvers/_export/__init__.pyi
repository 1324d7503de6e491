from .applying import Applied as Applied, apply_model as apply_model, read_for_model as read_for_model
from .columns import COLUMNS as COLUMNS, Part as Part
from .command import recommend_command as recommend_command
from .comparison import Comparison as Comparison, compare_methods as compare_methods
from .corrected import write_corrected as write_corrected
from .domain_table import write_domains as write_domains
from .facts import (
    prediction_facts as prediction_facts,
    result_facts as result_facts,
    review_facts as review_facts,
)
from .frame import (
    all_parts as all_parts,
    table_of as table_of,
    target_part as target_part,
    write_added as write_added,
    write_features as write_features,
    write_parts as write_parts,
    write_unusual as write_unusual,
)
from .label_files import (
    read_labels as read_labels,
    refuse_replacing_labels as refuse_replacing_labels,
    write_labels as write_labels,
    write_rows_to_label as write_rows_to_label,
)
from .library import recommend as recommend, run_experiment as run_experiment
from .library_monitor import monitor as monitor
from .library_result import checked_audit as checked_audit
from .library_sweep import sweep as sweep
from .model import MODEL_KINDS as MODEL_KINDS, FittedModel as FittedModel
from .over_time import (
    advised_model as advised_model,
    change_table as change_table,
    monitoring_facts as monitoring_facts,
    period_table as period_table,
    policy_table as policy_table,
    write_monitoring_report as write_monitoring_report,
)
from .own_columns import (
    check_own_table_name as check_own_table_name,
    own_table_kinds as own_table_kinds,
)
from .private_paths import DataFolder as DataFolder
from .report import write_report as write_report
from .script import as_python as as_python
