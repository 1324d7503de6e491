"""The tables that the library's functions are given, of which any may be a pandas DataFrame."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from .._core import Domain, as_domain, silent
from .loading import read_frame
from .options import ReadOptions


def is_frame(value: Any) -> bool:
    return "pandas" in sys.modules and isinstance(value, sys.modules["pandas"].DataFrame)


def frames_as_domains(
    sources: Sequence[Any], targets: Sequence[Any], label: Any = None
) -> list[list[Domain]]:
    """The domains of each source and then of each target. A frame is read as its CSV, with gaps filled.

    ``label`` names the label's column, which is otherwise found in the first source. False says there is
    none.
    """
    groups: list[list[Domain]] = []
    for index, table in enumerate([*sources, *targets]):
        if index < len(sources):
            name = f"source {index + 1}"
        else:
            name = "target" if len(targets) == 1 else f"target {index - len(sources) + 1}"
        first = groups[0][0] if groups else None
        if not is_frame(table) or (label is None and _is_matrix(table, first)):
            groups.append([as_domain(table, name)])
            continue
        if label is None and first is not None:
            label = (first.provenance.header and first.provenance.header.label) or False
        named = table.copy(deep=False)
        named.attrs = {"name": table.attrs.get("name") or name}
        is_absent = first is not None and label not in list(table.columns)
        options = ReadOptions(label=False if is_absent else label, missing="impute")
        domains = read_frame(named, options, silent).domains
        # Sites go by their own names, and not by the one that was made up for their frame.
        groups.append([replace(own, name=own.name.removeprefix(f"{name}_")) for own in domains])
    return groups


def _is_matrix(frame: Any, first: Domain | None) -> bool:
    """Whole and of numbers alone, with columns that are only numbered, or to be matched by their place."""
    by_place = first is not None and first.feature_names is None and first.X.shape[1] == frame.shape[1]
    is_numbered = not any(isinstance(name, str) for name in frame.columns)
    is_plain = all(dtype.kind in "biuf" for dtype in frame.dtypes) and not frame.isna().any(axis=None)
    return is_plain and (by_place or is_numbered)
