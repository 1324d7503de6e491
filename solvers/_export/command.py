"""A recommendation as the command that repeats it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .._pipeline import Settings
from .._project import Document, FileInput
from .private_paths import DataFolder

_FLAGS = ("target_per_class", "max_rows", "pca", "seed", "task", "shares")


def recommend_command(document: Document, more: Mapping[str, Any]) -> str | None:
    """None where flags cannot say it: for another method, for examples and for excluded rows."""
    slots, settings = document.used_slots, document.settings
    given = {name: getattr(settings, name) for name in _FLAGS}
    if settings != Settings(parameters=settings.parameters, **given):
        return None
    options = {name: value for name, value in given.items() if value != getattr(Settings, name)}
    if isinstance(settings.shares, Mapping):
        options["shares"] = ",".join(f"{name}={share:g}" for name, share in settings.shares.items())
    options |= {**settings.parameters, **more}
    files = [slot.origin for slot in slots if isinstance(slot.origin, FileInput)]
    if len(files) < len(slots) or any(slot.excluded or slot.excerpt for slot in slots):
        return None
    folder = DataFolder.of([file.path for file in files])
    *sources, target = (
        f"{folder.input(file.path)}::{slot.name}" for file, slot in zip(files, slots, strict=True)
    )
    words = ["shiftlens-cli", "recommend", "--source", *sources, "--target", target]
    reading = {name: value for file in reversed(files) for name, value in portable(file, folder).items()}
    for file in reversed(files):
        if file.options.label_file is not None:  # the flag starts from the current folder
            reading["label_file"] = folder.input(file.path.parent / file.options.label_file)
    if files[0].options.label is None:  # a target read without labels must not take the source's away
        reading.pop("label", None)
    return folder.command([*words, *as_flags(reading | options)])


def as_flags(options: Mapping[str, Any]) -> list[str]:
    words = []
    for name, value in options.items():
        flag = name.replace("_", "-")
        if name in ("header", "categories", "day_first", "row_order"):
            words.append(f"--{flag}" if value else f"--no-{flag}")
        else:
            values = value if isinstance(value, list) else ["none" if value is False else value]
            words += [f"--{flag}={each}" for each in values]
    return words


def portable(file: FileInput, folder: DataFolder) -> dict[str, Any]:
    """Its reading options, with no path from the root."""
    options = file.options.as_json()
    for name, start in (
        ("encoder", folder),
        ("pictures", folder),
        ("label_file", DataFolder.of([file.path])),
    ):
        if isinstance(value := options.get(name), str) and Path(value).is_absolute():
            options[name] = start.input(Path(value))
    return options
