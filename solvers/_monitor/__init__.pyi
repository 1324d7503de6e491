from .alarms import Alarms as Alarms, find_alarms as find_alarms
from .charts import (
    Cloud as Cloud,
    alarm_chart as alarm_chart,
    column_order as column_order,
    score_chart as score_chart,
)
from .monitoring import (
    DEFAULT_MODEL as DEFAULT_MODEL,
    Monitoring as Monitoring,
    watch_columns as watch_columns,
    with_costs as with_costs,
)
from .periods import (
    cut as cut,
    likely_time as likely_time,
    reference_of as reference_of,
    take_periods as take_periods,
)
from .policies import POLICIES as POLICIES
from .settings import (
    EACH_VALUE as EACH_VALUE,
    OWN_MODEL as OWN_MODEL,
    UNITS as UNITS,
    MonitorSettings as MonitorSettings,
)
from .signals import some_of as some_of
from .table import read_for_monitoring as read_for_monitoring
from .wording import Story as Story, episode_phrase as episode_phrase, score_text as score_text, tell as tell
