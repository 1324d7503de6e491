"""Bringing the files of earlier releases up to today's format. Each step is from one version to the next."""

import base64
import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from .._core import RowKey, ShiftlensError, sha256_of, silent, unpacked
from .._methods import BLENDED, MEMBERS, Decision
from .._pipeline import Candidate, Leaderboard
from .._reading import ReadOptions
from .inputs import identify
from .kept_results import as_kept

PROJECT_VERSION = MODEL_VERSION = 3
_RENAMED_FIELDS = {"blend": {"reach": "half_width"}, "neighbours": {"reach": "scales"}}


def current_project(stored: dict[str, Any], folder: Path) -> dict[str, Any]:
    """``folder`` is the project's."""
    version = stored["version"]
    if version == 1:
        stored = _project_2(stored)
    if version <= 2:
        stored = _project_3(stored)
    if version == 1:
        _hash_again(stored, folder)
    return stored


def current_model(header: dict[str, Any], arrays: Iterable[str]) -> dict[str, Any]:
    """``arrays`` are the names of those in the file."""
    if header["version"] == 1:
        header = _model_2(header, list(arrays))
    return _model_3(header) if header["version"] == 2 else header


def _documents(stored: dict[str, Any]) -> list[dict[str, Any]]:
    return [stored, *(run["document"] for run in stored["history"])]


def _hash_again(stored: dict[str, Any], folder: Path) -> None:
    """Version 1 hashed an input of several files without their names. One that is unchanged gets today's
    hash.
    """
    from .._reading import read  # slow to import

    hashes: dict[str, dict[str, str]] = {}
    for entry in (
        entry for document in _documents(stored) for entry in document["inputs"] if "path" in entry
    ):
        if (key := json.dumps([entry["path"], entry["options"]])) not in hashes:
            path, options, hashes[key] = folder / entry["path"], ReadOptions.from_json(entry["options"]), {}
            with suppress(ShiftlensError, OSError):  # opening the project says what is wrong with it
                reading = read(path, options, silent)
                unnamed = hashlib.sha256("".join(sorted(map(sha256_of, reading.files))).encode()).hexdigest()
                hashes[key][unnamed] = identify(path, options, reading, silent).sha256
        entry["sha256"] = hashes[key].get(entry["sha256"], entry["sha256"])


def _project_3(stored: dict[str, Any]) -> dict[str, Any]:
    for document in _documents(stored):
        files = [entry for entry in document["inputs"] if "options" in entry]
        for entry in files:
            entry["options"] = {**entry["options"], "rules": 2}
        if files and stored["history"]:  # version 2 ran whole numbers as classes without asking
            document["settings"] = {"task": "classification", **document["settings"]}
        _weigh_equally(document["settings"])
        for entry in document["domains"]:
            entry["excluded_keys"] = [RowKey(0, name, True) for name in entry.pop("excluded_ids", ())]
    kept, recommendation = dict(stored["kept"]), None
    with suppress(ValueError, TypeError, LookupError, EOFError, zipfile.BadZipFile, zlib.error):
        recommendation = _recommendation_3(kept.pop("recommendation"))
    return {**stored, "version": 3, "kept": kept, "recommendation": recommendation}


def _weigh_equally(settings: dict[str, Any]) -> None:
    """RDALR did not weight its rows by E."""
    if settings["method"] == "rdalr":
        settings["parameters"] = {**settings["parameters"], "weights": "equal"}


def _recommendation_3(kept: dict[str, Any]) -> dict[str, Any]:
    """Version 2 kept an "answer". Its leaderboard carries over, and the rest is worked out again."""
    with np.load(io.BytesIO(base64.b64decode(kept["answer"])), allow_pickle=False) as arrays:
        answer = unpacked(_as_dicts(json.loads(arrays["header"].item())), arrays, finite=False)
    for each in answer["candidates"]:
        _weigh_equally(each["settings"])
    first, values = answer["candidates"][0], np.array(answer["class_values"], object)
    has_classes = first["settings"]["method"] == "average"
    candidates = [
        Candidate(
            **{name: value for name, value in each.items() if name not in ("key", "predicted")},
            predicted=values[each["predicted"]] if has_classes else each["predicted"],
        )
        for each in answer["candidates"]
    ]
    parameters = first["settings"]["parameters"]
    if has_classes:
        weights = {name: weight for name, weight in parameters.items() if name in MEMBERS}
    else:
        weights = dict(zip(BLENDED, (parameters["ridge"], 1 - parameters["ridge"]), strict=True))
    decision = Decision(
        first["settings"]["method"],
        parameters,
        answer["reason"],
        weights,
        half_width=answer.get("source_reach"),
    )
    used = tuple(range(len(answer["used"])))
    board = Leaderboard(
        first["settings"], decision, used, answer["rows"], candidates[0], candidates[1:], compared=True
    )
    return {
        "sources": [kept["sources"][at] for at in answer["used"]],
        "target": kept["target"],
        "leaderboard": as_kept(board),
    }


def _as_dicts(stored: Any) -> Any:
    if isinstance(stored, list):
        return list(map(_as_dicts, stored))
    if not isinstance(stored, dict) or "array" in stored:
        return stored
    return {
        "entries": {
            key: _as_dicts(item) for key, item in stored["fields" if "kind" in stored else "entries"].items()
        }
    }


def _model_3(header: dict[str, Any]) -> dict[str, Any]:
    def renamed(part: Any) -> Any:
        if isinstance(part, list):
            return list(map(renamed, part))
        if not isinstance(part, dict) or "kind" not in part:
            return part
        names = _RENAMED_FIELDS.get(part["kind"], {})
        return {
            **part,
            "fields": {names.get(name, name): renamed(own) for name, own in part["fields"].items()},
        }

    return {**header, "version": 3, "model": renamed(header["model"])}


def _project_2(stored: dict[str, Any]) -> dict[str, Any]:
    # Version 1 left text columns out.
    inputs = [
        {**entry, "options": {**entry["options"], "categories": False}} if "options" in entry else entry
        for entry in stored["inputs"]
    ]
    history = [{**run, "document": _of_classes(run["document"])} for run in stored["history"]]
    return {
        **_of_classes(stored),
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
