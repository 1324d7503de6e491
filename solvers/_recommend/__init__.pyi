from .answer import Answer as Answer
from .assembling import answer_of as answer_of
from .auditing import Audit as Audit, audit as audit, audit_chart as audit_chart, audit_order as audit_order
from .candidates import Candidate as Candidate
from .number_answer import NumberAnswer as NumberAnswer
from .number_audit import NumberAudit as NumberAudit
from .plans import BASELINE as BASELINE, RECOMMENDED as RECOMMENDED
from .revising import Goal as Goal, revise as revise, with_result as with_result
from .searching import search as search
from .suggesting import TO_LABEL as TO_LABEL
from .text import (
    RANKING_CAVEAT as RANKING_CAVEAT,
    candidate_table as candidate_table,
    choice_line as choice_line,
    class_table as class_table,
    feature_table as feature_table,
    goal_lines as goal_lines,
    label_use as label_use,
    most_unusual as most_unusual,
    reading_caveat as reading_caveat,
    report_text as report_text,
    source_lines as source_lines,
    source_table as source_table,
    threshold_class as threshold_class,
    unusual_table as unusual_table,
    warnings_of as warnings_of,
)
from .text_table import TextTable as TextTable
from .typed import as_known as as_known
from .verdict import accuracy_verdict as accuracy_verdict
