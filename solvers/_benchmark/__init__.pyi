from .analyses import ANALYSES as ANALYSES
from .export import (
    check_score_table_name as check_score_table_name,
    summary_rows as summary_rows,
    text_grid as text_grid,
    trial_rows as trial_rows,
    write_rows as write_rows,
    write_score_table as write_score_table,
)
from .findings import Findings as Findings
from .kept_result import KeptResult as KeptResult
from .plan import Study as Study
from .protocols import (
    METRICS as METRICS,
    NUMBER_METRICS as NUMBER_METRICS,
    PROTOCOLS as PROTOCOLS,
    TASKS as TASKS,
    Protocol as Protocol,
    parse_count as parse_count,
    parse_numbers as parse_numbers,
)
from .runner import Execution as Execution, Finished as Finished, run_trials as run_trials
from .summary import Cell as Cell, ScoreTable as ScoreTable, Tally as Tally, tallied as tallied
