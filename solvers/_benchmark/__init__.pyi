from .analyses import ANALYSES as ANALYSES
from .bibliography import references as references
from .export import (
    check_score_table_name as check_score_table_name,
    summary_rows as summary_rows,
    text_grid as text_grid,
    trial_rows as trial_rows,
    write_rows as write_rows,
    write_score_table as write_score_table,
    write_text as write_text,
)
from .findings import Findings as Findings
from .kept_result import KeptResult as KeptResult
from .latex_table import (
    TABLE_ROWS as TABLE_ROWS,
    TABLE_WIDTHS as TABLE_WIDTHS,
    TableStyle as TableStyle,
    latex as latex,
)
from .plan import Study as Study
from .pools import spare_process as spare_process
from .protocols import (
    CLASS_SETS as CLASS_SETS,
    METRICS as METRICS,
    NUMBER_METRICS as NUMBER_METRICS,
    OPEN_METRICS as OPEN_METRICS,
    PROTOCOLS as PROTOCOLS,
    TASKS as TASKS,
    Protocol as Protocol,
    parse_count as parse_count,
    parse_numbers as parse_numbers,
)
from .runner import Execution as Execution, Finished as Finished, run_trials as run_trials
from .significance import (
    TESTS_EXPLAINED as TESTS_EXPLAINED,
    paired_grid as paired_grid,
    paired_tests as paired_tests,
)
from .summary import (
    NOT_COMPARABLE as NOT_COMPARABLE,
    Cell as Cell,
    ScoreTable as ScoreTable,
    Tally as Tally,
    tallied as tallied,
)
