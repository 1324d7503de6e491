"""The flag that says whether labels are classes or numbers."""

import argparse
from dataclasses import fields

from .._core import Errors, task_doubt
from .terminal import as_flag


def add_task_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--task",
        choices=("auto", "classification", "regression"),
        default="auto",
        help="regression predicts numbers; auto takes labels as classes, and says if they look continuous",
    )


def task_notes(arguments: argparse.Namespace) -> list[str]:
    """Where labels that may be a quantity were taken as classes, unasked."""
    if getattr(arguments, "task", "") != "auto" or getattr(arguments, "regressor", None):
        return []
    doubt = task_doubt(arguments.loaded_files[0].domains)
    return [doubt.worded(as_flag)] if doubt and not doubt.certain else []


def error_facts(before: Errors | None, after: Errors | None) -> dict[str, float | None]:
    """For --json: rmse, baseline_rmse and so on. They are null for classes, and where nothing is scored."""
    return {
        prefix + score.name: getattr(errors, score.name, None)
        for prefix, errors in (("", after), ("baseline_", before))
        for score in fields(Errors)
    }
