"""Seeing to it that every command passes on what reading and aligning its files brought to light."""

import argparse
from contextlib import suppress
from dataclasses import replace

from .._core import ShiftlensError
from .terminal import Report


def reading_notes(arguments: argparse.Namespace) -> list[str]:
    files = getattr(arguments, "loaded_files", [])
    return list(dict.fromkeys(note for loaded in files for note in loaded.reading.all_notes))


def with_notes(report: Report, arguments: argparse.Namespace) -> Report:
    """A command shows the notes that it lists under "notes". All the others are added here."""
    if not report.wants_notes or not getattr(arguments, "loaded_files", None):
        return report
    shown = list(report.data.get("notes", ()))
    notes = reading_notes(arguments) + ([] if report.is_aligned else _alignment_notes(arguments))
    if not (added := [note for note in dict.fromkeys(notes) if note not in shown]):
        return replace(report, data={**report.data, "notes": shown})
    text = "\n".join([report.text, *(f"Note: {note}" for note in added)])
    return replace(report, text=text, data={**report.data, "notes": [*added, *shown]})


def _alignment_notes(arguments: argparse.Namespace) -> list[str]:
    from .._pipeline import align  # a command that reads no files need not wait for the pipeline

    domains = [domain for loaded in arguments.loaded_files for domain in loaded.domains]
    with suppress(ShiftlensError):  # the command has reported the pairs that do not fit
        return align(
            [
                replace(domain, provenance=replace(domain.provenance, media=None, encoding=None))
                for domain in domains
            ]
        )[1]
    return []
