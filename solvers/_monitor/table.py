"""Reading one table to watch over time."""

from collections.abc import Callable
from dataclasses import replace

from .._reading import LabelUnclear, Reading, ReadOptions
from .periods import likely_time


def read_for_monitoring(
    read: Callable[[ReadOptions], Reading],
    options: ReadOptions,
    *,
    whole: bool = True,
    row_order: bool = False,
) -> tuple[ReadOptions, Reading]:
    """With the options that held. It asks nothing that alarms can do without.

    Gaps are kept, as they are among the things to watch. If the table is wanted ``whole``, a column that
    would split it into domains is one more category.
    """
    notes = []
    if options.missing == "error":
        options = replace(options, missing="impute")
    try:
        reading = read(options)
    except LabelUnclear as question:
        reading = read(options := replace(options, label=False))
        notes.append(f"{question.question} Nothing is scored until you give one as the label.")
    if whole and len(reading.domains) > 1 and options.domain_column is None:
        reading = read(options := replace(options, domain_column=False))
    if not row_order and (column := likely_time(reading.domains[0])):
        reading = read(options := replace(options, time=(column,)))
        notes.append(f"{column} is taken for the time.")
    return options, replace(reading, notes=[*notes, *reading.notes])
