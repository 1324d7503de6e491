from .answer import RANKING_CAVEAT as RANKING_CAVEAT, Answer as Answer
from .api import recommend as recommend
from .plans import Plan as Plan
from .searching import search as search
from .text import (
    TextTable as TextTable,
    candidate_table as candidate_table,
    feature_table as feature_table,
    remarks as remarks,
    report_text as report_text,
    source_lines as source_lines,
    source_table as source_table,
)
