from .frames import frames_as_domains as frames_as_domains, is_frame as is_frame
from .given_labels import labels_from_file as labels_from_file, labels_held as labels_held
from .loading import (
    load_domains as load_domains,
    read as read,
    read_alike as read_alike,
    read_beside as read_beside,
    read_frame as read_frame,
    try_reading as try_reading,
    try_reading_beside as try_reading_beside,
)
from .media.pending import (
    anchored as anchored,
    encoded as encoded,
    is_awaiting as is_awaiting,
    pinned as pinned,
)
from .options import (
    Column as Column,
    GapsOverTime as GapsOverTime,
    LabelUnclear as LabelUnclear,
    NeedsChoice as NeedsChoice,
    ReadOptions as ReadOptions,
    as_columns as as_columns,
    as_image_shape as as_image_shape,
    relative_to_data as relative_to_data,
)
from .own_tables import OwnTable as OwnTable, own_table as own_table, places_in_file as places_in_file
from .report import Contents as Contents, Layout as Layout, Reading as Reading
from .role import Role as Role
from .times import Moments as Moments, read_times as read_times
