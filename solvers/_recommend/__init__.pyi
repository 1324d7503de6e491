from .answer import Answer as Answer
from .auditing import Audit as Audit, audit as audit, audit_order as audit_order
from .searching import Goal as Goal, search as search
from .text import (
    RANKING_CAVEAT as RANKING_CAVEAT,
    TextTable as TextTable,
    candidate_table as candidate_table,
    choice_line as choice_line,
    class_table as class_table,
    feature_table as feature_table,
    label_use as label_use,
    remarks as remarks,
    report_text as report_text,
    shift_lines as shift_lines,
    source_lines as source_lines,
    source_table as source_table,
    warnings_of as warnings_of,
)
