"""Bringing the files of earlier releases up to today's format. Each step is from one version to the next."""

from collections.abc import Iterable
from typing import Any

PROJECT_VERSION = MODEL_VERSION = 2


def current_project(stored: dict[str, Any]) -> dict[str, Any]:
    return _project_2(stored) if stored["version"] == 1 else stored


def current_model(header: dict[str, Any], arrays: Iterable[str]) -> dict[str, Any]:
    """``arrays`` are the names of those in the file."""
    return _model_2(header, list(arrays)) if header["version"] == 1 else header


def _project_2(stored: dict[str, Any]) -> dict[str, Any]:
    # Version 1 left text columns out.
    inputs = [
        {**entry, "options": {**entry["options"], "categories": False}} if "options" in entry else entry
        for entry in stored["inputs"]
    ]
    history = [
        {**run, "document": _equally_weighted(_of_classes(run["document"]))} for run in stored["history"]
    ]
    return {
        **_equally_weighted(_of_classes(stored)),
        "version": 2,
        "plugins": {},
        "kept": {},
        "inputs": inputs,
        "history": history,
    }


def _of_classes(document: dict[str, Any]) -> dict[str, Any]:
    """Version 1 took every label of a file for a class."""
    has_files = any("options" in entry for entry in document["inputs"])
    return (
        {**document, "settings": {**document["settings"], "task": "classification"}}
        if has_files
        else document
    )


def _equally_weighted(document: dict[str, Any]) -> dict[str, Any]:
    """RDALR did not weight its rows by E."""
    settings = document["settings"]
    if settings["method"] != "rdalr":
        return document
    return {
        **document,
        "settings": {**settings, "parameters": {**settings["parameters"], "weights": "equal"}},
    }


def _model_2(header: dict[str, Any], arrays: list[str]) -> dict[str, Any]:
    """Version 1 had four parts of fixed kinds, with the arrays named as they still are."""
    kinds = {
        "scaling": "scaling",
        "reduction": "affine",
        "adaptation": "affine",
        "classifier": header["classifier"],
    }
    parts = {
        part: {
            "kind": kind,
            "fields": {
                name.partition(".")[2]: {"array": name} for name in arrays if name.startswith(f"{part}.")
            },
        }
        for part, kind in kinds.items()
    }
    plain = {name: header[name] for name in ("labels", "width", "feature_names")}
    return {"format": header["format"], "version": 2, "model": {"kind": "model", "fields": parts | plain}}
