"""shiftlens-cli cache: show and clear what Shiftlens keeps on the disk."""

import argparse
from dataclasses import asdict

from .._core import Progress, user_folder
from .._encoders import CACHES, cache_uses, clear_cache
from .terminal import Report, table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--clear", nargs="+", choices=(*CACHES, "all"), default=[], help="empty these first")


def execute(arguments: argparse.Namespace, progress: Progress) -> Report:
    for name in CACHES if "all" in arguments.clear else arguments.clear:
        clear_cache(name)
    uses, folder = cache_uses(), user_folder("cache")
    text = table([(use.name, use.holds, use.size) for use in uses])
    where = f"The models are in Hugging Face's cache, and the rest in {folder}."
    return Report(f"{text}\n{where}", {"folder": folder, "caches": list(map(asdict, uses))})
