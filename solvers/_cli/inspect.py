"""shiftlens-cli inspect: show how feature files are read."""

import argparse
from typing import Any

import numpy as np
from scipy import sparse

from .._core import (
    Classes,
    Domain,
    PixelGrid,
    Progress,
    ShiftlensError,
    as_numbers,
    describe,
    labelled,
    listed,
    number_text,
    pixel_grid,
    task_doubt,
)
from .._reading import Layout
from .reading import Loaded, add_reader_arguments, load_named
from .terminal import Report, table

_FIRST_ROWS = 5
_FIRST_FEATURES = 6


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="a feature file, a table, or a folder of files or images"
    )
    add_reader_arguments(parser)


def execute(arguments: argparse.Namespace, progress: Progress) -> Report:
    texts, files, problems = [], [], []
    for spec in arguments.files:
        try:
            facts = _file_facts(load_named(spec, arguments, progress))
        except (ShiftlensError, OSError, MemoryError) as error:
            problems.append(describe(error))
            files.append({"file": spec, "error": problems[-1]})
        else:
            files.append(facts)
            texts.append(_file_text(facts))
    return Report("\n\n".join(texts), {"files": files}, problems, wants_notes=False)


def _file_facts(loaded: Loaded) -> dict[str, Any]:
    reading = loaded.reading
    pairs = zip(reading.domains, reading.layouts, strict=True)
    return {
        "file": loaded.path,
        "options": loaded.options.as_json(),
        "domains": [
            _domain_facts(domain, layout, pixel_grid(domain, reading.domains))
            for domain, layout in pairs
            if domain in loaded.domains
        ],
        "notes": reading.notes,
        "skipped": [{"file": path, "reason": reason} for path, reason in reading.skipped],
    }


def _domain_facts(domain: Domain, layout: Layout, grid: PixelGrid | None) -> dict[str, Any]:
    rows, width = domain.X.shape
    classes = Classes.of([domain.y], [domain.class_names])
    codes = classes.encode(domain.y, rows)
    corner = domain.X[:_FIRST_ROWS, :_FIRST_FEATURES]
    return {
        "name": domain.name,
        "samples": rows,
        "features": width,
        "type": f"sparse {domain.X.dtype}" if sparse.issparse(domain.X) else str(domain.X.dtype),
        "format": layout.format,
        "variable": layout.variable or None,
        "orientation": layout.orientation,
        "labels": layout.labels or None,
        "split": layout.split or None,
        "dropped": [{"column": name, "reason": reason} for name, reason in layout.dropped],
        "categories": layout.categories,
        "media": domain.provenance.media and domain.provenance.media.kind,
        "image_shape": grid and [grid.height, grid.width],
        "encoder": domain.provenance.encoding and domain.provenance.encoding.title,
        "labelled": labelled(domain).sum(),
        "classes": dict(zip(classes.names, np.bincount(codes[codes >= 0]).tolist(), strict=True)),
        "range": _label_range(domain),
        "feature_names": domain.feature_names,
        "first_rows": corner.toarray() if sparse.issparse(corner) else corner,
        "first_labels": [classes.names[code] if code >= 0 else None for code in codes[:_FIRST_ROWS]],
    }


def _label_range(domain: Domain) -> list[float] | None:
    """Of labels that look like a quantity."""
    if not task_doubt([domain]):
        return None
    values = as_numbers(domain.y)
    return [float(np.nanmin(values)), float(np.nanmax(values))]


def _file_text(facts: dict[str, Any]) -> str:
    lines = [str(facts["file"]), *map(_domain_text, facts["domains"])]
    lines += [f"  Note: {note}" for note in facts["notes"]]
    lines += [f"  Skipped: {skipped['reason']}" for skipped in facts["skipped"]]
    return "\n".join(lines)


def _domain_text(facts: dict[str, Any]) -> str:
    classes = listed((f"{name} ({count})" for name, count in facts["classes"].items()), 12)
    about = {
        "format": facts["format"],
        "encoder": facts["encoder"],
        "each row has": {"image": "a picture", "text": "a text"}.get(facts["media"]),
        "each row is": facts["image_shape"] and "a picture of {} x {}".format(*facts["image_shape"]),
        "variable": facts["variable"],
        "samples are": facts["orientation"],
        "split by": facts["split"],
        "labels": f"{facts['labels']}; {facts['labelled']} rows labelled" if facts["labels"] else "none",
        "values": facts["range"] and " to ".join(map(number_text, facts["range"])),
        "classes": not facts["range"] and classes and f"{len(facts['classes'])}: {classes}",
        "categories": listed(facts["categories"], 12),
        "dropped": listed((f"{item['column']} ({item['reason']})" for item in facts["dropped"]), 12),
    }
    shown = facts["first_rows"].shape[1]
    names = (facts["feature_names"] or range(1, shown + 1))[:shown]
    more = ["..."] if facts["features"] > shown else []
    rows = [
        ["-" if label is None else label, *(f"{value:.6g}" for value in row), *more]
        for label, row in zip(facts["first_labels"], facts["first_rows"].tolist(), strict=True)
    ]
    body = f"{table([item for item in about.items() if item[1]])}\n{table([['label', *names, *more], *rows])}"
    title = f"  {facts['name']}: {facts['samples']} x {facts['features']}, {facts['type']}"
    return "\n    ".join([title, *body.splitlines()])
