from .entry import (
    DesktopChange as DesktopChange,
    add_to_desktop as add_to_desktop,
    is_on_desktop as is_on_desktop,
    remove_from_desktop as remove_from_desktop,
)
from .launcher import APP_ID as APP_ID
