from .catalogue import (
    ExampleInput as ExampleInput,
    Pose as Pose,
    examples as examples,
    load_example as load_example,
)
from .downloads import CREDIT as CREDIT, fetch_office_caltech as fetch_office_caltech
from .toys import turn as turn
