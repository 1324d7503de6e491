"""The command that was typed, as a report gives it: with its paths from the data's folder."""

import argparse
from pathlib import Path

from .._core import Domain
from .._export import DataFolder

_FILES = ("source", "target", "label_file", "encoder", "pictures")
"""Flags that name a file in text, or something else."""
_FOR_LABELS = ("--to-label", "--to-audit")
"""Their files are filled in by then, and would stop the command."""


def repeating_command(arguments: argparse.Namespace, target: Domain) -> str:
    inputs, outputs = set(), set()
    for name, value in vars(arguments).items():
        for own in value if isinstance(value, list) else [value]:
            if isinstance(own, Path):
                (outputs if name in vars(arguments).get("output_flags", ()) else inputs).add(own)
            elif name in _FILES and isinstance(own, str):
                inputs |= {
                    path
                    for path in (Path(own), Path(own.rpartition("::")[0] or own))
                    if path.expanduser().exists()
                }
    data = [loaded.path for loaded in vars(arguments).get("loaded_files", ())]
    header = target.provenance.header
    folder = DataFolder.of(data or [(header and header.file) or arguments.project])

    def moved(value: str) -> str:
        for file, part in ((value, ""), (value.rpartition("::")[0], f"::{value.rpartition('::')[2]}")):
            if file and Path(file) in outputs:
                return folder.output(Path(file)) + part
            if file and Path(file) in inputs:
                return folder.input(Path(file)) + part
        return value

    words, given = ["shiftlens-cli", arguments.words[0]], iter(arguments.words[1:])
    for word in given:
        flag, equals, value = word.partition("=") if word.startswith("--") else ("", "", word)
        if flag not in _FOR_LABELS:
            words.append(flag + equals + moved(value))
        elif not equals:
            next(given)
    return folder.command(words)
