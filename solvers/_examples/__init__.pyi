from .catalogue import (
    STUDIO as STUDIO,
    ExampleInput as ExampleInput,
    Knob as Knob,
    examples as examples,
    load_example as load_example,
)
from .downloads import CREDIT as CREDIT, fetch_office_caltech as fetch_office_caltech
from .hand import dragged as dragged, erased as erased, painted as painted, with_value as with_value
from .pose import Motion as Motion, Pose as Pose
