"""What the user can say about how a file is read."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, Literal

from .._core import ShiftlensError

Column = str | int
"""A column's name, "first", "last", or its number: from 1, or from -1 at the right."""

LATEST_RULES = 3
_SEVERAL_COLUMNS = ("drop", "keep", "as_number", "as_category", "time", "model_output")


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """None means "decide by rule". Project files store these names, so they must not change."""

    variable: str | None = None
    sheet: str | None = None
    orientation: Literal["rows", "columns"] | None = None
    label: Column | Literal[False] | None = None
    """A column or a variable; False when there are no labels."""
    label_file: str | None = None
    """Relative to the folder of the data file."""
    domain_column: Column | Literal[False] | None = None
    drop: tuple[Column, ...] = ()
    keep: tuple[Column, ...] = ()
    """Columns that are features or categories, though they look like ids or a model's outputs."""
    header: bool | None = None
    skip_rows: int | None = None
    delimiter: str | None = None
    decimal: Literal[".", ","] | None = None
    encoding: str | None = None
    missing: Literal["error", "drop", "impute"] = "error"
    text: Column | Literal[False] | None = None
    """The column of prose to encode in place of the numbers."""
    pictures: Column | Literal[False] | None = None
    """The column that names each row's picture, or the folder that holds the pictures."""
    encoder: str | None = None
    """An id, or the path of a model. Given for a table, it has the pictures or prose encoded."""
    unlabelled: tuple[str, ...] = ()
    """Labels that stand for none, such as -1."""
    categories: bool = True
    """Whether text columns of recurring values are kept beside the numbers."""
    as_number: tuple[Column, ...] = ()
    """Features whose words are gaps."""
    as_category: tuple[Column, ...] = ()
    time: tuple[Column, ...] = ()
    """The column that says when a row was measured, or its year, month and so on."""
    day_first: bool | None = None
    id_column: Column | None = None
    model_output: tuple[Column, ...] = ()
    missing_marks: tuple[str, ...] = ()
    """What else stands for a gap: -999 in any column but the label, or depth=0 in one."""
    image_shape: tuple[int, int] | Literal[False] | None = None
    """The height and width of the picture that each row is; False where the rows only look like pictures."""
    rules: int = LATEST_RULES
    """The format version whose rules decide the rest, so that an earlier project reads as it did."""

    def __post_init__(self) -> None:
        for name in _SEVERAL_COLUMNS:
            object.__setattr__(self, name, as_columns(getattr(self, name)))
        for name in ("unlabelled", "missing_marks"):
            object.__setattr__(self, name, as_marks(getattr(self, name)))
        object.__setattr__(self, "image_shape", as_image_shape(self.image_shape))
        for name, (is_valid, expected) in _CHECKS.items():
            value = getattr(self, name)
            if value is not None and not is_valid(value):
                raise ShiftlensError(f"The reading option {name} must be {expected}, not {value!r}.")

    def as_json(self) -> dict[str, Any]:
        """The options that were set, as keyword arguments of ``load_domains``."""
        values = {field.name: (getattr(self, field.name), field.default) for field in fields(self)}
        return {
            name: list(value) if isinstance(value, tuple) else value
            for name, (value, default) in values.items()
            if value != default
        }

    def without(self, absent: "NotInFile") -> "ReadOptions":
        """These options for a file that lacks something they name."""
        value = getattr(self, absent.option)
        if isinstance(value, tuple):
            return replace(self, **{absent.option: tuple(item for item in value if item != absent.value)})
        if value in (None, False):
            raise absent
        return replace(self, **{absent.option: False if absent.option == "label" else None})

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> "ReadOptions":
        unknown = sorted(set(values) - {field.name for field in fields(cls)})
        if unknown:
            raise ShiftlensError(f"Unknown reading option: {', '.join(unknown)}.")
        return cls(**values)


def as_columns(columns: Any) -> tuple[Column, ...]:
    """One column or several, as several."""
    if columns is None:
        return ()
    return tuple(columns) if isinstance(columns, list | tuple | range) else (columns,)


def as_marks(marks: Any) -> tuple[str, ...]:
    return tuple(map(str, as_columns(marks)))


def as_image_shape(shape: Any) -> tuple[int, int] | Literal[False] | None:
    """From two numbers, or from text such as 28x28 or none."""
    if shape is None or shape is False or (isinstance(shape, str) and shape.strip().lower() == "none"):
        return None if shape is None else False
    parts = re.split(r"\s*[xX×,*]\s*|\s+", shape.strip()) if isinstance(shape, str) else as_columns(shape)
    sides = [int(side) if str(side).isdecimal() else 0 for side in parts]
    if sides[2:] not in ([], [1], [3]) or len(sides) < 2 or not all(sides):
        raise ShiftlensError(
            f"The image shape must be a height and a width, such as 28x28, or none; not {shape!r}."
        )
    return sides[0], sides[1]


def relative_to_data(label_file: Path, data: Path) -> str:
    """``label_file`` as the option stores it, so that the two files can be moved together."""
    try:
        return Path(os.path.relpath(label_file.resolve(), data.parent.resolve())).as_posix()
    except ValueError:  # on another Windows drive
        return label_file.resolve().as_posix()


def _is_column(value: Any) -> bool:
    return isinstance(value, str) or (type(value) is int and value != 0)


_TEXT = (lambda value: isinstance(value, str), "text")
_COLUMN = (lambda value: value is False or _is_column(value), "a name, a column number from 1, or False")
_COLUMNS = (lambda values: all(map(_is_column, values)), "names, or column numbers from 1")
_CHECKS = {
    "variable": _TEXT,
    "sheet": _TEXT,
    "orientation": (lambda value: value in ("rows", "columns"), "'rows' or 'columns'"),
    "label": _COLUMN,
    "label_file": _TEXT,
    "domain_column": _COLUMN,
    **dict.fromkeys(_SEVERAL_COLUMNS, _COLUMNS),
    "id_column": (_is_column, "a name, or a column number from 1"),
    "rules": (lambda value: value in (2, LATEST_RULES), f"2 or {LATEST_RULES}"),
    "day_first": (lambda value: isinstance(value, bool), "True or False"),
    "header": (lambda value: isinstance(value, bool), "True or False"),
    "categories": (lambda value: isinstance(value, bool), "True or False"),
    "skip_rows": (lambda value: type(value) is int and value >= 0, "a count of rows"),
    "delimiter": (
        lambda value: isinstance(value, str) and len(value) == 1 and value.isascii() and value not in '\r\n"',
        "one character, such as ';'",
    ),
    "decimal": (lambda value: value in (".", ","), "'.' or ','"),
    "encoding": _TEXT,
    "text": _COLUMN,
    "pictures": _COLUMN,
    "encoder": _TEXT,
    "missing": (lambda value: value in ("error", "drop", "impute"), "'error', 'drop' or 'impute'"),
}


class NeedsChoice(ShiftlensError):
    """Only the user can say how to go on. ``answers`` maps a caption to a value of the option ``option``."""

    column: str = ""
    """The one that it is about, if any."""
    options: ReadOptions | None = None
    """Those with which it arose, with any answers that other files gave before it."""

    def __init__(self, question: str, option: str = "", answers: Mapping[str, Any] | None = None) -> None:
        self.question = question
        self.option = option
        self.answers = dict(answers or {})
        values = " or ".join("none" if value is False else str(value) for value in self.answers.values())
        super().__init__(f"{question} Set the option {option} to {values}." if values else question)


class GapsOverTime(NeedsChoice):
    """Of a table that has a time. If it is watched by itself, its gaps are to be kept, with no question."""


class LabelUnclear(NeedsChoice):
    """Several columns of a table with a header could be the label, or none plainly is."""

    columns: Sequence[str] = ()
    """All that could be, if other files or the task say so."""
    numeric: Sequence[str] = ()
    all_columns: Sequence[str] = ()
    is_faint: bool = False
    """Nothing speaks for any but that it is text, as a feature may be too."""


class NotInFile(ShiftlensError):
    """The option ``option`` names a column, variable or sheet, ``value``, that this file lacks."""

    def __init__(self, message: str, option: str = "", value: Column = "") -> None:
        super().__init__(message)
        self.option = option
        self.value = value

    def passed_over(self, path: Path) -> str:
        """The note for a file that is read without that option."""
        outcome = "it is read as unlabelled" if self.option == "label" else "that option is passed over"
        return f"{path.name} has no {self.value!r}, so {outcome}."
