"""Keeping every command from writing over what it reads, what it has just written, or labels."""

import argparse
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from .._core import refuse_overwriting

_FOR_LABELS = ("to_label", "to_audit")


class Writes(argparse.Action):
    """Marks a flag that names an output. Any other path on the command line counts as an input."""

    def __init__(self, *args: Any, **keywords: Any) -> None:
        super().__init__(*args, type=Path, **keywords)

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: str | None = None) -> None:
        earlier = getattr(namespace, self.dest)
        setattr(namespace, self.dest, [*earlier, values] if isinstance(earlier, list) else values)
        vars(namespace).setdefault("output_flags", set()).add(self.dest)


def guard(arguments: argparse.Namespace, read: Iterable[Path] = ()) -> None:
    """It is called before any work, and again with what has been ``read``."""
    flags, named = vars(arguments).get("output_flags", ()), {True: [], False: [*read]}
    for name, value in vars(arguments).items():
        named[name in flags] += [
            path for path in (value if isinstance(value, list) else [value]) if isinstance(path, Path)
        ]
    refuse_overwriting(named[False], named[True])
    existing = [] if read else [path for path in named[True] if path.is_file()]
    if existing:
        from .._export import refuse_replacing_labels  # slow to import

        for_labels = [getattr(arguments, name) for name in _FOR_LABELS if name in flags]
        for path in existing:
            refuse_replacing_labels(path, is_for_labels=path in for_labels)
