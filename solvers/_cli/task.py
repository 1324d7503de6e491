"""The flag that says whether labels are classes or numbers."""

import argparse


def add_task_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--task",
        choices=("auto", "classification", "regression"),
        default="auto",
        help="regression predicts numbers; auto takes labels as classes, and stops if they look continuous",
    )
