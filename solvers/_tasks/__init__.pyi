from .advice import Advice as Advice, advise as advise
from .base import Labels as Labels, Task as Task
from .class_scores import Audit as Audit, ClassScores as ClassScores
from .classification import Classification as Classification
from .gain import (
    SIGNIFICANT as SIGNIFICANT,
    Gain as Gain,
    Tone as Tone,
    gain_of as gain_of,
    paired_p_value as paired_p_value,
)
from .kinds import TASK_KINDS as TASK_KINDS, likely_task as likely_task
from .number_scores import Errors as Errors, NumberAudit as NumberAudit
from .outputs import OWN_TITLE as OWN_TITLE, own_predictions as own_predictions
from .predictions import Predictions as Predictions, Scores as Scores, Truth as Truth
from .regression import Regression as Regression
