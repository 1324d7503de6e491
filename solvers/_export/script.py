"""A run as a Python script that uses public names only."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .._core import ShiftlensError
from .._methods import method_entry, plugin_files
from .._project import Document, FileInput, Input, Slot
from .command import portable
from .private_paths import DataFolder


def as_python(
    document: Document, labels: Mapping[int, Any] | None = None, *, is_for_others: bool = False
) -> str:
    """``labels`` are the target's typed ones, by row. For others, paths start from the data's folder."""
    slots = document.used_slots
    if not slots:
        raise ShiftlensError("There is no run to copy. Mark a source and a target first.")
    inputs = list(dict.fromkeys(slot.origin for slot in slots))
    files = [slot.origin.path for slot in slots if isinstance(slot.origin, FileInput)]
    folder = DataFolder.of(files or [Path("example")]) if is_for_others else None
    calls = [_loading_call(origin, folder) for origin in inputs]
    *sources, target = (_cut(f"data_{inputs.index(slot.origin) + 1}[{slot.part}]", slot) for slot in slots)
    keywords = document.settings.as_json()
    if any(slot.excluded for slot in slots):
        keywords["excluded"] = [sorted(slot.excluded) for slot in slots]
    if labels:
        keywords["labels"] = dict(labels)
    imports = sorted({call.partition("(")[0] for call in calls} | {"run_experiment"})
    if any(slot.excerpt for slot in slots):
        imports.append("take_periods")
    arguments = {name: repr(value) for name, value in keywords.items()}
    entry, plugin = method_entry(document.settings.method), []
    if Path(entry.origin) in plugin_files():
        file = folder.input(Path(entry.origin)) if folder else entry.origin
        arguments["method"] = f"runpy.run_path({file!r})[{entry.kind.__name__!r}]()"
        plugin = ["import runpy", ""]
    score = "errors" if document.settings.predicts_numbers else "accuracy"
    lines = [
        *plugin,
        f"from shiftlens.solvers import {', '.join(imports)}",
        "",
        *(f"data_{number} = {call}" for number, call in enumerate(calls, 1)),
        "",
        "result = run_experiment(",
        f"    [{', '.join(sources)}],",
        f"    {target},",
        *(f"    {name}={value}," for name, value in arguments.items()),
        ")",
        f'print("no adaptation:", result.baseline_{score})',
        f'print("adapted:", result.{score})',
    ]
    script = "\n".join(lines)
    return (folder.script(script) if folder and (files or plugin) else script) + "\n"


def _cut(domain: str, slot: Slot) -> str:
    if slot.excerpt is None:
        return domain
    keywords = (f"{name}={value!r}" for name, value in vars(slot.excerpt).items() if value)
    return f"take_periods({domain}, {', '.join(keywords)})"


def _loading_call(origin: Input, folder: DataFolder | None) -> str:
    def arguments(first: str, keywords: Mapping[str, Any]) -> str:
        return ", ".join([repr(first), *(f"{name}={value!r}" for name, value in keywords.items())])

    if isinstance(origin, FileInput) and folder:
        return f"load_domains({arguments(folder.input(origin.path), portable(origin, folder))})"
    if isinstance(origin, FileInput):
        return f"load_domains({arguments(str(origin.path), origin.options.as_json())})"
    keywords = origin.as_json()
    return f"load_example({arguments(keywords.pop('name'), keywords)})"
