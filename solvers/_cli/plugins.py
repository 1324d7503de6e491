"""The flag that loads other people's methods."""

import argparse
from pathlib import Path

from .._methods import load_plugin


def add_plugin_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--plugin",
        type=Path,
        metavar="FILE.py",
        action="append",
        default=[],
        help="run this file, and offer the methods that it defines; repeatable",
    )


def load_plugins(arguments: argparse.Namespace) -> list[str]:
    """The ids that the files brought."""
    return [method_id for path in arguments.plugin for method_id in load_plugin(path)]
