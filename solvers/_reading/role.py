"""What a column is, when it is not a plain feature."""

from enum import StrEnum


class Role(StrEnum):
    """Each value is what ``inspect`` and the import dialog call it."""

    LABEL = "label"
    ONE_HOT_LABEL = "one-hot label"
    CLASS_NAMES = "class names"
    """Words for the classes that the label column numbers."""
    REPEATED_LABEL = "labels again"
    OTHER_LABEL = "other labels"
    DOMAIN = "domain"
    ID = "id"
    INDEX = "index"
    """An id by the format's own word."""
    CATEGORY = "category"
    TEXT = "text"
    ENCODED = "encoded"
    """Its prose or pictures give the features."""
    NOT_ENCODED = "not encoded"
    """Numbers beside an encoded column."""
    TIME = "time"
    PREDICTION = "prediction"
    ADDED = "added by Shiftlens"
    META = "meta"
    IGNORED = "ignored"
    """This and META are as the file states."""
    DROPPED = "dropped"
    EMPTY = "empty"
    STRAY = "stray"
