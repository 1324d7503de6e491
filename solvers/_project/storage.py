"""The .shiftlens file: JSON, described in docs/projects.md."""

import json
import os
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime
from itertools import starmap
from pathlib import Path
from typing import Any

from .._core import RowKey, ShiftlensError, number_text, replacing
from .._examples import ExampleInput
from .._methods import methods
from .._pipeline import Result, Settings
from .._reading import ReadOptions
from .document import Document, FileInput, Input, Role, Slot
from .excerpts import Excerpt
from .migration import PROJECT_VERSION, current_project
from .recommendation import Recommendation
from .row_labels import RowLabel
from .view import ViewSettings

SUFFIX = ".shiftlens"
_FORMAT = "shiftlens-project"


@dataclass(frozen=True)
class Record:
    """A finished run. Its pictures are not kept, as the document makes them again."""

    document: Document
    finished: str
    baseline_accuracy: float | None
    accuracy: float | None
    summary: str
    baseline_rmse: float | None = None
    rmse: float | None = None

    @classmethod
    def of(cls, document: Document, result: Result) -> "Record":
        before, after = (
            own.scores.facts() if own and own.scores else {} for own in (result.baseline, result.predictions)
        )
        now = datetime.now().astimezone().isoformat(timespec="seconds")
        return cls(
            document,
            now,
            before.get("accuracy"),
            after.get("accuracy"),
            result.fit.summary,
            before.get("rmse"),
            after.get("rmse"),
        )

    def score_texts(self) -> tuple[str, str]:
        """Before and after."""
        before, after = (
            f"RMSE {number_text(rmse, 3)}" if rmse is not None else "" if share is None else f"{share:.1%}"
            for share, rmse in ((self.baseline_accuracy, self.baseline_rmse), (self.accuracy, self.rmse))
        )
        return before, after


@dataclass(frozen=True)
class Project:
    document: Document = field(default_factory=Document)
    history: tuple[Record, ...] = ()
    view: ViewSettings = field(default_factory=ViewSettings)
    plugins: Mapping[str, str] = field(default_factory=dict)
    """Where each method that is not built in came from, by id. It is a name to show, and is never run."""
    kept: Mapping[str, Any] = field(default_factory=dict)
    """Forms and results that tabs show again without running, as JSON by name."""
    recommendation: Recommendation | None = None

    def missing_plugin(self) -> str:
        """A sentence if the document's method is not loaded, or else ""."""
        method = self.document.settings.method
        if method in methods():
            return ""
        return f"The project uses the method {method} from {self.plugins[method]}, which is not loaded."

    def without_plugin(self) -> "Project":
        return replace(self, document=self.document.with_settings(method="nc", parameters={}))


def save_project(project: Project, path: Path) -> None:
    folder = path.resolve().parent
    stored = {
        "format": _FORMAT,
        "version": PROJECT_VERSION,
        **_stored_document(project.document, folder),
        "plugins": _plugins(project),
        "view": asdict(project.view),
        "kept": dict(project.kept),
        "recommendation": project.recommendation and project.recommendation.as_json(),
        "history": [
            {**vars(record), "document": _stored_document(record.document, folder)}
            for record in project.history
        ],
    }
    with replacing(path) as scratch:
        scratch.write_text(json.dumps(stored, indent=1, allow_nan=False) + "\n", encoding="utf-8")


def load_project(path: Path) -> Project:
    folder = path.resolve().parent
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] != _FORMAT:
            raise ValueError("it holds something else")
        if stored["version"] > PROJECT_VERSION:
            raise ShiftlensError(f"it is in format {stored['version']}, which needs a newer Shiftlens.")
        stored = current_project(stored, folder)
        plugins = {str(method): str(origin) for method, origin in stored["plugins"].items()}
        view = ViewSettings(**stored["view"])
        view.check()
        history = tuple(_record(record, folder, plugins) for record in stored["history"])
        return Project(
            _document(stored, folder, plugins),
            history,
            view,
            plugins,
            dict(stored["kept"]),
            Recommendation.from_json(stored["recommendation"]),
        )
    except ShiftlensError as error:
        raise ShiftlensError(f"Cannot open {path.name}: {error}") from error
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise ShiftlensError(f"{path.name} is not a Shiftlens project, or is damaged: {cause}.") from error


def _plugins(project: Project) -> dict[str, str]:
    known = {**project.plugins, **{key: Path(e.origin).name for key, e in methods().items() if e.origin}}
    used = {
        document.settings.method for document in (project.document, *(r.document for r in project.history))
    }
    return {method: origin for method, origin in known.items() if method in used}


def _stored_document(document: Document, folder: Path) -> dict[str, Any]:
    inputs = document.inputs
    return {
        "inputs": [_stored_input(origin, folder) for origin in inputs],
        "domains": [
            {
                "input": inputs.index(slot.origin),
                "part": slot.part,
                "name": slot.name,
                "role": slot.role,
                "excluded": sorted(slot.excluded),
                "excluded_keys": slot.excluded_keys,
                "alias": slot.alias,
                **({"excerpt": asdict(slot.excerpt)} if slot.excerpt else {}),
            }
            for slot in document.slots
        ],
        "settings": document.settings.as_json(),
        "class_aliases": dict(document.class_aliases),
        "labels": list(map(vars, document.labels)),
    }


def _stored_input(origin: Input, folder: Path) -> dict[str, Any]:
    if isinstance(origin, ExampleInput):
        return {"example": origin.as_json()}
    path = origin.path.parent.resolve() / origin.path.name  # a linked file keeps the name it was opened by
    same_drive = path.anchor == folder.anchor
    relative = Path(os.path.relpath(path, folder)) if same_drive else path
    return {"path": relative.as_posix(), "sha256": origin.sha256, "options": origin.options.as_json()}


def _row_key(number: Any, name: Any, is_id: Any, fingerprint: Any) -> RowKey:
    return RowKey(int(number), str(name), bool(is_id), str(fingerprint))


def _document(stored: Mapping[str, Any], folder: Path, plugins: Mapping[str, str]) -> Document:
    inputs = [
        ExampleInput.of(**entry["example"])
        if "example" in entry
        else FileInput(
            Path(os.path.normpath(folder / entry["path"])),
            ReadOptions.from_json(entry["options"]),
            str(entry["sha256"]),
        )
        for entry in stored["inputs"]
    ]
    slots = tuple(
        Slot(
            inputs[entry["input"]],
            int(entry["part"]),
            str(entry["name"]),
            Role(entry["role"]),
            frozenset(map(int, entry["excluded"])),
            str(entry.get("alias", "")),
            tuple(starmap(_row_key, entry.get("excluded_keys", ()))),
            excerpt=Excerpt(**entry["excerpt"]) if "excerpt" in entry else None,
        )
        for entry in stored["domains"]
    )
    aliases = tuple((str(label), str(name)) for label, name in stored.get("class_aliases", {}).items())
    return Document(
        slots,
        Settings.from_json(stored["settings"], plugins),
        aliases,
        tuple(map(RowLabel.from_json, stored.get("labels", ()))),
    )


def _record(stored: Mapping[str, Any], folder: Path, plugins: Mapping[str, str]) -> Record:
    before, after = (
        None if stored[key] is None else float(stored[key]) for key in ("baseline_accuracy", "accuracy")
    )
    return Record(
        _document(stored["document"], folder, plugins),
        str(stored["finished"]),
        before,
        after,
        str(stored["summary"]),
        *(None if stored.get(key) is None else float(stored[key]) for key in ("baseline_rmse", "rmse")),
    )
