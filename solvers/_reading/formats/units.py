"""Numbers that are written with their unit."""

import math
import re

import numpy as np

from ..job import Job
from ..table import Table
from ..vocabulary import column_label_rank
from .numbers import Notation

_WITH_UNIT = re.compile(
    r"([$€£¥]?) ?([-+]?\d(?:[\d.,]*\d)?)( ?[%‰°$€£¥]\w?| [^\W\d][\w/²³]{0,5}|[kcmµ]?[glms]|)"
)


def strip_units(job: Job, table: Table, notation: Notation) -> None:
    """Read each column such as "12.5 cm" or "40%" as numbers, provided that it has one unit throughout."""
    for column in list(table.texts):
        words = table.words(column)
        if not _WITH_UNIT.fullmatch(table.texts[column][words.argmax()] or ""):
            continue
        cells = table.texts[column][words]
        if not len(cells) or column_label_rank(table.name(column)) is not None:
            continue
        matches = [match for cell in cells if (match := _WITH_UNIT.fullmatch(cell))]
        units = {(match[1] + match[3]).strip() for match in matches}
        values = [notation.number(match[2]) for match in matches]
        if len(matches) < len(cells) or any(map(math.isnan, values)):
            continue
        if len(units) == 1 and np.isnan(table.numbers[:, column]).all():
            table.numbers[words, column] = values
            del table.texts[column]
            job.note(f"The unit {units.pop()} was taken off {table.describe(column)} of {table.owner}.")
