"""Errors whose text is written for the user."""


class ShiftlensError(ValueError):
    """The data or a setting cannot be used. The message names the cause."""


class ShiftlensWarning(UserWarning):
    """A result was produced, but should not be trusted as it stands."""


class Cancelled(Exception):
    """Raised by a progress callable to stop the work that called it."""


def describe(error: BaseException) -> str:
    """One line for the user."""
    if isinstance(error, ShiftlensError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory. Sample fewer rows, or reduce the features by PCA."
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    return f"Unexpected {type(error).__name__}: {error}"
