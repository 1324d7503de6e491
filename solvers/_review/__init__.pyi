from .auditing import (
    as_known as as_known,
    audit as audit,
    audit_chart as audit_chart,
    audit_order as audit_order,
    before_labelling as before_labelling,
    checked_truth as checked_truth,
    evidence as evidence,
)
from .comparing import compared as compared
from .finding import Finding as Finding
from .judgement import Verdict as Verdict, verdict as verdict
from .shares import estimated_shares as estimated_shares
from .shift import (
    moved_rows as moved_rows,
    shift_report as shift_report,
    unusual as unusual,
    with_ties_unmoved as with_ties_unmoved,
)
from .sites import (
    Checks as Checks,
    run_sites as run_sites,
    scoreboard as scoreboard,
    sites_line as sites_line,
)
from .sources import source_report as source_report
from .suggesting import TO_LABEL as TO_LABEL, to_label as to_label, to_label_besides as to_label_besides
from .tables import (
    SCORES as SCORES,
    TextTable as TextTable,
    candidate_facts as candidate_facts,
    candidate_table as candidate_table,
    class_table as class_table,
    confusion_table as confusion_table,
    feature_table as feature_table,
    most_unusual as most_unusual,
    source_table as source_table,
    unusual_table as unusual_table,
)
from .text import (
    RANKING_CAVEAT as RANKING_CAVEAT,
    cautions as cautions,
    choice_line as choice_line,
    goal_lines as goal_lines,
    label_use as label_use,
    ranking_line as ranking_line,
    reading_caveat as reading_caveat,
    reason as reason,
    shift_lines as shift_lines,
    source_lines as source_lines,
    threshold_class as threshold_class,
)
from .whole_text import explanation as explanation
